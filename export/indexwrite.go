package export

import (
	"errors"
	"io"
	"math/bits"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/blevesearch/bleve/v2/document"
	"github.com/blevesearch/bleve/v2/index/scorch"
	index "github.com/blevesearch/bleve_index_api"

	"dogear/internal/text"
)

// The cost of bleve follows the number of postings. So one document stands for a block of pages, and
// a term's "frequency" in it is a mask with a bit for each page that holds the term. That keeps
// hits exact to the page at a fraction of the postings.
const (
	blockPages = 62
	// textField has the terms of pages and their bookmarks.
	textField = "text"
	// markField has the terms of bookmarks again, to rank pages that a query's terms leave tied.
	markField = "bookmark"
	// tiedPages is the number of a part's pages that must hold a term before markField has it.
	tiedPages = 8
)

// An indexBuilder gathers a part's postings.
type indexBuilder struct {
	lex         *text.Lexicon
	pages       int
	text, marks postings
}

type posting struct {
	term text.Term
	mask uint64
}

// postings are those of one field.
type postings struct {
	blocks [][]posting
	// masks and touched hold the block being filled.
	masks   []uint64
	touched []text.Term
}

func (b *indexBuilder) addPage(terms, marked []text.Term) {
	bit := uint64(1) << (b.pages % blockPages)
	b.text.add(terms, bit, b.lex.Len())
	b.marks.add(marked, bit, b.lex.Len())
	if b.pages++; b.pages%blockPages == 0 {
		b.endBlock()
	}
}

func (b *indexBuilder) endBlock() {
	b.text.endBlock()
	b.marks.endBlock()
}

func (p *postings) add(terms []text.Term, bit uint64, known int) {
	if len(p.masks) < known {
		p.masks = append(p.masks, make([]uint64, known-len(p.masks))...)
	}
	for _, term := range terms {
		if p.masks[term] == 0 {
			p.touched = append(p.touched, term)
		}
		p.masks[term] |= bit
	}
}

func (p *postings) endBlock() {
	block := make([]posting, len(p.touched))
	for i, term := range p.touched {
		block[i], p.masks[term] = posting{term, p.masks[term]}, 0
	}
	p.blocks, p.touched = append(p.blocks, block), p.touched[:0]
}

// finish ends the last block, and drops from markField the terms that few pages hold.
func (b *indexBuilder) finish() {
	if b.pages%blockPages != 0 {
		b.endBlock()
	}
	holders := make([]int32, len(b.text.masks))
	for _, block := range b.text.blocks {
		for _, p := range block {
			holders[p.term] += int32(bits.OnesCount64(p.mask))
		}
	}
	for i, block := range b.marks.blocks {
		b.marks.blocks[i] = slices.DeleteFunc(block, func(p posting) bool { return holders[p.term] < tiedPages })
	}
}

// stageIndex has bleve write the postings as one segment, which needs no merge.
func (w *Writer) stageIndex(part Part, b *indexBuilder) (files []stagedFile, err error) {
	b.finish()
	staging, err := w.Scratch()
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(staging, newName())
	builder, err := scorch.NewBuilder(map[string]any{"path": dir, "buildPathPrefix": staging, "batchSize": len(b.text.blocks) + 1})
	if err != nil {
		return nil, err
	}
	textTerms, markTerms := &frequencies{lex: b.lex}, &frequencies{lex: b.lex}
	for i := range b.text.blocks {
		doc := document.NewDocument(strconv.Itoa(i))
		doc.AddField(textTerms.field(textField, b.text.blocks[i]))
		doc.AddField(markTerms.field(markField, b.marks.blocks[i]))
		err = errors.Join(err, builder.Index(doc))
	}
	if err = errors.Join(err, builder.Close()); err != nil {
		return nil, err
	}
	for _, name := range part.searchPaths() {
		file, err := w.adopt(name, filepath.Join(dir, path.Base(name)))
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// adopt stages a file that bleve wrote, giving it the mode of the archive's other files.
func (w *Writer) adopt(name, written string) (stagedFile, error) {
	like, err := os.Stat(filepath.Join(w.dir, lockFile))
	if err == nil {
		err = errors.Join(os.Chmod(written, like.Mode()), w.fs.Sync(written))
	}
	if err != nil {
		return stagedFile{}, err
	}
	file, err := measure(name, io.Discard, from(filepath.Split(written)))
	return stagedFile{file, written}, err
}

// frequencies is the one map that a field of all documents shares. bleve reads the documents of a
// segment one after another and keeps no map, which the round-trip test guards.
type frequencies struct {
	lex     *text.Lexicon
	byTerm  index.TokenFrequencies
	entries []index.TokenFreq
}

// analysedField is a field whose terms are known.
type analysedField struct {
	*document.TextField
	postings []posting
	shared   *frequencies
}

func (f *frequencies) field(name string, block []posting) analysedField {
	return analysedField{document.NewTextFieldWithIndexingOptions(name, nil, nil, index.IndexField), block, f}
}

func (analysedField) Analyze()            {}
func (analysedField) AnalyzedLength() int { return 1 }

func (f analysedField) AnalyzedTokenFrequencies() index.TokenFrequencies {
	shared := f.shared
	if len(shared.entries) < len(f.postings) || shared.byTerm == nil {
		shared.entries, shared.byTerm = make([]index.TokenFreq, len(f.postings)), make(index.TokenFrequencies, len(f.postings))
	}
	clear(shared.byTerm)
	for i, p := range f.postings {
		shared.entries[i].SetFrequency(int(p.mask))
		shared.byTerm[shared.lex.TermText(p.term)] = &shared.entries[i]
	}
	return shared.byTerm
}
