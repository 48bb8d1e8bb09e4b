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
	"dogear/internal/ticket"
	"dogear/internal/update"
)

// Reasons for which the pipeline itself skips a record.
const (
	skipKnown     = "already in the archive"
	skipForgotten = "forgotten"
	skipExpired   = "expired"
	skipPrivate   = "made private"
	skipSample    = "not in the sample"
	skipWhere     = "not matched by --where"
)

// MaxRejectLines is how many rejects an archive lists. All are counted.
const MaxRejectLines = 10_000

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
	// unchanged says, for the stored conversations that the second pass has met, whether they are as they were.
	unchanged map[export.Key]bool
	// hidden are forgotten ids that input files are named after.
	hidden map[string]bool

	// scratch is where the rejects go until they are staged. It is nil in a dry run.
	scratch func() (string, error)
	file    *os.File
	rejects *bufio.Writer
}

func newTally() *tally {
	return &tally{hidden: map[string]bool{}, unchanged: map[export.Key]bool{}, Summary: Summary{RejectedBy: map[string]int{}, Skipped: map[string]int{}, Chosen: map[string]int{}}}
}

func (t *tally) addBatch(b batch) error {
	for reason, n := range b.Skipped {
		t.skip(reason, n)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.Records += b.Read
	for i := range b.records {
		t.readable += min(len(b.records[i].Turns)+len(b.records[i].Notes), 1)
	}
	t.SkippedFiles = append(t.SkippedFiles, b.SkippedFiles...)
	return t.reject(b.Rejects)
}

func (t *tally) skip(reason string, n int) {
	if n > 0 {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.Skipped[reason] += n
	}
}

func (t *tally) skipped(s ticket.Skipped) {
	t.skip(skipKnown, s.Known)
	t.skip(skipForgotten, s.Forgotten)
	t.skip(skipExpired, s.Expired)
	t.skip(skipPrivate, s.Private)
}

func (t *tally) add(o Outcomes) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.Outcomes.add(o)
}

// named notes a stored conversation that records have left as it is, unless another ticket changes it.
func (t *tally) named(key export.Key) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, met := t.unchanged[key]; !met {
		t.unchanged[key] = true
	}
}

// revised counts a conversation that the second pass changes. wasThere is false for one that the first has added.
func (t *tally) revised(r *update.Revision, wasThere bool) {
	var o Outcomes
	switch grown := turns(r.Conversation) > turns(r.Old); {
	case r.IsNew():
		o.Added++
	case !wasThere:
		o.Added -= one(len(r.Pages) == 0)
	case len(r.Pages) == 0:
		o.Removed++
	case r.LostTurns():
		o.Replaced++
	case grown:
		o.Grown++
	case !slices.EqualFunc(r.Pages, r.Old.Pages, update.SamePage):
		o.Updated++
	default:
		o.Unchanged++
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.Outcomes.add(o); wasThere {
		t.unchanged[r.Stored.Key()] = false
	}
}

func turns(c *export.Conversation) int {
	if len(c.Pages) == 0 {
		return 0
	}
	return c.Pages[len(c.Pages)-1].End()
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
func (t *tally) hide(id string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.hidden[strings.Clone(id)] = true
}

func (t *tally) conflict(reject ingest.Reject) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.conflicts = append(t.conflicts, reject)
}

// addConflicts counts the conflicts as rejects, once no worker is running.
func (t *tally) addConflicts() error { return t.reject(inInputOrder(t.conflicts)) }

func inInputOrder(rejects []ingest.Reject) []ingest.Reject {
	slices.SortFunc(rejects, func(a, b ingest.Reject) int {
		return cmp.Or(strings.Compare(a.Place.File, b.Place.File), cmp.Compare(a.Place.Line, b.Place.Line), strings.Compare(a.Detail, b.Detail))
	})
	return rejects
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
	if t.scratch == nil || t.Rejected > MaxRejectLines {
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
		return update.CopyRejects(out, io.NewSectionReader(t.file, 0, math.MaxInt64), slices.Sorted(maps.Keys(t.hidden)))
	})
}

func (t *tally) close() {
	if t.file != nil {
		_ = t.file.Close() // its content is staged, or no longer needed
	}
}

// preview counts what a dry run would store, and keeps the examples with the first ids.
func (t *tally) preview(c *update.Revision) {
	counts := c.Counts()
	counts.Add(c.Old.Counts(), -1)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.Add(counts, 1)
	at, _ := slices.BinarySearchFunc(t.Examples, c.ID, func(e Example, id string) int { return strings.Compare(e.ConversationID, id) })
	if at == shownConversations || len(c.Pages) == 0 {
		return
	}
	example := Example{ConversationID: c.ID}
	for i, mark := range c.Bookmarks[:min(len(c.Bookmarks), shownPages)] {
		example.Bookmarks = append(example.Bookmarks, bookmarkgen.Render(c.Pages[i].Number, mark.Keywords))
	}
	t.Examples = slices.Insert(t.Examples, at, example)
	t.Examples = t.Examples[:min(len(t.Examples), shownConversations)]
}
