package summary

import (
	"context"
	"slices"

	"github.com/parlab/parlab/internal/stats"
)

// mostAllPairs is the most entrants among whom every pair is compared. With
// more, each meets the baseline and its neighbours.
const mostAllPairs = 16

// A duel gathers the differences between two entrants, puzzle by puzzle. Each
// member of one meets each member of the other, wherever both have a value.
type duel struct {
	agent, versus int
	differences   []difference // by paired metric
}

type difference struct {
	pairs             [][]*stats.Sums
	puzzles, episodes int
}

// newDuels also chooses the cohort's baseline.
func (t *tally) newDuels() (duels []*duel) {
	if len(t.Entrants) == 0 {
		return nil
	}
	baseline := max(slices.IndexFunc(t.Entrants, func(e *Entrant) bool { return !e.Is("random") }), 0)
	t.Baseline = t.Entrants[baseline]
	for versus := range t.Entrants {
		for agent := versus + 1; agent < len(t.Entrants); agent++ {
			if len(t.Entrants) > mostAllPairs && agent != baseline && versus != baseline && agent != versus+1 {
				continue
			}
			d := &duel{agent, versus, make([]difference, len(paired))}
			for i := range d.differences {
				for range t.scores[agent] {
					d.differences[i].pairs = append(d.differences[i].pairs, fresh[stats.Sums](len(t.scores[versus])))
				}
			}
			duels = append(duels, d)
		}
	}
	return duels
}

func (d *duel) add(block int, scores [][]score) {
	ours, theirs := scores[d.agent], scores[d.versus]
	for i, m := range paired {
		a, b := pool(ours, m).episodes, pool(theirs, m).episodes
		if a == 0 || b == 0 {
			continue
		}
		diff := &d.differences[i]
		diff.puzzles++
		diff.episodes += a + b
		for x, our := range ours {
			for y, their := range theirs {
				if our[m.index].episodes > 0 && their[m.index].episodes > 0 {
					diff.pairs[x][y].Add(block, our[m.index].ratio()-their[m.index].ratio(), 1)
				}
			}
		}
	}
}

func (d *duel) conclude(ctx context.Context, t *tally, boot stats.Bootstrap) {
	agent, versus := t.Entrants[d.agent], t.Entrants[d.versus]
	unsolved := t.Mean(agent, SolveRate).Unsolved + t.Mean(versus, SolveRate).Unsolved
	for i, m := range paired {
		if diff := d.differences[i]; ctx.Err() == nil && (diff.puzzles > 0 || m == Moves) {
			counts := Result{Puzzles: diff.puzzles, LeftOut: t.Puzzles - diff.puzzles, Episodes: diff.episodes, Unsolved: unsolved}
			t.add(counts.resampled(Key{Agent: agent, Versus: versus, Metric: m.Name, Statistic: Difference}, boot.Crossed(diff.pairs)))
		}
	}
}
