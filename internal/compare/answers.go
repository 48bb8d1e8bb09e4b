package compare

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"dogear/export"
	"dogear/internal/compare/probe"
	"dogear/internal/compare/stats"
	"dogear/internal/compare/verdict"
	"dogear/internal/llm"
	"dogear/internal/paging"
	"dogear/internal/parallel"
)

// Answers is how well a model answers with each method.
type Answers struct {
	// Probes counts those answered, which include skipped ones that have an answer.
	Probes int          `json:"probes"`
	Judges []string     `json:"judges"`
	Rows   []*AnswerRow `json:"methods"`
	verdict.Verdict
	// Agreement has an item for each pair of judges.
	Agreement []Agreement `json:"agreement"`
}

// AnswerRow is the figures of one method.
type AnswerRow struct {
	Method string `json:"method"`
	// Bookmarks names the labelling, or only the boundary for a method that uses no bookmarks.
	Bookmarks string `json:"setting"`
	// Score is from 1 to 5: the mean over probes of the mean over judges.
	Score *stats.Estimate `json:"score"`
	verdict.Standing
	// ByJudge is parallel to Answers.Judges.
	ByJudge    []*stats.Estimate          `json:"by_judge"`
	Categories map[string]*stats.Estimate `json:"categories"`
	// Evidence is the share of probes for which the model was shown a turn with evidence.
	Evidence *stats.Estimate `json:"evidence_shown"`
	// Tokens is the mean for a probe over all its requests, as the server counted them.
	Tokens float64 `json:"tokens"`
	// Failed counts the probes with no answer, which score 1, and Unscored the verdicts that judges did not give.
	Failed    int            `json:"failed_probes"`
	Unscored  int            `json:"unscored"`
	Answering Work           `json:"answering"`
	Judging   Work           `json:"judging"`
	Trials    []*AnswerTrial `json:"-"`

	choices map[string]string
}

// String names the row.
func (r *AnswerRow) String() string { return r.Method + " (" + r.Bookmarks + ")" }

// AnswerTrial is one probe answered by one method.
type AnswerTrial struct {
	probe.Probe
	Response      string `json:"response"`
	ShownPages    []int  `json:"shown_pages"`
	EvidenceShown bool   `json:"evidence_shown"`
	Tokens        int    `json:"tokens"`
	// Scores has one for each judge, and 0 where a judge gave none.
	Scores []int `json:"scores"`

	conversation *pagedConversation
	question     question
}

func (s *comparison) runAnswers(ctx context.Context) (*Answers, error) {
	answers := &Answers{Judges: s.Judges}
	if len(answers.Judges) == 0 {
		answers.Judges = []string{s.LLM.Client.Model()}
	}
	for _, name := range s.Methods {
		m, done := lookUp(methodTable(), name), map[string]bool{}
		for _, l := range s.labellings {
			row := s.newAnswerRow(name, m, l)
			if done[row.Bookmarks] {
				continue
			}
			done[row.Bookmarks] = true
			if err := s.runMethod(ctx, row, m, l, answers.Judges); err != nil {
				return nil, err
			}
			answers.Rows = append(answers.Rows, row)
		}
	}
	answers.Probes = len(answers.Rows[0].Trials)
	s.concludeAnswers(answers)
	return answers, nil
}

func (s *comparison) newAnswerRow(name string, m method, l *labelling) *AnswerRow {
	row := &AnswerRow{Method: name, Bookmarks: l.boundary(), choices: l.choices()}
	row.choices[variedMethod], row.Competes = name, true
	if m.bookmarked {
		row.Bookmarks, row.Competes = l.String(), l.Pages != ownPages || s.ranksImported()
	} else {
		delete(row.choices, verdict.Strategy)
		delete(row.choices, variedBudget)
	}
	return row
}

func (s *comparison) runMethod(ctx context.Context, row *AnswerRow, m method, l *labelling, judges []string) (err error) {
	s.progress("answering with %s", row)
	for _, b := range l.conversations {
		for _, q := range b.questions {
			row.Trials = append(row.Trials, &AnswerTrial{Probe: q.Probe, conversation: b, question: q})
		}
	}
	all := func(step func(ctx context.Context, t *AnswerTrial) error) (Work, error) {
		return s.measured(func() error { return parallel.Each(ctx, s.workers(), row.Trials, step) })
	}
	if row.Answering, err = all(func(ctx context.Context, t *AnswerTrial) error { return s.answer(ctx, t, m) }); err != nil {
		return err
	}
	if row.Judging, err = all(func(ctx context.Context, t *AnswerTrial) error { return s.judge(ctx, t, judges) }); err != nil {
		return err
	}
	if row.addUp(len(judges)); row.Score == nil {
		return fmt.Errorf("no judge gave a score from 1 to 5 for %s; check --judge", row)
	}
	return nil
}

func (s *comparison) answer(ctx context.Context, t *AnswerTrial, m method) error {
	p := s.pastOf(t.conversation, t.question)
	prepared := m.prepare(p)
	answer, err := paging.Ask(ctx, s.LLM.Client, paging.Question{
		Conversation: t.conversation.ID, System: prepared.text + answerInstruction, Text: t.question.asked, Tools: prepared.tools, Rounds: paging.DefaultRounds,
	})
	shown := slices.Clone(prepared.pages)
	for _, number := range slices.Concat(answer.Pages()) {
		shown = append(shown, p.Pages()[number-1])
	}
	t.Response, t.ShownPages, t.Tokens = answer.Text, numbersOf(shown), answer.PromptTokens+answer.CompletionTokens
	t.EvidenceShown = slices.ContainsFunc(shown, func(page export.Page) bool {
		return slices.ContainsFunc(t.EvidenceTurns, func(turn int) bool { return page.FirstTurn <= turn && turn < page.End() })
	})
	if errors.Is(err, paging.ErrNoAnswer) {
		return nil
	}
	return s.tolerate(err)
}

func (r *AnswerRow) addUp(judges int) {
	score := func(trials []*AnswerTrial) *stats.Estimate {
		return meanScore(trials, func(t *AnswerTrial) []int { return t.Scores })
	}
	r.Score = score(r.Trials)
	r.Categories = byCategory(r.Trials, func(t *AnswerTrial) string { return string(t.Category) }, score)
	for judge := range judges {
		r.ByJudge = append(r.ByJudge, meanScore(r.Trials, func(t *AnswerTrial) []int { return t.Scores[judge : judge+1] }))
	}
	r.Tokens = stats.Round(stats.Mean(r.Trials, func(t *AnswerTrial) float64 { return float64(t.Tokens) }))
	var shown []stats.Observation
	for _, t := range r.Trials {
		r.Failed += int(oneIf(t.Response == ""))
		r.Unscored += judges - len(given(t.Scores))
		if len(t.EvidenceTurns) > 0 {
			shown = append(shown, stats.Observation{Value: oneIf(t.EvidenceShown), Group: t.question.group})
		}
	}
	r.Evidence = stats.Proportion(shown)
}

func meanScore(trials []*AnswerTrial, scores func(*AnswerTrial) []int) *stats.Estimate {
	var observed []stats.Observation
	for _, t := range trials {
		if score := meanGiven(scores(t)); !math.IsNaN(score) {
			observed = append(observed, stats.Observation{Value: (score - lowestScore) / (highestScore - lowestScore), Group: t.question.group})
		}
	}
	return stats.Bounded(observed, lowestScore, highestScore)
}

// meanGiven is the mean of the scores that were given, or NaN.
func meanGiven(scores []int) float64 {
	if scores = given(scores); len(scores) == 0 {
		return math.NaN()
	}
	return stats.Mean(scores, func(score int) float64 { return float64(score) })
}

func given(scores []int) []int {
	return slices.DeleteFunc(slices.Clone(scores), func(score int) bool { return score == 0 })
}

func (s *comparison) concludeAnswers(a *Answers) {
	table := s.newTable("score", verdict.Scale{Span: highestScore - lowestScore, Negligible: 0.1, Decimals: 2}, func(c testCase) []question { return c.questions })
	for _, row := range a.Rows {
		var scores []float64
		for _, t := range row.Trials {
			scores = append(scores, meanGiven(t.Scores))
		}
		table.Rows = append(table.Rows, verdict.Row{Standing: &row.Standing, Name: row.String(), Choices: row.choices, Values: scores, Tokens: row.Tokens})
	}
	a.Verdict = table.Decide()
	for second := range a.Judges {
		for first := range second {
			a.Agreement = append(a.Agreement, a.agreement(first, second))
		}
	}
}

func (a *Answers) notes(client *llm.Client) (notes []string) {
	if a == nil {
		return nil
	}
	if slices.Equal(a.Judges, []string{client.Model()}) {
		notes = append(notes, "The model judged its own answers. Name others with --judge.")
	}
	for _, row := range a.Rows {
		if row.Failed+row.Unscored > 0 {
			notes = append(notes, fmt.Sprintf("%s: %s got no answer and score 1; %s left out because a judge gave none.", row, counted(row.Failed, "probe"), counted(row.Unscored, "score")))
		}
	}
	return notes
}
