package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"dogear/internal/compare"
)

// The scatter chart, in the units of its viewBox. It is drawn at two widths and the style sheet
// shows one, since a chart that only shrank would have text too small to read.
const (
	wideChart, narrowChart = 900.0, 330.0
	plotLeft, rightMargin  = 42.0, 18.0
	// tickRoom is the least distance between two ticks.
	tickRoom            = 40.0
	plotTop, plotBottom = 26.0, 340.0
	// A label takes about this much room.
	letterWidth, lineHeight = 6.4, 13.0
	seriesColours           = 8
)

// scatter plots a cell's measure against the tokens that a probe costs.
type scatter struct {
	Class string
	// Right is where the plot area ends.
	Width, Right   float64
	XTicks, YTicks []tick
	Dots           []dot
	// Frontier joins the cells that no cheaper one beats.
	Frontier string
	Legend   []string
}

type tick struct {
	At    float64
	Label string
}

type dot struct {
	X, Y, Low, High float64
	Series          int
	Hollow          bool
	Title           string
	Label           *label
}

type label struct {
	Text string
	X, Y float64
	// Left says that the text ends at X.
	Left bool
	// Leader is the path from the dot to a label that could not stand beside it.
	Leader string
}

func textWidth(text string) float64 { return letterWidth * float64(len([]rune(text))) }

// span gives the label's rough extent.
func (l label) span() (from, to float64) {
	width := textWidth(l.Text)
	if l.Left {
		return l.X - width, l.X
	}
	return l.X, l.X + width
}

func newScatter(r *compare.Report, class string, width float64) scatter {
	cells := ranked(r)
	series := seriesOf(r.Cells)
	s := scatter{Class: class, Width: width, Right: width - rightMargin, Legend: series.values(r.Cells)}
	var x, y func(float64) float64
	x, s.XTicks = tokenAxis(cells, s.Right)
	y, s.YTicks = shareAxis(r)
	for _, c := range cells {
		e := measure(r, c.Scores)
		s.Dots = append(s.Dots, dot{
			X: x(c.Tokens.Total), Y: y(e.Value), Low: y(e.Low), High: y(e.High), Series: slices.Index(s.Legend, series.of(c)), Hollow: !c.Competes,
			Title: fmt.Sprintf("%s: %.1f%%, %.0f tokens", c.Setting, e.Value, c.Tokens.Total),
		})
	}
	var points []string
	frontier := s.frontier()
	for _, i := range frontier {
		points = append(points, fmt.Sprint(s.Dots[i].X, ",", s.Dots[i].Y))
	}
	s.Frontier = strings.Join(points, " ")
	for i, c := range cells {
		if rank := slices.Index(frontier, i); rank >= 0 && rank < 3 {
			s.place(i, r.Name(c.Setting), 6)
		} else if rank >= 0 || len(cells) <= 12 {
			s.place(i, r.Name(c.Setting), 1)
		}
	}
	slices.Reverse(s.Dots) // The best are drawn last, on top.
	return s
}

// seriesOf colours by the first dimension that varies.
func seriesOf(cells []*compare.Cell) dimension {
	return dimensions()[max(0, slices.IndexFunc(dimensions(), func(d dimension) bool { return len(d.values(cells)) > 1 }))]
}

// axis runs from low to high in round steps, and maps onto from and to.
func axis(low, high, from, to float64) (place func(float64) float64, ticks []tick) {
	step := math.Pow(10, math.Floor(math.Log10(max(high-low, 5)/5)))
	for _, factor := range []float64{2, 2.5, 2, 2} {
		if (high-low)/step > min(8, math.Abs(to-from)/tickRoom-2) {
			step *= factor
		}
	}
	low = math.Floor(low/step) * step
	high = max(low+step, math.Ceil(high/step)*step)
	place = func(v float64) float64 { return math.Round(10*(from+(to-from)*(v-low)/(high-low))) / 10 }
	for v := low; v <= high; v += step {
		ticks = append(ticks, tick{place(v), strconv.Itoa(int(v))})
	}
	return place, ticks
}

// tokenAxis starts at zero, so that a small difference in cost looks small.
func tokenAxis(cells []*compare.Cell, right float64) (func(float64) float64, []tick) {
	dearest := slices.MaxFunc(cells, func(a, b *compare.Cell) int { return cmp.Compare(a.Tokens.Total, b.Tokens.Total) })
	return axis(0, 1.05*dearest.Tokens.Total, plotLeft, right)
}

func shareAxis(r *compare.Report) (func(float64) float64, []tick) {
	low, high := 100.0, 0.0
	for _, c := range r.Cells {
		low, high = min(low, measure(r, c.Scores).Low), max(high, measure(r, c.Scores).High)
	}
	return axis(low, high, plotBottom, plotTop)
}

// frontier lists, dearest first, the competing dots that are cheaper than every better one.
func (s scatter) frontier() (indexes []int) {
	cheapest := math.Inf(1)
	for i, d := range s.Dots {
		if !d.Hollow && d.X < cheapest {
			indexes, cheapest = append(indexes, i), d.X
		}
	}
	return indexes
}

// place labels a dot in the nearest free place within so many lines, if there is one.
func (s scatter) place(i int, text string, farthest float64) {
	d := s.Dots[i]
	places := []label{{Text: text, X: d.X - 10, Y: d.Y, Left: true}, {Text: text, X: d.X + 10, Y: d.Y}}
	centred := max(plotLeft, min(d.X-textWidth(text)/2, s.Width-textWidth(text)))
	for line := 1.0; line <= farthest; line++ {
		for _, dy := range []float64{-line*lineHeight - 4, line*lineHeight + 4} {
			leader := fmt.Sprintf("M%v %vl-12 %v", d.X, d.Y, dy-math.Copysign(lineHeight/2, dy))
			places = append(places, label{text, d.X - 8, d.Y + dy, true, leader}, label{text, d.X - 16, d.Y + dy, false, leader}, label{text, centred, d.Y + dy, false, leader})
		}
	}
	for _, l := range places {
		from, to := l.span()
		if from >= plotLeft && to <= s.Width && l.Y >= lineHeight/2 && l.Y < plotBottom && !slices.ContainsFunc(s.Dots, l.covers) {
			s.Dots[i].Label = &l
			return
		}
	}
}

func (l label) covers(d dot) bool {
	left, right := l.span()
	overlaps := func(from, to float64) bool { return from < right && left < to }
	level := func(y float64) bool { return math.Abs(y-l.Y) < lineHeight }
	return level(d.Y) && overlaps(d.X-5, d.X+5) || d.Label != nil && level(d.Label.Y) && overlaps(d.Label.span())
}
