// Package render writes the outcome of a comparison for a terminal, a spreadsheet or a browser.
// Text that came from the user's files stays text in a spreadsheet and in a page.
package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"dogear/internal/compare/stats"
	"dogear/internal/compare/verdict"
)

// table is what the terminal and the page both show.
type table struct {
	Caption string
	Columns []heading
	Rows    []row
}

// Width estimates the pixels that the page needs to show the table whole. With fewer, each row is a card.
func (t table) Width() (pixels int) {
	const letter, padding, barAndInterval = 8, 16, 140
	for i, column := range t.Columns {
		widest := 0
		for word := range strings.FieldsSeq(column.Name) {
			widest = max(widest, letter*text.StringWidth(word)*9/10)
		}
		for _, r := range t.Rows {
			width := letter * text.StringWidth(r.Values[i].Text)
			if r.Values[i].Bar != nil {
				width += barAndInterval
			}
			widest = max(widest, width)
		}
		pixels += widest + padding
	}
	return pixels
}

type heading struct {
	Name, Help string
	// Numeric columns are aligned to the right.
	Numeric bool
}

type row struct {
	verdict.Standing
	Values []value
}

type value struct {
	Text string
	// Interval follows Text in smaller print, and Bar draws both.
	Interval string
	Bar      *bar
}

// bar is an estimate on a scale from 0 to 100.
type bar struct{ Value, Low, High float64 }

// column shows one fact of a row. One that is empty in every row is left out.
type column[T any] struct {
	heading
	show func(T) value
}

func words[T any](name string, show func(T) string) column[T] {
	return column[T]{heading{Name: name}, func(item T) value { return value{Text: show(item)} }}
}

func figure[T any](name, help string, show func(T) value) column[T] {
	return column[T]{heading{name, help, true}, show}
}

func newTable[T any](items []T, standing func(T) verdict.Standing, columns []column[T]) table {
	columns = slices.DeleteFunc(columns, func(c column[T]) bool {
		return !slices.ContainsFunc(items, func(item T) bool { return c.show(item).Text != "" })
	})
	var t table
	for _, c := range columns {
		t.Columns = append(t.Columns, c.heading)
	}
	for _, item := range items {
		r := row{Standing: standing(item)}
		for _, c := range columns {
			r.Values = append(r.Values, c.show(item))
		}
		t.Rows = append(t.Rows, r)
	}
	return t
}

func fixed(x float64, decimals int) value {
	return value{Text: strconv.FormatFloat(x, 'f', decimals, 64)}
}

func unlessZero(x float64, decimals int) value {
	if x == 0 {
		return value{}
	}
	return fixed(x, decimals)
}

func point(e *stats.Estimate, decimals int) value {
	if e == nil {
		return value{}
	}
	return fixed(e.Value, decimals)
}

// interval shows an estimate on a scale from bottom to top.
func interval(e *stats.Estimate, decimals int, bottom, top float64) value {
	v := point(e, decimals)
	if e != nil {
		at := func(x float64) float64 { return 100 * (x - bottom) / (top - bottom) }
		v.Interval, v.Bar = fmt.Sprintf("%.*f–%.*f", decimals, e.Low, decimals, e.High), &bar{at(e.Value), at(e.Low), at(e.High)}
	}
	return v
}

const gapHelp = "Difference from the best row by a paired bootstrap. A star marks a real one."

func gap(s verdict.Standing, decimals int) value {
	switch {
	case s.Best:
		return value{Text: "best "}
	case s.Gap == nil:
		return value{}
	case s.Gap.Real:
		return value{Text: fmt.Sprintf("%+.*f*", decimals, s.Gap.Value)}
	}
	return value{Text: fmt.Sprintf("%+.*f ", decimals, s.Gap.Value)}
}

func valueOf(e *stats.Estimate) float64 {
	if e == nil {
		return 0
	}
	return e.Value
}
