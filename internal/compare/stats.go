package compare

import (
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

// observation is one probe's value. Probes that rest on the same turn share a group, since they
// tend to succeed or fail together. Groups count from 0.
type observation struct {
	value float64
	group int
}

// proportion estimates a mean of values from 0 to 1, in per cent. It is nil without observations.
func proportion(observed []observation) *Estimate { return bounded(observed, 0, 100) }

// bounded maps a mean of values from 0 to 1 onto a scale, with Wilson's interval for as many
// trials as there are groups. Fractional values and larger groups only make that cautious.
func bounded(observed []observation, bottom, top float64) *Estimate {
	if len(observed) == 0 {
		return nil
	}
	sum, groups := 0.0, map[int]bool{}
	for _, o := range observed {
		sum += o.value
		groups[o.group] = true
	}
	p, n, z2 := sum/float64(len(observed)), float64(len(groups)), z95*z95
	centre := (p + z2/(2*n)) / (1 + z2/n)
	margin := z95 * math.Sqrt(max(0, p*(1-p))/n+z2/(4*n*n)) / (1 + z2/n)
	scale := func(x float64) float64 { return rounded(bottom + min(1, max(0, x))*(top-bottom)) }
	return &Estimate{Value: scale(p), Low: scale(centre - margin), High: scale(centre + margin), N: len(observed)}
}

// Gap is how far a row is ahead of the best one, so usually below zero, by a paired bootstrap.
type Gap struct {
	Estimate
	// Real is set when the interval leaves out zero.
	Real bool `json:"real"`
}

// pairedGap resamples the groups of paired differences. It is nil without observations.
func pairedGap(differences []observation, seed int64) *Gap {
	if len(differences) == 0 {
		return nil
	}
	blocks, differing := pool(differences)
	dice := rand.NewPCG(uint64(seed), 0)
	means := make([]float64, bootstrapDraws)
	for i := range means {
		means[i] = resampledMean(blocks, dice)
	}
	slices.Sort(means)
	var total block
	for _, b := range blocks {
		total.add(b)
	}
	low, high := rounded(means[bootstrapDraws/40]), rounded(means[bootstrapDraws-1-bootstrapDraws/40])
	return &Gap{
		Estimate: Estimate{Value: rounded(total.sum / total.count), Low: low, High: high, N: len(differences)},
		Real:     differing >= fewestDiffering && (low > 0 || high < 0),
	}
}

// block is the unit that a bootstrap draws: one group or several.
type block struct{ sum, count float64 }

func (b *block) add(other block) { b.sum, b.count = b.sum+other.sum, b.count+other.count }

// pool sums the observations by group, and counts the groups in which any is not zero.
func pool(observed []observation) (blocks []block, differing int) {
	blocks = make([]block, mostBlocks)
	nonzero := map[int]bool{}
	for _, o := range observed {
		blocks[o.group%mostBlocks].add(block{o.value, 1})
		if o.value != 0 {
			nonzero[o.group] = true
		}
	}
	return slices.DeleteFunc(blocks, func(b block) bool { return b.count == 0 }), len(nonzero)
}

func resampledMean(blocks []block, dice *rand.PCG) float64 {
	var drawn block
	for range blocks {
		// The high half of a product picks a block without a division.
		drawn.add(blocks[(dice.Uint64()>>32)*uint64(len(blocks))>>32])
	}
	return drawn.sum / drawn.count
}

// rounded keeps two decimals, and no negative zero.
func rounded(x float64) float64 { return math.Round(x*100)/100 + 0 }

// mean averages value over items, and is zero for none.
func mean[T any](items []T, value func(T) float64) float64 {
	sum := 0.0
	for _, item := range items {
		sum += value(item)
	}
	return sum / float64(max(1, len(items)))
}
