package verdict

import (
	"math/rand/v2"
	"testing"

	"dogear/internal/compare/stats"
)

func TestEqualRowsSeldomGiveAWinner(t *testing.T) {
	const runs = 100
	random, winners := rand.New(rand.NewPCG(2, 2)), 0
	for range runs {
		rows := []Row{{Standing: &Standing{Competes: true}}, {Standing: &Standing{Competes: true}}}
		for i := range 80 {
			rows[i%2].Values = append(rows[i%2].Values, &stats.Observation{Value: float64(random.IntN(2)), Group: i / 2})
		}
		if Decide(rows, "accuracy", 0).Winner != nil {
			winners++
		}
	}
	if winners > runs/10 {
		t.Errorf("%d of %d runs named a winner among equals", winners, runs)
	}
}

func TestWinnerMustBeatEveryRivalButNoReference(t *testing.T) {
	row := func(name string, hits int, competes bool) Row {
		c := Row{Standing: &Standing{Competes: competes}, Name: name}
		for i := range 60 {
			c.Values = append(c.Values, &stats.Observation{Value: float64(min(1, max(0, hits-i))), Group: i})
		}
		return c
	}
	if v := Decide([]Row{row("weak", 10, true), row("strong", 40, true), row("oracle", 60, false)}, "accuracy", 0); v.Winner == nil || *v.Winner != "strong" {
		t.Errorf("got %+v", v)
	}
	if v := Decide([]Row{row("weak", 10, true), row("strong", 40, true), row("close", 38, true)}, "accuracy", 0); v.Winner != nil {
		t.Errorf("got %+v", v)
	}
}
