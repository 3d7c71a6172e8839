package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/parlab/parlab/internal/seed"
)

// The bootstrap resamples puzzles, each with all its episodes. Up to MaxBlocks,
// every puzzle is a block of its own. More puzzles are dealt at random into that
// many blocks, which are then still independent, so that neither memory nor time
// grows with the run.
const (
	MaxBlocks = 1000
	Resamples = 1000
)

// Block returns the block of a sample's i-th puzzle, from 0.
func Block(i int) int {
	if i < MaxBlocks {
		return i
	}
	return int(seed.Mix(uint64(i)) % MaxBlocks)
}

// Sums holds the two sides of a ratio, block by block. A mean is the ratio of
// values to their number. The zero value is empty.
type Sums struct{ above, below []float64 }

// Add adds to both sides of the ratio.
func (s *Sums) Add(block int, above, below float64) {
	if block >= len(s.above) {
		s.above, s.below = reach(s.above, block), reach(s.below, block)
	}
	s.above[block] += above
	s.below[block] += below
}

// Total returns both sides, over all blocks.
func (s *Sums) Total() (above, below float64) { return floats.Sum(s.above), floats.Sum(s.below) }

// reach returns values, padded with zeros to hold index i.
func reach(values []float64, i int) []float64 {
	if i < len(values) {
		return values
	}
	return append(values, make([]float64, i+1-len(values))...)
}

// weigh returns the sum of the values under the weights, which may be more.
func weigh(values, weights []float64) float64 { return floats.Dot(values, weights[:len(values)]) }

// A Bootstrap holds how often each block is drawn in each resample.
type Bootstrap struct{ blocks [][]float64 }

// NewBootstrap returns the resamples of that many puzzles.
func NewBootstrap(puzzles int) Bootstrap {
	return Bootstrap{draw("puzzles", min(puzzles, MaxBlocks))}
}

// draw returns how often each of n things is taken: first once each, which is
// the sample itself, and then in each resample.
func draw(stream string, n int) [][]float64 {
	counts := make([][]float64, 1+Resamples)
	counts[0] = slices.Repeat([]float64{1}, n)
	rng := seed.Seed(0).Name(stream).Index(n).Rand()
	for r := 1; r <= Resamples; r++ {
		counts[r] = counts[0]
		if n > 1 {
			counts[r] = make([]float64, n)
			for range n {
				counts[r][rng.IntN(n)]++
			}
		}
	}
	return counts
}

// Replicates are a statistic of the sample, and then of each resample.
type Replicates []float64

// Mean returns the ratio of all the sums. The members of a group each bring
// their own, and are resampled too.
func (b Bootstrap) Mean(members ...*Sums) Replicates {
	drawn, _ := b.ratios("members", members, false)
	return drawn
}

// Crossed is Mean for a comparison in which each member of one group meets each of another.
// A rival's sums are those of all the meetings that it is in, and so are a member's, which keeps
// the work linear in their numbers.
//
// Each group is resampled by itself, and the two shifts are added. That equals resampling
// all the meetings if a group has one member, or if a meeting is a difference and none is missing.
func (b Bootstrap) Crossed(rivals, members []*Sums) Replicates {
	if len(rivals) == 1 {
		return b.Mean(members...)
	}
	ratios, whole := b.ratios("rivals", rivals, true)
	if len(members) > 1 {
		for r, ratio := range b.Mean(members...) {
			ratios[r] += ratio - whole[r]
		}
	}
	return ratios
}

// ratios returns the ratio of the sums with the members resampled, and if asked, with each taken once.
func (b Bootstrap) ratios(stream string, members []*Sums, alsoWhole bool) (drawn, whole Replicates) {
	times := draw(stream, len(members))
	drawn, whole = make(Replicates, len(b.blocks)), make(Replicates, len(b.blocks))
	for r, blocks := range b.blocks {
		var some, all Ratio
		for i, sums := range members {
			if times[r][i] == 0 && !alsoWhole {
				continue
			}
			above, below := weigh(sums.above, blocks), weigh(sums.below, blocks)
			some = Ratio{some.Above + times[r][i]*above, some.Below + times[r][i]*below}
			all = Ratio{all.Above + above, all.Below + below}
		}
		drawn[r], whole[r] = some.Above/some.Below, all.Above/all.Below
	}
	return drawn, whole
}

// Stretch returns how much a percentile interval must be widened to cover 95%, since resamples
// of a few things vary less than fresh samples would (Hesterberg's expanded interval). For a
// group, the puzzles and the members each count by their share of the mean's variance.
func (b Bootstrap) Stretch(puzzles int, members ...*Sums) float64 {
	squared := func(n int) float64 { return Square(student(float64(n-1))/z) * float64(n) / float64(n-1) }
	if puzzles < 2 {
		return 1
	}
	if len(members) < 2 {
		return math.Sqrt(squared(puzzles))
	}
	drawn, whole := b.ratios("members", members, true)
	ofPuzzles := 1.0
	if all := stat.Variance(drawn.defined(), nil); all > 0 {
		ofPuzzles = min(stat.Variance(whole.defined(), nil)/all, 1)
	}
	return math.Sqrt(ofPuzzles*squared(puzzles) + (1-ofPuzzles)*squared(len(members)))
}

// defined returns a copy of the resamples in which the statistic has a value.
func (r Replicates) defined() []float64 { return slices.DeleteFunc(slices.Clone(r[1:]), math.IsNaN) }

// Estimate returns the statistic with its percentile interval, over the
// resamples in which it is defined.
func (r Replicates) Estimate() Estimate {
	defined := r.defined()
	if len(defined) == 0 {
		return Bare(r[0])
	}
	slices.Sort(defined)
	return Estimate{r[0], stat.Quantile(tail, stat.Empirical, defined, nil), stat.Quantile(1-tail, stat.Empirical, defined, nil)}
}
