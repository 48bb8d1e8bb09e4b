package pipeline

import (
	"bufio"
	"cmp"
	"io"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"sync"

	"dogear/bookmarkgen"
	"dogear/export"
	"dogear/ingest"
)

// Reasons for which the pipeline itself skips a record.
const (
	skipKnown     = "already in the archive"
	skipForgotten = "forgotten"
)

const (
	shownRejects       = 20
	shownConversations = 5
	shownPages         = 3
)

// A tally counts what becomes of every record. It is safe for concurrent use.
type tally struct {
	mu sync.Mutex
	Summary
	// readable counts the records that had turns.
	readable int
	// conflicts come in no fixed order, so they wait to be sorted.
	conflicts []ingest.Reject
	// hidden are forgotten ids that input files are named after.
	hidden map[string]bool

	// scratch is where the rejects go until they are staged. It is nil in a dry run.
	scratch func() (string, error)
	file    *os.File
	rejects *bufio.Writer
}

func newTally() *tally {
	return &tally{hidden: map[string]bool{}, Summary: Summary{RejectedBy: map[string]int{}, Skipped: map[string]int{}, Chosen: map[string]int{}}}
}

func (t *tally) addBatch(batch ingest.Batch, forgotten int) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.Records, t.readable = t.Records+batch.Read, t.readable+len(batch.Records)
	t.SkippedFiles = append(t.SkippedFiles, batch.SkippedFiles...)
	for reason, n := range batch.Skipped {
		t.skip(reason, n)
	}
	t.skip(skipForgotten, forgotten)
	return t.reject(batch.Rejects)
}

func (t *tally) skip(reason string, n int) {
	if n > 0 {
		t.Skipped[reason] += n
	}
}

// add counts conversations, and the records that added nothing to them.
func (t *tally) add(o Outcomes, knownRecords int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.Outcomes = Outcomes{t.Added + o.Added, t.Grown + o.Grown, t.Replaced + o.Replaced, t.Unchanged + o.Unchanged, t.Relabelled + o.Relabelled}
	t.skip(skipKnown, knownRecords)
}

// chose counts a conversation that a model labelled.
func (t *tally) chose(marks []bookmarkgen.Bookmark) {
	if last := marks[len(marks)-1]; !last.Fallback {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.Chosen[last.Strategy]++
	}
}

// hide keeps ids out of the rejects note.
func (t *tally) hide(ids ...string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, id := range ids {
		t.hidden[strings.Clone(id)] = true
	}
}

func (t *tally) conflict(reject ingest.Reject) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.conflicts = append(t.conflicts, reject)
}

// addConflicts counts the conflicts as rejects, once no worker is running.
func (t *tally) addConflicts() error {
	slices.SortFunc(t.conflicts, func(a, b ingest.Reject) int {
		return cmp.Or(strings.Compare(a.Place.File, b.Place.File), cmp.Compare(a.Place.Line, b.Place.Line), strings.Compare(a.Detail, b.Detail))
	})
	return t.reject(t.conflicts)
}

func (t *tally) reject(rejects []ingest.Reject) error {
	for _, reject := range rejects {
		t.Rejected++
		t.RejectedBy[reject.Reason]++
		if len(t.Rejects) < shownRejects {
			t.Rejects = append(t.Rejects, reject)
		}
		if err := t.record(reject); err != nil {
			return err
		}
	}
	return nil
}

func (t *tally) record(reject ingest.Reject) error {
	if t.scratch == nil {
		return nil
	}
	if t.file == nil {
		dir, err := t.scratch()
		if err != nil {
			return err
		}
		if t.file, err = os.CreateTemp(dir, "rejects"); err != nil {
			return err
		}
		t.rejects = bufio.NewWriter(t.file)
	}
	return export.RejectLine{File: reject.Place.File, Line: reject.Place.Line, Reason: reject.Reason, Detail: reject.Detail}.Write(t.rejects)
}

// stageRejects gives the zero note if there were none.
func (t *tally) stageRejects(w *export.Writer) (export.StagedNote, error) {
	if t.file == nil {
		return export.StagedNote{}, nil
	}
	return w.StageNoteFrom(export.RejectsNote, func(out io.Writer) error {
		if err := t.rejects.Flush(); err != nil {
			return err
		}
		return export.CopyRejects(out, io.NewSectionReader(t.file, 0, math.MaxInt64), slices.Sorted(maps.Keys(t.hidden)))
	})
}

func (t *tally) close() {
	if t.file != nil {
		_ = t.file.Close() // its content is staged, or no longer needed
	}
}

// preview counts what a dry run would store, and keeps the examples with the first ids.
func (t *tally) preview(c, old *export.Labelled) {
	counts := c.Counts()
	if old != nil {
		counts.Add(old.Counts(), -1)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.Add(counts, 1)
	at, _ := slices.BinarySearchFunc(t.Examples, c.ID, func(e Example, id string) int { return strings.Compare(e.ConversationID, id) })
	if at == shownConversations {
		return
	}
	example := Example{ConversationID: c.ID}
	for i, mark := range c.Bookmarks[:min(len(c.Bookmarks), shownPages)] {
		example.Bookmarks = append(example.Bookmarks, bookmarkgen.Render(i+1, mark.Keywords))
	}
	t.Examples = slices.Insert(t.Examples, at, example)
	t.Examples = t.Examples[:min(len(t.Examples), shownConversations)]
}
