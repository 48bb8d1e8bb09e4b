// Package stats gives means and differences with 95% intervals that allow for probes which
// succeed or fail together.
package stats

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	// z95 is the normal quantile of a two-sided 95% interval.
	z95            = 1.959964
	bootstrapDraws = 10_000
	// mostBlocks bounds the cost of a bootstrap. Pooling independent groups loses almost nothing.
	mostBlocks = 256
	// fewestDiffering is the least number of groups with which a sign test can reach 5%. Below it a
	// bootstrap, which sees no spread in a few equal differences, would call anything real.
	fewestDiffering = 6
)

// Estimate is a mean with its 95% interval.
type Estimate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	// N counts the probes behind it.
	N int `json:"n"`
}

// Observation is one probe's value. Probes that tend to succeed or fail together share a group.
// Groups count from 0.
type Observation struct {
	Value float64
	Group int
}

// Proportion estimates a mean of values from 0 to 1, in per cent. It is nil without observations.
func Proportion(observed []Observation) *Estimate { return Bounded(observed, 0, 100) }

// Bounded maps a mean of values from 0 to 1 onto a scale, with Wilson's interval for as many
// trials as there are groups. Fractional values and larger groups only make that cautious.
func Bounded(observed []Observation, bottom, top float64) *Estimate {
	if len(observed) == 0 {
		return nil
	}
	sum, groups := 0.0, map[int]bool{}
	for _, o := range observed {
		sum += o.Value
		groups[o.Group] = true
	}
	p, n, z2 := sum/float64(len(observed)), float64(len(groups)), z95*z95
	centre := (p + z2/(2*n)) / (1 + z2/n)
	margin := z95 * math.Sqrt(max(0, p*(1-p))/n+z2/(4*n*n)) / (1 + z2/n)
	scale := func(x float64) float64 { return Round(bottom + min(1, max(0, x))*(top-bottom)) }
	return &Estimate{Value: scale(p), Low: scale(centre - margin), High: scale(centre + margin), N: len(observed)}
}

// Gap is how far one row is ahead of another, by a paired bootstrap.
type Gap struct {
	Estimate
	// Real is set when the interval leaves out zero.
	Real bool `json:"real"`
}

// PairedGap resamples the groups of paired differences, none of which is larger than span.
// It is nil without observations.
func PairedGap(differences []Observation, span float64, seed int64) *Gap {
	if len(differences) == 0 {
		return nil
	}
	blocks, differing := pool(differences)
	value := Mean(differences, func(o Observation) float64 { return o.Value })
	low, high := -span, span
	if len(blocks) >= fewestDiffering {
		low, high = percentiles(blocks, seed)
		widen := smallSampleFactor(float64(len(blocks)))
		low, high = value+widen*(low-value), value+widen*(high-value)
	}
	if differing < fewestDiffering {
		// By the rule of three, what n probes never showed may still happen to 3 in n.
		unseen := 3 * span / float64(len(differences))
		low, high = min(low, -unseen), max(high, unseen)
	}
	e := Estimate{Value: Round(value), Low: Round(max(low, -span)), High: Round(min(high, span)), N: len(differences)}
	return &Gap{Estimate: e, Real: e.Low > 0 || e.High < 0}
}

// percentiles bounds the middle 95% of resampled means.
func percentiles(blocks []block, seed int64) (low, high float64) {
	random := rand.NewPCG(uint64(seed), 0)
	means := make([]float64, bootstrapDraws)
	for i := range means {
		means[i] = resampledMean(blocks, random)
	}
	slices.Sort(means)
	return means[bootstrapDraws/40], means[bootstrapDraws-1-bootstrapDraws/40]
}

// smallSampleFactor widens a bootstrap of n groups, which is too narrow when they are few, as
// Student's interval widens the normal one. The series for t is good to 1% from six groups on.
func smallSampleFactor(n float64) float64 {
	const z2 = z95 * z95
	df := n - 1
	return (1 + (z2+1)/(4*df) + (5*z2*z2+16*z2+3)/(96*df*df)) * math.Sqrt(n/df)
}

// block is the unit that a bootstrap draws: one group or several.
type block struct{ sum, count float64 }

func (b *block) add(other block) { b.sum, b.count = b.sum+other.sum, b.count+other.count }

// pool sums the observations by group, and counts the groups in which any is not zero. Groups are
// dealt to blocks at random: dealt in order, a trend among them would make all blocks alike.
func pool(observed []Observation) (blocks []block, differing int) {
	blocks = make([]block, mostBlocks)
	last := slices.MaxFunc(observed, func(a, b Observation) int { return cmp.Compare(a.Group, b.Group) })
	place := rand.New(rand.NewPCG(0, 0)).Perm(last.Group + 1)
	nonzero := map[int]bool{}
	for _, o := range observed {
		blocks[place[o.Group]%mostBlocks].add(block{o.Value, 1})
		if o.Value != 0 {
			nonzero[o.Group] = true
		}
	}
	return slices.DeleteFunc(blocks, func(b block) bool { return b.count == 0 }), len(nonzero)
}

func resampledMean(blocks []block, random *rand.PCG) float64 {
	var drawn block
	for range blocks {
		// The high half of a product picks a block without a division.
		drawn.add(blocks[(random.Uint64()>>32)*uint64(len(blocks))>>32])
	}
	return drawn.sum / drawn.count
}

// Round keeps two decimals, and no negative zero.
func Round(x float64) float64 { return math.Round(x*100)/100 + 0 }

// Mean averages value over items, and is zero for none.
func Mean[T any](items []T, value func(T) float64) float64 {
	sum := 0.0
	for _, item := range items {
		sum += value(item)
	}
	return sum / float64(max(1, len(items)))
}

// Kappa is one less the mean squared difference, over what that would be for independent judges.
func Kappa(pairs [][2]float64) *float64 {
	of := func(f func(x, y float64) float64) float64 {
		return Mean(pairs, func(p [2]float64) float64 { return f(p[0], p[1]) })
	}
	byChance := of(func(x, y float64) float64 { return x*x + y*y }) -
		2*of(func(x, _ float64) float64 { return x })*of(func(_, y float64) float64 { return y })
	if byChance == 0 {
		return nil
	}
	return new(Round(1 - of(func(x, y float64) float64 { return (x - y) * (x - y) })/byChance))
}
