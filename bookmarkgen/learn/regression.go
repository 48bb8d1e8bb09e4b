package learn

import (
	"math"
	"math/rand/v2"
)

// problem is a sparse logistic regression.
type problem struct {
	terms []term // of all rows, one after another
	rows  []row
	// stiffness is, for each variable, the weight of half its square in the loss.
	stiffness []float32
}

// fixed is the stiffness of a variable that stays at zero.
const fixed = -1

type term struct {
	variable int32
	factor   float32
}

// row says that offset plus the sum of its terms should be above zero, or below.
type row struct {
	start, end int
	offset     float32
	positive   bool
	importance float32
	// miss is the gradient of its loss by its sum, when it was last visited.
	miss float32
}

// endRow adds a row that has the terms appended since the last.
func (p *problem) endRow(r row) {
	if len(p.rows) > 0 {
		r.start = p.rows[len(p.rows)-1].end
	}
	r.end = len(p.terms)
	p.rows = append(p.rows, r)
}

// variable is the state of one unknown.
type variable struct {
	value, stiffness float32
	// share is one over the number of terms that hold it.
	share float32
	// slope sums the misses of its rows, each times its factor there.
	slope float32
	// squares sums the squares of its gradients so far.
	squares float32
}

// solve finds the least loss by SAGA, with AdaGrad's step for each variable. A row moves its variables
// only by how its miss has changed, so they settle, and the order of the rows hardly matters.
func (p *problem) solve() []float32 {
	const passes = 24
	variables, dice := p.variables(), rand.New(rand.NewPCG(1, 1))
	for range passes {
		dice.Shuffle(len(p.rows), func(a, b int) { p.rows[a], p.rows[b] = p.rows[b], p.rows[a] })
		for i := range p.rows {
			p.descend(&p.rows[i], variables)
		}
	}
	solution := make([]float32, len(variables))
	for i, v := range variables {
		solution[i] = v.value
	}
	return solution
}

func (p *problem) variables() []variable {
	uses := make([]int, len(p.stiffness))
	for _, t := range p.terms {
		uses[t.variable]++
	}
	variables := make([]variable, len(uses))
	for i := range variables {
		variables[i] = variable{stiffness: p.stiffness[i], share: 1 / float32(uses[i]), squares: 0.1}
	}
	return variables
}

func (p *problem) descend(r *row, variables []variable) {
	const step = 0.5
	terms, sum := p.terms[r.start:r.end], r.offset
	for _, t := range terms {
		sum += t.factor * variables[t.variable].value
	}
	miss := float32(1 / (1 + math.Exp(float64(-sum))))
	if r.positive {
		miss--
	}
	change := miss*r.importance - r.miss
	r.miss = miss * r.importance
	for _, t := range terms {
		if v := &variables[t.variable]; v.stiffness != fixed {
			gradient := change*t.factor + (v.slope+v.stiffness*v.value)*v.share
			v.slope, v.squares = v.slope+change*t.factor, v.squares+gradient*gradient
			v.value -= step * gradient / float32(math.Sqrt(float64(v.squares)))
		}
	}
}
