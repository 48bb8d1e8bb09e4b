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
	// Rejects are the first few, and RejectsFile has all.
	Rejects      []ingest.Reject `json:"-"`
	RejectsFile  string          `json:"rejects_file,omitzero"`
	Skipped      map[string]int  `json:"skipped"`
	SkippedFiles []string        `json:"skipped_files"`
	Strategy     string          `json:"strategy"`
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
	Added      int `json:"added"`
	Grown      int `json:"grown"`
	Replaced   int `json:"replaced"`
	Unchanged  int `json:"unchanged"`
	Relabelled int `json:"relabelled"`
}

// Example is the first bookmarks of a conversation.
type Example struct {
	ConversationID string   `json:"conversation_id"`
	Bookmarks      []string `json:"bookmarks"`
}

func (r *run) summary() Summary {
	s := r.tally.Summary
	s.Strategy, s.Fields, s.DryRun = r.options.Strategy, r.options.Fields, r.DryRun
	if r.client != nil {
		s.LLM = new(r.client.Usage())
	}
	if !r.DryRun {
		m := r.writer.Manifest()
		s.Unfinished = !m.Finished
		if s.Counts = m.Totals(); s.Rejected > 0 && m.Finished {
			s.RejectsFile = m.NotePath(r.Archive, export.RejectsNote)
		}
		return s
	}
	if r.before != nil {
		s.Add(r.before.manifest.Totals(), 1)
	}
	if s.FallbackPages = 0; r.source != nil && r.source.files != nil {
		s.Shapes = r.source.files.Shapes()
	}
	return s
}
