package render

import (
	"fmt"
	"math"
	"slices"

	"dogear/internal/compare"
)

// The grid of a heat map, in the units of its viewBox.
const (
	tileWidth, tileHeight = 70, 34
	heatLeft, heatTop     = 120, 26
)

// heatMap shows boundary by policy for one strategy, format and budget.
type heatMap struct {
	Title         string
	Width, Height int
	Columns, Rows []tick
	Tiles         []tile
}

type tile struct {
	X, Y int
	// Heat is an opacity, on one scale for all maps, light enough to leave the text legible.
	Heat        float64
	Text, Title string
	Best        bool
}

// newHeatMaps gives none unless the boundary or the policy varies.
func newHeatMaps(r *compare.Report) (heatMaps []heatMap) {
	pages, policies := dimensions()[1], dimensions()[2]
	if len(pages.values(r.Cells))*len(policies.values(r.Cells)) < 2 {
		return nil
	}
	rest := dimension{of: func(c *compare.Cell) string {
		same := c.Setting
		same.Pages, same.Eviction = "", ""
		return r.Name(same)
	}}
	for _, title := range rest.values(r.Cells) {
		cells := slices.DeleteFunc(slices.Clone(r.Cells), func(c *compare.Cell) bool { return rest.of(c) != title })
		heatMaps = append(heatMaps, newHeatMap(r, title, cells, pages.values(cells), policies.values(cells)))
	}
	return heatMaps
}

func newHeatMap(r *compare.Report, title string, cells []*compare.Cell, pages, policies []string) heatMap {
	m := heatMap{Title: title, Width: heatLeft + tileWidth*len(policies), Height: heatTop + tileHeight*len(pages)}
	for i, policy := range policies {
		m.Columns = append(m.Columns, tick{heatLeft + tileWidth*(float64(i)+0.5), policy})
	}
	for i, boundary := range pages {
		m.Rows = append(m.Rows, tick{heatTop + tileHeight*(float64(i)+0.5), boundary})
	}
	all := ranked(r)
	high, low := measure(r, all[0].Scores).Value, measure(r, all[len(all)-1].Scores).Value
	for _, c := range cells {
		e := measure(r, c.Scores)
		m.Tiles = append(m.Tiles, tile{
			X: heatLeft + tileWidth*slices.Index(policies, c.Eviction), Y: heatTop + tileHeight*slices.Index(pages, c.Pages),
			Heat: math.Round(6+58*(e.Value-low)/max(high-low, 10)) / 100, Text: point(e, 1).Text, Best: c.Best,
			Title: fmt.Sprintf("%s: %.1f to %.1f", c.Setting, e.Low, e.High),
		})
	}
	return m
}
