package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dogear/internal/compare/probe"
	"dogear/internal/compare/stats"
	"dogear/internal/compare/verdict"
	"dogear/internal/llm"
)

// Report is the outcome of a run. Shares are in per cent.
type Report struct {
	Probes Probes `json:"probes"`
	Reader string `json:"reader"`
	Active int    `json:"active_pages"`
	Keep   bool   `json:"keep_recalled"`
	Seed   int64  `json:"seed"`
	// Cells is in the order of the grid.
	Cells []*Cell `json:"cells"`
	verdict.Verdict
	// Misses are the worst of the Featured cell.
	Misses  []Miss     `json:"misses"`
	Answers *Answers   `json:"answers,omitzero"`
	LLM     *llm.Usage `json:"llm,omitzero"`
	// Notes say what to keep in mind when reading the figures.
	Notes []string `json:"notes"`
}

// Featured is the best cell or, where none is ranked, the first.
func (r *Report) Featured() *Cell {
	return r.Cells[max(0, slices.IndexFunc(r.Cells, func(c *Cell) bool { return c.Best }))]
}

// Partial reports whether a probe was rejected, or a model failed on some request.
func (r *Report) Partial() bool { return r.Probes.Rejected > 0 || r.failures() > 0 }

func (r *Report) failures() (n int) {
	for _, cell := range r.Cells {
		n += cell.Failed + cell.FallbackPages
	}
	if r.Answers != nil {
		for _, row := range r.Answers.Rows {
			n += row.Failed + row.Unscored
		}
	}
	return n
}

// Probes accounts for every probe.
type Probes struct {
	// Source is "file" or one of QuestionKinds.
	Source        string `json:"source"`
	File          string `json:"file,omitempty"`
	Conversations int    `json:"conversations"`
	// Used counts the probes put to each cell, and Unsampled those that Options.Sample left out.
	Used      int             `json:"used"`
	Unsampled int             `json:"unsampled"`
	Skipped   int             `json:"skipped"`
	Rejected  int             `json:"rejected"`
	Problems  []probe.Problem `json:"problems"`
}

// String says in a sentence where the probes came from and how many were left out.
func (p Probes) String() string {
	origin := map[string]string{
		fileQuestions:    "from " + p.File,
		titleQuestions:   "from the titles of tickets",
		plantedQuestions: "about facts planted in copies of your conversations",
		buriedQuestions:  "about facts planted in copies of your conversations, in lower case and mid-page",
		writtenQuestions: "written by the model from turns of your conversations",
	}[p.Source]
	line := fmt.Sprintf("%s in %s, %s", counted(p.Used, "probe"), counted(p.Conversations, "conversation"), origin)
	for _, left := range []entry[int]{{"skipped", p.Skipped}, {"rejected", p.Rejected}, {"outside the sample", p.Unsampled}} {
		if left.item > 0 {
			line += fmt.Sprintf("; %d %s", left.item, left.name)
		}
	}
	return line + "."
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Setting is a place in the grid.
type Setting struct {
	// Strategy is "control" for the id format, and the file's path for another tool's bookmarks.
	Strategy string `json:"strategy"`
	Pages    string `json:"pages"`
	Eviction string `json:"eviction"`
	Format   string `json:"format"`
	// Budget is zero where no strategy of ours made the bookmarks.
	Budget int `json:"bookmark_tokens"`
}

func (s Setting) parts() []string {
	parts := []string{s.Strategy, s.Pages, s.Eviction, s.Format, ""}
	if s.Budget != 0 {
		parts[4] = fmt.Sprint(s.Budget, " tokens")
	}
	return parts
}

// String names the setting in full.
func (s Setting) String() string {
	return strings.Join(slices.DeleteFunc(s.parts(), func(part string) bool { return part == "" }), " / ")
}

// Name names a setting by the parts in which some cell differs from it, or else by its strategy.
func (r *Report) Name(s Setting) string {
	var telling []string
	for i, part := range s.parts() {
		if part != "" && slices.ContainsFunc(r.Cells, func(c *Cell) bool { return c.parts()[i] != part && c.parts()[i] != "" }) {
			telling = append(telling, part)
		}
	}
	return cmp.Or(strings.Join(telling, " / "), s.Strategy)
}

// Cell is the figures of one setting.
type Cell struct {
	Setting
	Scores
	verdict.Standing
	Categories map[string]Scores `json:"categories"`
	Tokens     Tokens            `json:"tokens"`
	PageCount  int               `json:"page_count"`
	// Overlap is the share of keywords that another bookmark of the conversation also has.
	Overlap       float64 `json:"overlap"`
	FallbackPages int     `json:"fallback_pages"`
	Failed        int     `json:"failed_probes"`
	// Labelling is shared by the cells that differ only in format or eviction.
	Labelling Work    `json:"labelling"`
	Reading   Work    `json:"reading"`
	Trials    []Trial `json:"-"`
}

// Scores holds a cell's shares. One is nil where no probe bears on it.
type Scores struct {
	// Accuracy is the share of probes whose evidence was active or was recalled.
	Accuracy *stats.Estimate `json:"accuracy"`
	// Hit1, Hit3 and Trigger are shares of the probes whose evidence was evicted.
	Hit1    *stats.Estimate `json:"hit@1"`
	Hit3    *stats.Estimate `json:"hit@3"`
	Active  *stats.Estimate `json:"active"`
	Trigger *stats.Estimate `json:"trigger_rate"`
	// Precision is the share of recalls that brought evidence back.
	Precision   *stats.Estimate `json:"precision"`
	Named       *stats.Estimate `json:"named"`
	AnswerNamed *stats.Estimate `json:"answer_named"`
}

// Tokens holds means: Bookmark for one bookmark, and the others for one probe.
type Tokens struct {
	Bookmark  float64 `json:"per_bookmark"`
	Bookmarks float64 `json:"bookmarks"`
	Active    float64 `json:"active"`
	Recalled  float64 `json:"recalled"`
	Total     float64 `json:"total"`
}

// Miss is a probe that led to the wrong page, or to none. Its texts are masked.
type Miss struct {
	Conversation string `json:"conversation_id"`
	Question     string `json:"question"`
	Evidence     string `json:"evidence"`
	// Right and Picked are rendered bookmarks. Picked is empty if nothing was recalled.
	Right  string `json:"right"`
	Picked string `json:"picked"`
}
