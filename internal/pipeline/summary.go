package pipeline

import (
	"dogear/export"
	"dogear/ingest"
	"dogear/internal/llm"
)

// Summary says what a run did, and what the archive holds after it.
type Summary struct {
	// Records counts the records read: kept, skipped or rejected.
	Records int `json:"records"`
	// Counts measures the whole archive.
	export.Counts
	Outcomes
	Rejected   int            `json:"rejected"`
	RejectedBy map[string]int `json:"rejected_by"`
	// Rejects are the first few, and RejectsFile has up to MaxRejectLines.
	Rejects      []ingest.Reject `json:"-"`
	RejectsFile  string          `json:"rejects_file,omitzero"`
	Skipped      map[string]int  `json:"skipped"`
	SkippedFiles []string        `json:"skipped_files"`
	// Sources counts the files by the product whose export they are.
	Sources  map[string]int `json:"sources,omitempty"`
	Strategy string         `json:"strategy"`
	// Chosen counts this run's conversations by the LLM strategy that labelled them.
	Chosen map[string]int `json:"labelled_by,omitempty"`
	LLM    *llm.Usage     `json:"llm,omitzero"`

	// Fields is the --field in force.
	Fields map[string]string `json:"-"`
	// Unfinished is set when a run stopped after it had begun to change the archive.
	Unfinished bool `json:"-"`

	// A dry run shows what it detected and some bookmarks.
	DryRun   bool           `json:"dry_run,omitzero"`
	Shapes   []ingest.Shape `json:"shapes,omitempty"`
	Examples []Example      `json:"examples,omitempty"`
}

// Outcomes counts conversations by what a run did to them.
type Outcomes struct {
	Added    int `json:"added"`
	Grown    int `json:"grown"`
	Replaced int `json:"replaced"`
	// Updated have the same turns under another title or other attributes. Removed have no page left.
	Updated    int `json:"updated"`
	Removed    int `json:"removed"`
	Unchanged  int `json:"unchanged"`
	Relabelled int `json:"relabelled"`
	// Moved counts tickets that went to another history.
	Moved int `json:"moved_tickets"`
	// Reassigned counts new tickets that came under several owners, and went to the latest.
	Reassigned int `json:"reassigned_tickets,omitzero"`
}

func (o *Outcomes) add(more Outcomes) {
	*o = Outcomes{
		o.Added + more.Added, o.Grown + more.Grown, o.Replaced + more.Replaced, o.Updated + more.Updated, o.Removed + more.Removed,
		o.Unchanged + more.Unchanged, o.Relabelled + more.Relabelled, o.Moved + more.Moved, o.Reassigned + more.Reassigned,
	}
}

// Example is the first bookmarks of a conversation.
type Example struct {
	ConversationID string   `json:"conversation_id"`
	Bookmarks      []string `json:"bookmarks"`
}

func (r *run) summary() Summary {
	s := r.tally.Summary
	s.Strategy, s.Fields, s.DryRun = r.options.Strategy, r.options.Fields, r.DryRun
	for _, same := range r.tally.unchanged {
		s.Unchanged += one(same)
	}
	var shapes []ingest.Shape
	if r.source != nil && r.source.files != nil {
		shapes, s.Sources = r.source.files.Shapes(), map[string]int{}
	}
	for _, shape := range shapes {
		if shape.Source != "" {
			s.Sources[shape.Source]++
		}
	}
	if r.client != nil {
		s.LLM = new(r.client.Usage())
	}
	if !r.DryRun {
		m := r.editor.Manifest()
		s.Unfinished = !m.Finished
		if s.Counts = m.Totals(); s.Rejected > 0 && m.Finished {
			s.RejectsFile = m.NotePath(r.Archive, export.RejectsNote)
		}
		return s
	}
	if r.before != nil {
		s.Add(r.before.Manifest.Totals(), 1)
	}
	s.FallbackPages, s.Shapes = 0, shapes
	return s
}
