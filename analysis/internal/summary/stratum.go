package summary

import (
	"context"
	"math"
	"slices"

	"github.com/parlab/parlab/internal/stats"
)

// A stratum gathers the means over one slice of a cohort.
type stratum struct {
	slice   Slice
	puzzles int
	// fixed tells that its puzzles are no sample, but all that is asked about: a level of a file.
	fixed   bool
	metrics []*Metric
	means   [][]average // by group and metric
	columns []column
}

// An average gathers one group's mean of one metric.
type average struct {
	total
	members       []*stats.Sums
	puzzles       int // those with a value
	memberPuzzles []int
}

// A column gathers the mean of one of the puzzles' own numbers.
type column struct {
	name string
	sums stats.Sums
}

// newStratum needs SolveRate to be the first of the metrics.
func (t *tally) newStratum(slice Slice, metrics []*Metric, columns []string) *stratum {
	s := &stratum{slice: slice, metrics: metrics, fixed: slice.By == Level && t.Set.File != ""}
	for _, members := range t.scores {
		means := make([]average, len(metrics))
		for i := range means {
			means[i].members, means[i].memberPuzzles = fresh[stats.Sums](len(members)), make([]int, len(members))
		}
		s.means = append(s.means, means)
	}
	for _, name := range columns {
		s.columns = append(s.columns, column{name: name})
	}
	return s
}

// block returns the block of the puzzle that is to be added next.
func (s *stratum) block() int { return stats.Block(s.puzzles) }

func (s *stratum) add(scores [][]score, columns []float64) {
	block := s.block()
	for e, members := range scores {
		for i, m := range s.metrics {
			mean := &s.means[e][i]
			before := mean.episodes
			for member, score := range members {
				if t := score[m.index]; t.episodes > 0 {
					mean.add(t)
					mean.members[member].Add(block, t.above, t.below)
					mean.memberPuzzles[member]++
				}
			}
			if mean.episodes > before {
				mean.puzzles++
			}
		}
	}
	for i := range s.columns {
		if !math.IsNaN(columns[i]) {
			s.columns[i].sums.Add(block, columns[i], 1)
		}
	}
	s.puzzles++
}

func (s *stratum) conclude(ctx context.Context, c *Cohort, before rises) {
	if s.puzzles == 0 || ctx.Err() != nil {
		return
	}
	boot := stats.NewBootstrap(s.puzzles)
	s.concludeColumns(c, boot)
	for e := 0; e < len(c.Groups) && ctx.Err() == nil; e++ {
		s.concludeGroup(c, e, boot, before)
	}
}

func (s *stratum) concludeColumns(c *Cohort, boot stats.Bootstrap) {
	for i := range s.columns {
		column := &s.columns[i]
		sum, n := column.sums.Total()
		r := Result{Key: Key{Slice: s.slice, Metric: column.name, Statistic: Mean}, Puzzles: int(n), LeftOut: s.puzzles - int(n)}
		if r.Estimate = stats.Bare(sum / n); n > 1 && !s.fixed {
			r = r.resampled(r.Key, boot.Mean(&column.sums), boot.Stretch(r.Puzzles))
		}
		if n > 0 {
			c.add(r)
		}
	}
}

// concludeGroup adds the group's means, and their rises if before is not nil.
func (s *stratum) concludeGroup(c *Cohort, e int, boot stats.Bootstrap, before rises) {
	solved := s.means[e][0]
	for i, m := range s.metrics {
		mean := s.means[e][i]
		// Where only the unsolved leave no value, an empty row shows that all were.
		shown := mean.episodes > 0 || solved.episodes > 0 && (m == c.Gap() || m == c.Detour() || m == Moves)
		if !shown || c.skips(m) || m == Effort && !c.Groups[e].reportsEffort(mean.above) {
			continue
		}
		r := Result{
			Key:     Key{Agent: c.Groups[e], Slice: s.slice, Metric: m.Name, Statistic: Mean},
			Puzzles: mean.puzzles, LeftOut: s.puzzles - mean.puzzles,
			Episodes: mean.episodes, Unsolved: solved.episodes - int(solved.above),
		}
		r = s.estimate(r, mean, m, boot)
		c.add(r)
		if before != nil {
			before.follow(c, r)
		}
		if s.slice == (Slice{}) && len(mean.members) > 1 && slices.Contains(byMember, m) {
			mean.concludeMembers(c, r.Key)
		}
	}
}

// concludeMembers adds the means of a group's members, given the key of its own.
func (a average) concludeMembers(c *Cohort, key Key) {
	key.Statistic = MemberMean
	for i, member := range key.Agent.In(c.Set.Name) {
		if above, below := a.members[i].Total(); below > 0 {
			key.Member = member.Name
			c.add(Result{Key: key, Estimate: stats.Bare(above / below), Episodes: int(below), Puzzles: a.memberPuzzles[i], LeftOut: c.Puzzles - a.memberPuzzles[i]})
		}
	}
}
