package render

import (
	"encoding/csv"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"dogear/internal/compare"
	"dogear/internal/compare/stats"
	"dogear/internal/compare/verdict"
)

// sheet collects rows of named fields. Columns come in the order in which they are first set.
type sheet struct {
	columns []string
	rows    []map[string]string
}

// CSV writes a row for each cell and each way of answering. plain is as for Text.
func CSV(w io.Writer, r *compare.Report, plain func(string) string) error {
	var s sheet
	for _, cell := range r.Cells {
		s.addCell(cell)
	}
	if r.Answers != nil {
		for _, method := range r.Answers.Rows {
			s.addMethod(method)
		}
	}
	records := [][]string{nil}
	for _, name := range s.columns {
		records[0] = append(records[0], plain(name))
	}
	for _, fields := range s.rows {
		record := make([]string, len(s.columns))
		for i, name := range s.columns {
			record[i] = plain(fields[name])
		}
		records = append(records, record)
	}
	return csv.NewWriter(w).WriteAll(records)
}

func (s *sheet) addCell(c *compare.Cell) {
	s.rows = append(s.rows, map[string]string{})
	for _, d := range dimensions() {
		s.text(strings.Replace(d.name, "budget", "bookmark_tokens", 1), d.of(c))
	}
	s.number("probes", float64(len(c.Trials)))
	s.estimate("accuracy", c.Accuracy)
	s.estimate("hit@1", c.Hit1)
	s.estimate("hit@3", c.Hit3)
	s.estimate("active", c.Active)
	s.estimate("trigger_rate", c.Trigger)
	s.estimate("precision", c.Precision)
	s.estimate("named", c.Named)
	s.estimate("answer_named", c.AnswerNamed)
	s.standing(c.Standing)
	s.number("overlap", c.Overlap)
	s.number("tokens_per_bookmark", c.Tokens.Bookmark)
	s.number("tokens_of_bookmarks", c.Tokens.Bookmarks)
	s.number("tokens_active", c.Tokens.Active)
	s.number("tokens_recalled", c.Tokens.Recalled)
	s.number("tokens", c.Tokens.Total)
	s.work(c.Labelling.Plus(c.Reading))
	for _, name := range slices.Sorted(maps.Keys(c.Categories)) {
		s.number("accuracy_"+inColumnName(name), c.Categories[name].Accuracy.Value)
	}
}

func (s *sheet) addMethod(m *compare.AnswerRow) {
	s.rows = append(s.rows, map[string]string{})
	s.text("method", m.Method)
	s.text("setting", m.Bookmarks)
	s.number("probes", float64(len(m.Trials)))
	s.estimate("score", m.Score)
	s.estimate("evidence_shown", m.Evidence)
	s.standing(m.Standing)
	s.number("tokens", m.Tokens)
	s.work(m.Answering.Plus(m.Judging))
	for _, name := range slices.Sorted(maps.Keys(m.Categories)) {
		if score := m.Categories[name]; score != nil {
			s.number("score_"+inColumnName(name), score.Value)
		}
	}
}

// inColumnName keeps a category called "low" from taking the place of an interval's bound.
func inColumnName(category string) string { return "in_" + inert(category) }

func (s *sheet) standing(standing verdict.Standing) {
	s.set("best", strconv.FormatBool(standing.Best))
	if standing.Gap == nil {
		s.estimate("gap_to_best", nil)
	} else {
		s.estimate("gap_to_best", &standing.Gap.Estimate)
	}
	s.set("gap_is_real", strconv.FormatBool(standing.Gap != nil && standing.Gap.Real))
}

func (s *sheet) work(w compare.Work) {
	s.set("seconds", fixed(w.Seconds, 3).Text)
	s.number("llm_calls", float64(w.Calls))
	s.number("llm_tokens", float64(w.Tokens))
	s.set("llm_cost", fixed(w.Cost, 6).Text)
}

func (s *sheet) estimate(name string, e *stats.Estimate) {
	for i, suffix := range []string{"", "_low", "_high"} {
		if e == nil {
			s.set(name+suffix, "")
		} else {
			s.number(name+suffix, []float64{e.Value, e.Low, e.High}[i])
		}
	}
}

func (s *sheet) number(name string, x float64) { s.set(name, fixed(x, -1).Text) }

func (s *sheet) text(name, value string) { s.set(name, inert(value)) }

func (s *sheet) set(name, value string) {
	if !slices.Contains(s.columns, name) {
		s.columns = append(s.columns, name)
	}
	s.rows[len(s.rows)-1][name] = value
}

// inert puts an apostrophe wherever a spreadsheet could see a formula begin: at the start of a
// field, and after the separators that it uses in some locales in place of the comma.
func inert(field string) string {
	var safe strings.Builder
	starting := true
	for _, r := range field {
		if starting && strings.ContainsRune("=+-@", r) {
			safe.WriteByte('\'')
		}
		safe.WriteRune(r)
		starting = strings.ContainsRune(";\t\r\n", r) || starting && (r == ' ' || r == '"')
	}
	return safe.String()
}
