package render

import (
	_ "embed"
	"html/template"
	"io"

	"dogear/internal/compare"
)

const pageCategoryRows = 20

//go:embed report.html
var pageTemplate string

//go:embed report.css
var pageStyle string

// page is what report.html shows.
type page struct {
	*compare.Report
	Style                          template.CSS
	Setup, TableHelp, FeaturedName string
	Results, Categories, Judged    table
	Scatters                       []scatter
	HeatMaps                       []heatMap
	Agreement, Notes, Problems     []string
}

// HTML writes the report as one page that has no script and loads nothing.
func HTML(w io.Writer, r *compare.Report) error {
	p := page{Report: r, Style: template.CSS(pageStyle), Setup: setup(r), Notes: notes(r), Problems: Problems(r.Probes.Problems)}
	if r.Probes.Used > 0 {
		p.Results, p.Categories, p.HeatMaps = cellsTable(r), categoriesTable(r, pageCategoryRows), newHeatMaps(r)
		p.Scatters = []scatter{newScatter(r, "wide", wideChart), newScatter(r, "narrow", narrowChart)}
		p.TableHelp, p.FeaturedName = tableHelp(r), r.Name(r.Featured().Setting)
	}
	if r.Answers != nil {
		p.Judged, p.Agreement = answersTable(r.Answers), agreementLines(r.Answers)
	}
	colour := func(series int) int { return series % seriesColours }
	t, err := template.New("report").Funcs(template.FuncMap{"colour": colour, "findings": findings}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return t.Execute(w, p)
}
