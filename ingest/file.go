package ingest

import (
	"iter"
	"path"
	"path/filepath"
	"strconv"
	"sync"

	"dogear/ingest/internal/container"
	"dogear/ingest/internal/value"
	"dogear/ingest/source"
)

// file is one file of the input, and the source.File of its records. What holds for all of it is learnt
// from the file itself, on first need, so every worker and every shard comes to the same view.
type file struct {
	*container.File
	input *Input
	// start is the offset of the file when all are laid end to end.
	start     int64
	companion bool

	// describing guards shape, which is that of the record on shapeLine.
	describing sync.Mutex
	shape      *Shape
	shapeLine  int64

	head      func() *head
	dates     func() dateEvidence
	answering func() answering
	indexing  sync.Once
	index     map[string]string
}

func (f *file) Name() string { return path.Clean(filepath.ToSlash(f.Path)) }

func (f *file) Habits() *source.Habits { return &f.head().Habits }

func (f *file) Index(relative string, build func(iter.Seq[*value.Node]) map[string]string) map[string]string {
	if relative != "" {
		f = f.input.byName[path.Join(path.Dir(f.Name()), relative)]
	}
	if f == nil {
		return nil
	}
	f.indexing.Do(func() { f.index = build(f.values) })
	return f.index
}

func (f *file) values(yield func(*value.Node) bool) {
	b := new(value.Builder)
	for part := range f.Parts(container.Everything(), container.PartBytes) {
		for item := range part.Items(b) {
			if f.input.stopped() != nil || !yield(item.Value) {
				return
			}
		}
	}
}

// scanner passes the records of one file's parts to emit.
type scanner struct {
	builder *value.Builder
	reader  *source.Reader
	emit    func(*source.Record)
	item    container.Item
}

func (s *scanner) scan(part *container.Part) {
	for s.item = range part.Items(s.builder) {
		switch {
		case s.item.Problem != nil:
			s.emit(&source.Record{Problem: s.item.Problem})
		case s.item.Value == nil:
			s.emit(&source.Record{Skips: []source.Skip{source.RepeatedHeader}})
		case s.item.Among == container.AmongRecords:
			s.reader.Read(s.item.Value)
		default:
			s.reader.ReadMember(s.item.Value, s.item.Among == container.AmongKeyed)
		}
	}
}

// look is a pass through a file that keeps nothing. As a source.File it does not ask the file
// about itself, which may be what the pass is to learn.
type look struct {
	*file
	scanner
	known    *head
	evidence dateEvidence
}

func (l *look) Habits() *source.Habits { return &l.known.Habits }

// through visits records until enough says so, and reports whether it reached the end.
func (l *look) through(share container.Share, visit func(*source.Record), enough func(bytes int) bool) bool {
	l.scanner = scanner{builder: new(value.Builder), reader: l.input.rules.sources.NewReader(l, visit), emit: visit}
	bytes := 0
	for part := range l.Parts(share, headBytes) {
		if bytes > 0 && enough(bytes) || l.input.stopped() != nil {
			return false
		}
		l.scan(&part)
		bytes += part.Size
	}
	return true
}

// visit is a look from the start of the file, at records that have been given their conversations.
func (f *file) visit(visit func(*source.Record), enough func(bytes int) bool) bool {
	return f.companion || (&look{file: f, known: f.head()}).through(container.Everything(), func(r *source.Record) {
		if f.place(r); r.Problem == nil {
			visit(r)
		}
	}, enough)
}

func never(int) bool { return false }

// dateEvidence is what a file's dates such as 01/02/2026 say about their order.
type dateEvidence struct {
	seen, dayFirst, monthFirst bool
	// doubtful is the first line whose date reads both ways, and example is that date.
	doubtful int64
	example  string
}

func (l *look) DayFirst(first, second int) (bool, *value.Problem) {
	e := &l.evidence
	e.seen = true
	e.dayFirst = e.dayFirst || first > 12 && first <= 31 && second <= 12
	e.monthFirst = e.monthFirst || second > 12 && second <= 31 && first <= 12
	if e.doubtful == 0 && first != second && first <= 12 && second <= 12 {
		e.doubtful, e.example = l.item.Line, strconv.Itoa(first)+"/"+strconv.Itoa(second)
	}
	return first > 12, nil
}

// learnDates reads on until a date settles the order, which may take the whole file.
func (f *file) learnDates() dateEvidence {
	l := &look{file: f, known: f.head()}
	l.through(container.Everything(), func(*source.Record) {}, func(int) bool { return l.evidence.dayFirst || l.evidence.monthFirst })
	return l.evidence
}

func (f *file) DayFirst(first, _ int) (bool, *value.Problem) {
	e := f.dates()
	if e.dayFirst != e.monthFirst {
		return e.dayFirst, nil
	} else if e.doubtful == 0 {
		return first > 12, nil
	}
	// If such dates come only late, the records before them have been kept.
	lost := "this record was not read"
	if f.head().slashDates {
		lost = "none of it was read"
	}
	problem := value.Problemf("ambiguous dates", "the file does not settle whether %s is day/month or month/day, so %s; "+
		"give --time-format day-first or --time-format month-first", e.example, lost)
	problem.Line = e.doubtful
	return false, problem
}
