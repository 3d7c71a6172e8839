// Package stats gives estimates with 95% intervals. Resampling is seeded, so the
// same data always give the same numbers.
package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// tail is the probability left out at each end of an interval.
const tail = 0.025

var z = distuv.UnitNormal.Quantile(1 - tail)

// An Estimate is a value with its interval. What is not known is NaN.
type Estimate struct{ Value, Low, High float64 }

// Bare returns an estimate with no interval.
func Bare(value float64) Estimate { return Estimate{value, math.NaN(), math.NaN()} }

// Excludes reports whether there is an interval, and v lies outside it.
func (e Estimate) Excludes(v float64) bool { return v < e.Low || v > e.High }

// Normal returns the estimate of a value whose error is normal, with that variance.
func Normal(value, variance float64) Estimate {
	reach := z * math.Sqrt(variance)
	return Estimate{value, value - reach, value + reach}
}

// Variance returns that of a normal error which would give an interval as wide.
func (e Estimate) Variance() float64 { return Square((e.High - e.Low) / (2 * z)) }

// Square returns x times x.
func Square(x float64) float64 { return x * x }

// Trials returns how many independent trials would give a share an interval as wide.
func (e Estimate) Trials() float64 {
	middle := (e.Low + e.High) / 2
	return max(middle*(1-middle)/e.Variance()-z*z, 0)
}

// Wilson returns the rate of successes in independent trials, with Wilson's score interval.
func Wilson(successes, trials float64) Estimate {
	rate := successes / trials
	centre := (successes + z*z/2) / (trials + z*z)
	reach := z * math.Sqrt(successes*(1-rate)+z*z/4) / (trials + z*z)
	// Rounding must not push the rate itself out, at 0 or at 1.
	return Estimate{rate, min(max(centre-reach, 0), rate), max(min(centre+reach, 1), rate)}
}

// Student returns the mean of n independent values with that sum and sum of
// squares, and its t interval.
func Student(sum, squares, n float64) Estimate {
	mean := sum / n
	if n < 2 {
		return Bare(mean)
	}
	deviation := math.Sqrt(max(squares-sum*mean, 0) / (n - 1))
	reach := student(n-1) * stat.StdErr(deviation, n)
	return Estimate{mean, mean - reach, mean + reach}
}

// student is z for a variance that was estimated with so many degrees of freedom.
func student(freedom float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(1 - tail)
}

// Stretched returns e with an interval that reaches that many times as far to each side.
func (e Estimate) Stretched(times float64) Estimate {
	return Estimate{e.Value, e.Value - times*(e.Value-e.Low), e.Value + times*(e.High-e.Value)}
}

// Within returns e with its interval cut to the values that are possible.
func (e Estimate) Within(least, most float64) Estimate {
	return Estimate{e.Value, max(e.Low, least), min(e.High, most)}
}

// Less returns the difference from an independent estimate. The reaches of the two
// intervals add as errors do, which keeps their skew (Zou and Donner's method).
func (e Estimate) Less(other Estimate) Estimate {
	d := e.Value - other.Value
	return Estimate{d, d - math.Hypot(e.Value-e.Low, other.High-other.Value), d + math.Hypot(e.High-e.Value, other.Value-other.Low)}
}

// Spearman returns the rank correlation of the pairs in which neither is NaN,
// and their number. It is NaN if either side is constant. The interval is on
// Fisher's scale, with Bonett and Wright's variance (1 + ρ²/2) / (n − 3).
func Spearman(xs, ys []float64) (rho Estimate, pairs int) {
	var x, y []float64
	for i := range xs {
		if !math.IsNaN(xs[i]) && !math.IsNaN(ys[i]) {
			x, y = append(x, xs[i]), append(y, ys[i])
		}
	}
	if len(x) < 4 {
		return Bare(math.NaN()), len(x)
	}
	r := min(max(stat.Correlation(ranks(x), ranks(y), nil), -1), 1)
	if math.Abs(r) > 1-1e-12 {
		return Bare(r), len(x) // Fisher's scale would claim certainty, from however few
	}
	reach := z * math.Sqrt((1+r*r/2)/float64(len(x)-3))
	return Estimate{r, math.Tanh(math.Atanh(r) - reach), math.Tanh(math.Atanh(r) + reach)}, len(x)
}

// SpearmanGain returns how much better ours orders the truth than theirs does, over the
// items that have all three. Its interval comes from resampling those.
func SpearmanGain(truth, ours, theirs []float64) Estimate {
	var items []int
	for i := range truth {
		if !math.IsNaN(truth[i] + ours[i] + theirs[i]) {
			items = append(items, i)
		}
	}
	var gains Replicates
	for _, counts := range draw("items", len(items)) {
		var x, a, b []float64
		for k, i := range items {
			for range int(counts[k]) {
				x, a, b = append(x, truth[i]), append(a, ours[i]), append(b, theirs[i])
			}
		}
		first, _ := Spearman(x, a)
		second, _ := Spearman(x, b)
		gains = append(gains, first.Value-second.Value)
	}
	return gains.Estimate()
}

// ranks gives tied values the mean of their places.
func ranks(values []float64) []float64 {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
	ranked := make([]float64, len(values))
	for first, end := 0, 0; first < len(order); first = end {
		for end < len(order) && values[order[end]] == values[order[first]] {
			end++
		}
		for _, i := range order[first:end] {
			ranked[i] = float64(first+end+1) / 2
		}
	}
	return ranked
}
