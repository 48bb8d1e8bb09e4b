package ingest

import (
	"cmp"
	"maps"
	"slices"

	"dogear/ingest/internal/container"
	"dogear/ingest/internal/value"
	"dogear/ingest/source"
)

const (
	// headBytes of a file are looked through to learn its shape, and up to longHeadBytes while it is unclear.
	headBytes, longHeadBytes = 128 << 10, 8 << 20
	// hopeless is how many rejects a file may start with before the rest of it is given up.
	hopeless = 10000
)

// head is what the first records of a file say about all of it.
type head struct {
	source.Habits
	hasRows bool
	// slashDates is set if there is a date whose day and month might be either way round.
	slashDates bool
	// messageIDsRepeat is set if the rows' "id" is only a copy of their conversation's.
	messageIDsRepeat bool
	// unneeded says of a column whether the first records all do without it.
	unneeded map[string]bool
	// refusal is why none of the file is read.
	refusal *value.Problem
	looseRule
}

// headReader gathers the evidence for a head.
type headReader struct {
	head
	input   *Input
	loose   looseEvidence
	rejects int
	// first is the first reject, and fields lists what the first record has.
	first  *value.Problem
	fields string
	// rowTexts holds the first text of each conversation whose id its rows have as their own.
	rowTexts map[string]string
	// read counts the bytes of text. unread counts those of prose that was left out, by field, and each text once.
	read   int
	unread map[string]int
	seen   map[string]bool
}

func (f *file) unneeded() map[string]bool { return f.head().unneeded }

func (f *file) learnHead() *head {
	h := &headReader{head: head{unneeded: map[string]bool{}}, input: f.input, rowTexts: map[string]string{}, unread: map[string]int{}, seen: map[string]bool{}}
	l := &look{file: f, known: &h.head}
	l.through(container.Everything(), h.add, func(bytes int) bool {
		// In shuffled rows an id repeats only after a while, so messages without one get a longer look.
		unsure := h.Wholes == 0 && !h.hasRows && (h.Singles == 0 || h.loose.unsure()) || l.reader.Unmatched() != ""
		return !unsure || bytes > longHeadBytes || h.rejects >= hopeless
	})
	if !h.hasRows {
		h.looseRule = h.loose.rule(f.input.rules.Fields["id"], h.Wholes > 0)
	}
	h.slashDates, h.hasRows = l.evidence.seen, h.hasRows || h.byOwnID || h.byReplies
	h.refusal = h.refuse(l.reader.Unmatched())
	return new(h.head)
}

func (h *headReader) add(r *source.Record) {
	if h.fields == "" && r.Value != nil {
		h.fields = r.Value.Outline()
	}
	if r.Problem != nil {
		h.first, h.rejects = cmp.Or(h.first, r.Problem), h.rejects+1
	}
	switch r.Kind {
	case source.Nothing:
		return
	case source.Whole:
	case source.Row:
		h.hasRows = true
		if len(r.Messages) > 0 && r.Messages[0].ID == r.ID {
			h.rowTexts[r.ID] = cmp.Or(h.rowTexts[r.ID], r.Messages[0].Text)
			h.messageIDsRepeat = h.messageIDsRepeat || h.rowTexts[r.ID] != r.Messages[0].Text
		}
	default:
		h.loose.add(r)
	}
	h.Add(r)
	h.addText(r)
	h.addColumns(r)
}

// addColumns finds the columns that a table may be read without. A named source may need any.
func (h *headReader) addColumns(r *source.Record) {
	if r.Source != "" || r.Listed || r.Problem != nil || len(h.unneeded) > 1<<14 {
		h.unneeded = nil
	}
	for column := range r.Value.Children() {
		if unneeded, seen := h.unneeded[column.Name.Text]; h.unneeded != nil && (unneeded || !seen && !column.Blank()) {
			h.unneeded[column.Name.Text] = h.input.rules.sources.Spares(column)
		}
	}
}

func (h *headReader) addText(r *source.Record) {
	if r.Problem != nil {
		return
	}
	for _, messages := range [][]source.Message{r.Messages, r.Notes} {
		for i := range messages {
			h.read += len(messages[i].Text)
		}
	}
	if !r.Spare || r.Source != "" {
		return
	}
	h.input.factsOf(r) // A field that a flag names is not left out.
	r.LeftOut(func(path string, prose []string) {
		for _, text := range prose {
			if !h.seen[text] {
				h.seen[text], h.unread[path] = true, h.unread[path]+len(text)
			}
		}
	})
}

func (h *headReader) refuse(unmatched string) *value.Problem {
	named, unread, most := h.input.rules.Fields, 0, ""
	for _, path := range slices.Sorted(maps.Keys(h.unread)) {
		if unread += h.unread[path]; h.unread[path] > h.unread[most] {
			most = path
		}
	}
	switch {
	case h.read == 0 && h.rejects >= hopeless:
		return &value.Problem{Reason: h.first.Reason, Detail: h.first.Detail + "; the file starts with 10,000 records that cannot be read, so none of it was"}
	case h.read > 0 && unmatched != "":
		return value.Problemf("missing field", "--field %s=%s matches nothing (%s)", unmatched, named[unmatched], h.fields)
	case h.read > 0 && unread > h.read && named["text"]+named["messages"]+h.input.rules.Source == "":
		return value.Problemf("unread text", "more prose would be left out than read, most of it in %s; "+
			"if that is chat, name it with --field messages=PATH or --field text=PATH, and if not, give --source generic (%s)", most, h.fields)
	}
	return nil
}

// refusal gives the reason why none of the file is read, if there is one.
func (f *file) refusal() *value.Problem {
	if h := f.head(); h.refusal != nil || !h.slashDates {
		return h.refusal
	}
	_, problem := f.DayFirst(1, 1)
	return problem
}
