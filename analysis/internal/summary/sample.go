package summary

import (
	"context"
	"math"
	"slices"

	"github.com/parlab/parlab/internal/seed"
	"github.com/parlab/parlab/internal/stats"
)

// A correlation rests on at least fewestRanked puzzles, and on a random sample
// of about mostSampled if there are more.
const fewestRanked, mostSampled = 10, 5000

// A sample keeps single puzzles' numbers, which ranks need.
type sample struct {
	columns  []string
	measures [][]float64 // by column, then puzzle
	results  [][]float64 // by group and correlated metric, then puzzle
}

func (s *sample) add(t *tally, columns []float64) {
	if seed.Mix(^uint64(t.whole.puzzles))%uint64(t.Puzzles) >= mostSampled {
		return
	}
	if s.measures == nil {
		s.measures, s.results = make([][]float64, len(columns)), make([][]float64, len(t.scores)*len(correlated))
	}
	for i, value := range columns {
		s.measures[i] = append(s.measures[i], value)
	}
	for i := range s.results {
		s.results[i] = append(s.results[i], pool(t.scores[i/len(correlated)], correlated[i%len(correlated)]).ratio())
	}
}

func (s *sample) conclude(ctx context.Context, c *Cohort) {
	for i, values := range s.measures {
		name := s.columns[i]
		redundant := (name == Par || name == LowerBound) && name != c.Yardstick() || name == Length && c.Proved()
		if redundant || !varies(values) {
			continue
		}
		c.Measures = append(c.Measures, name)
		for j, results := range s.results {
			e, m := c.Groups[j/len(correlated)], correlated[j%len(correlated)]
			if c.skips(m) || !varies(results) || ctx.Err() != nil {
				continue
			}
			if rho, n := stats.Spearman(values, results); n >= fewestRanked && !math.IsNaN(rho.Value) {
				c.add(Result{
					Key:      Key{Agent: e, Metric: m.Name, Statistic: Spearman, Measure: name},
					Estimate: rho, Interval: fisher, Puzzles: n, LeftOut: len(values) - n, Unsolved: c.Mean(e, SolveRate).Unsolved,
				})
			}
		}
	}
}

func varies(values []float64) bool {
	first := slices.IndexFunc(values, func(v float64) bool { return !math.IsNaN(v) })
	return first >= 0 && slices.ContainsFunc(values, func(v float64) bool { return v < values[first] || v > values[first] })
}
