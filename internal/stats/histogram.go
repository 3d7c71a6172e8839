package stats

import (
	"maps"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
)

// A Histogram counts values block by block. So that it stays small, it keeps
// three significant digits of each. The zero value is empty.
type Histogram struct{ counts map[float64][]float64 }

// Add counts one value.
func (h *Histogram) Add(block int, value float64) {
	if h.counts == nil {
		h.counts = map[float64][]float64{}
	}
	value = threeDigits(value)
	counts := h.counts[value]
	if block >= len(counts) {
		counts = reach(counts, block)
		h.counts[value] = counts
	}
	counts[block]++
}

func threeDigits(v float64) float64 {
	if v == math.Trunc(v) && math.Abs(v) <= 1000 {
		return v
	}
	drop := int(math.Floor(math.Log10(math.Abs(v)))) - 2
	if drop >= 0 {
		return math.Round(v/math.Pow10(drop)) * math.Pow10(drop)
	}
	scale := math.Pow10(min(-drop, 6))
	return math.Round(v*scale) / scale
}

// Middle returns the median, and the interquartile mean: that of the middle
// half, in which the values at its ends count by the share that lies inside.
// The members of a group are resampled too.
func (b Bootstrap) Middle(members ...*Histogram) (median, iqm Replicates) {
	c := cumulate(members)
	median, iqm = make(Replicates, len(b.blocks)), make(Replicates, len(b.blocks))
	for r, weights := range draw("members", len(members)) {
		median[r], iqm[r] = resample{c, weights, b.blocks[r]}.middle()
	}
	return median, iqm
}

// A cumulative has, for each member, the number and the sum of the values that
// come before values[v], block by block. A quantile of any resample is then one
// bisection away, however many episodes there were.
type cumulative struct {
	values []float64
	before [][]Sums // by member, then v up to len(values)
}

func cumulate(members []*Histogram) cumulative {
	var c cumulative
	for _, h := range members {
		c.values = slices.AppendSeq(c.values, maps.Keys(h.counts))
	}
	slices.Sort(c.values)
	c.values = slices.Compact(c.values)
	for _, h := range members {
		before := make([]Sums, len(c.values)+1)
		for v, value := range c.values {
			next, counts := before[v], h.counts[value]
			if n := len(counts); n > 0 {
				next = Sums{reach(slices.Clone(next.above), n-1), reach(slices.Clone(next.below), n-1)}
				floats.AddScaled(next.above[:n], value, counts)
				floats.Add(next.below[:n], counts)
			}
			before[v+1] = next
		}
		c.before = append(c.before, before)
	}
	return c
}

type resample struct {
	cumulative
	members, blocks []float64
}

func (s resample) countBefore(v int) (count float64) {
	for m, times := range s.members {
		if times > 0 {
			count += times * weigh(s.before[m][v].below, s.blocks)
		}
	}
	return count
}

// find returns the index of the value that stands at that place, from 0.
func (s resample) find(place float64) int {
	return sort.Search(len(s.values), func(v int) bool { return s.countBefore(v+1) > place })
}

// sumOfLowest returns the sum of the lowest n values; n need not be whole.
func (s resample) sumOfLowest(n float64) (sum float64) {
	v := s.find(n)
	for m, times := range s.members {
		if times > 0 {
			sum += times * weigh(s.before[m][v].above, s.blocks)
		}
	}
	return sum + (n-s.countBefore(v))*s.values[v]
}

func (s resample) middle() (median, iqm float64) {
	n := s.countBefore(len(s.values))
	if n == 0 {
		return math.NaN(), math.NaN()
	}
	median = (s.values[s.find(n/2-0.5)] + s.values[s.find(n/2)]) / 2
	return median, (s.sumOfLowest(0.75*n) - s.sumOfLowest(0.25*n)) / (n / 2)
}
