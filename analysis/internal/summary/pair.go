package summary

import (
	"context"
	"math"
	"slices"

	"github.com/parlab/parlab/internal/stats"
)

// mostAllPairs is the most groups among whom every pair is compared. With
// more, each meets the baseline and its neighbours.
const mostAllPairs = 16

// A pair gathers the differences between two groups, puzzle by puzzle. Each
// member of one meets each member of the other, wherever both have a value.
type pair struct {
	agent, versus int
	differences   []difference // by paired metric
}

type difference struct {
	ours, theirs      []*stats.Sums // by member, over all its meetings
	pooled            stats.Paired
	puzzles, episodes int
}

// newPairs also chooses the cohort's baseline.
func (t *tally) newPairs() (pairs []*pair) {
	if len(t.Groups) == 0 {
		return nil
	}
	baseline := max(slices.IndexFunc(t.Groups, func(g *Group) bool { return !g.Is("random") }), 0)
	t.Baseline = t.Groups[baseline]
	for versus := range t.Groups {
		for agent := versus + 1; agent < len(t.Groups); agent++ {
			if len(t.Groups) > mostAllPairs && agent != baseline && versus != baseline && agent != versus+1 {
				continue
			}
			d := &pair{agent, versus, make([]difference, len(paired))}
			for i := range d.differences {
				d.differences[i] = difference{ours: fresh[stats.Sums](len(t.scores[agent])), theirs: fresh[stats.Sums](len(t.scores[versus]))}
			}
			pairs = append(pairs, d)
		}
	}
	return pairs
}

func (d *pair) add(block int, scores [][]score) {
	ours, theirs := scores[d.agent], scores[d.versus]
	for i, m := range paired {
		a, b := pool(ours, m), pool(theirs, m)
		if a.episodes == 0 || b.episodes == 0 {
			continue
		}
		diff := &d.differences[i]
		diff.puzzles++
		diff.episodes += a.episodes + b.episodes
		diff.pooled.Add(a.moments(), b.moments())
		meet(diff.ours, block, ours, theirs, m, 1)
		meet(diff.theirs, block, theirs, ours, m, -1)
	}
}

// meet adds to each member's sums its differences from all of the others, times the sign.
func meet(sums []*stats.Sums, block int, members, others []score, m *Metric, sign float64) {
	var sum, n float64
	for _, other := range others {
		if t := other[m.index]; t.episodes > 0 {
			sum, n = sum+t.ratio(), n+1
		}
	}
	for i, member := range members {
		if t := member[m.index]; t.episodes > 0 {
			sums[i].Add(block, sign*(n*t.ratio()-sum), n)
		}
	}
}

func (d *pair) conclude(ctx context.Context, t *tally, boot stats.Bootstrap) {
	agent, versus := t.Groups[d.agent], t.Groups[d.versus]
	unsolved := t.Mean(agent, SolveRate).Unsolved + t.Mean(versus, SolveRate).Unsolved
	for i, m := range paired {
		if diff := d.differences[i]; ctx.Err() == nil && (diff.puzzles > 0 || m == Moves) {
			counts := Result{Puzzles: diff.puzzles, LeftOut: t.Puzzles - diff.puzzles, Episodes: diff.episodes, Unsolved: unsolved}
			stretch := max(boot.Stretch(diff.puzzles, diff.ours...), boot.Stretch(diff.puzzles, diff.theirs...))
			r := counts.resampled(Key{Agent: agent, Versus: versus, Metric: m.Name, Statistic: Difference}, boot.Crossed(diff.ours, diff.theirs), stretch)
			r.Estimate = bounded(r.Widen(diff.pooled.Estimate()), m)
			t.add(r)
		}
	}
}

// bounded keeps an interval to the differences that the metric can have. One with no ends is none.
func bounded(e stats.Estimate, m *Metric) stats.Estimate {
	switch {
	case m.Rate:
		return e.Within(-1, 1)
	case math.IsInf(e.High, 1):
		return stats.Bare(e.Value)
	}
	return e
}
