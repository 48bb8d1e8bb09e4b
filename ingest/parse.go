package ingest

import (
	"strings"
	"unicode/utf8"
)

// parser turns parts into a Batch. It is for one goroutine.
type parser struct {
	builder
	rules  *rules
	senses senseCache
	// scout is set while a file is looked through to learn something about all of it.
	scout *scout
	batch Batch
	total skips

	// The state of one part.
	file      *file
	sharing   sharing
	described bool
	unsettled int // dates that read both ways
	found     [len(mappedFields)]bool
	loose     loose

	// The state of one piece: line is that of the byte at counted.
	piece   piece
	line    int64
	counted int

	// The state of one record.
	turns, notes []Turn
	inNote       bool
	// pairs holds the index in turns of each prompt that has a response.
	pairs []int
	skips skips
	// texts counts the messages that have a field for text.
	texts      int
	htmlBodies bool
	pieces     []string
}

func (p *parser) readPart(part *part) {
	if part.file != p.file {
		p.finishLoose()
		p.found = [len(mappedFields)]bool{}
	}
	p.file, p.sharing, p.described, p.unsettled = part.file, part.sharing, false, 0
	before, totalBefore := p.batch, p.total
	for _, piece := range part.pieces {
		p.readPiece(part, piece)
	}
	if part.rows != nil {
		p.readParquet(part.rows)
	}
	problem := part.problem
	if p.unsettled > 0 && p.file.unsettled() {
		p.batch, p.total, p.loose = before, totalBefore, loose{}
		problem = p.file.ambiguousDates()
	}
	if problem != nil {
		p.line = problem.Place.Line
		p.reject(problem)
	}
	if part.skipped != "" && p.owns("") {
		p.countSkipped(part.skipped, 1)
		p.batch.SkippedFiles = append(p.batch.SkippedFiles, p.file.name)
	}
}

func (p *parser) readPiece(part *part, piece piece) {
	p.piece, p.line, p.counted = piece, piece.line, 0
	p.nextRecord()
	switch {
	case piece.problem != nil:
		p.reject(piece.problem)
	case !utf8.ValidString(piece.text) || !utf8.ValidString(piece.key):
		p.reject(rejection(invalidText, "the text is not UTF-8; name its encoding, as with --encoding windows-1252"))
	case part.converted && strings.Contains(piece.text, string(utf8.RuneError)):
		p.reject(rejection(invalidText, "some bytes are not valid in the file's encoding; check --encoding"))
	case part.table != nil:
		p.readCells(part.table, piece.text)
	default:
		p.readJSON(piece)
	}
}

// readJSON reads a piece, which holds several values if lines were joined without a newline.
func (p *parser) readJSON(piece piece) {
	for rest := piece.text; rest != ""; rest = trimFiller(strings.TrimPrefix(trimFiller(rest), ",")) {
		var value *node
		var problem *Reject
		p.nextRecord()
		switch value, rest, problem = p.parseJSON(rest); {
		case problem != nil:
			p.reject(problem)
		case !value.isContainer() && trimLeftSpace(rest) != "":
			p.reject(rejection(invalidJSON, "the line is not a JSON object"))
			return
		case piece.among == amongKeyed:
			p.readKeyed(value, piece.key, scope{listed: true})
		case piece.among == amongRecords:
			p.readRecord(value)
		case !isAside(p.names.lookUp(piece.key)) && p.formOf(value, 0) >= formMessages:
			p.readValue(value, scope{listed: true})
		case value.isContainer() && p.owns(""):
			p.total[skipOtherData]++
		}
	}
}

// beginRecord clears the state of the last record and finds the line on which v starts.
func (p *parser) beginRecord(v *node) {
	p.notes = nil
	p.turns, p.pairs, p.skips, p.texts, p.htmlBodies = nil, p.pairs[:0], skips{}, 0, false
	if offset, ok := offsetIn(p.piece.text, v.text); ok && offset > p.counted {
		p.line += int64(strings.Count(p.piece.text[p.counted:offset], "\n"))
		p.counted = offset
	}
}

func (in *Input) newParser() *parser {
	if p, ok := in.parsers.Get().(*parser); ok {
		return p
	}
	return &parser{rules: in.rules}
}

// release keeps a parser's names and nodes for another chunk, unless a giant record has swollen them.
func (in *Input) release(p *parser) {
	for _, tree := range p.trees {
		if cap(tree) > 1<<18 {
			return
		}
		clear(tree[:cap(tree)])
	}
	*p = parser{rules: in.rules, builder: builder{names: p.names, trees: p.trees, open: p.open}}
	in.parsers.Put(p)
}
