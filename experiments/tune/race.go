package tune

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/parlab/parlab/internal/humanize"
	"github.com/parlab/parlab/internal/progress"
)

// choose fills the slots by successive halving. Every candidate plays a few
// episodes; then, rung by rung, those that the best few assignments use play
// more. All slots share one field, so a candidate that proves too hard for one
// level is not lost to the next.
func (t *tuner) choose(ctx context.Context) error {
	for rung := range t.budget.rungs {
		entrants := t.field
		if rung > 0 {
			entrants = t.qualifiers(ctx, rung)
		}
		label := fmt.Sprintf("racing %s, round %d of %d", humanize.Count(len(entrants), "candidate"), rung+1, len(t.budget.rungs))
		bar := progress.Start(ctx, label, int64(len(entrants)))
		err := t.lift(ctx, entrants, rung, bar)
		bar.Done()
		if err != nil {
			return err
		}
		if err := t.search(ctx, rung); err != nil {
			return err
		}
	}
	picks := assign(ctx, t.slots, t.onRung(len(t.budget.rungs)-1))
	if err := ctx.Err(); err != nil {
		return err
	}
	t.seat(picks)
	return nil
}

// seat puts each slot's pick in its row. Picks that the episodes cannot tell
// apart, such as those that are always solved, trade slots so that the shorter
// route gets the easier target.
func (t *tuner) seat(picks []*candidate) {
	type likeness struct {
		place float64
		size  int
	}
	alike := map[likeness][]*candidate{}
	for _, i := range ranking(picks, func(c *candidate) float64 { return float64(len(c.Route)) }) {
		key := likeness{picks[i].place, picks[i].size}
		alike[key] = append(alike[key], picks[i])
	}
	for _, i := range ranking(t.slots, func(s slot) float64 { return t.metric.hardness(s.place) }) {
		key := likeness{picks[i].place, picks[i].size}
		t.rows[t.slots[i].row], alike[key] = alike[key][0], alike[key][1:]
	}
}

// qualifiers returns the candidates that go up to the rung. The designer's own
// levels also race among themselves, so that a crowd of lucky new ones cannot
// put them out.
func (t *tuner) qualifiers(ctx context.Context, rung int) []*candidate {
	const fewestSlots = 5 // fewer would leave the race too narrow
	field, depth := t.onRung(rung-1), t.budget.rungs[rung].depth
	depth *= max(fewestSlots/max(len(t.slots), 1), 1)
	all := shortlist(ctx, t.slots, field, depth)
	own := shortlist(ctx, t.slots, only(field, func(c *candidate) bool { return c.own != nil }), depth)
	return slices.Concat(all, without(own, all))
}

// onRung returns the candidates that have climbed at least so far.
func (t *tuner) onRung(rung int) []*candidate {
	return only(t.field, func(c *candidate) bool { return c.rungs > rung })
}

// lift has the candidates play up to the rung's episodes, and places them anew.
func (t *tuner) lift(ctx context.Context, entrants []*candidate, rung int, bar progress.Bar) error {
	var trials []trial
	for _, c := range entrants {
		if t.metric.of != nil {
			trials = append(trials, trial{c.Puzzle, &c.tally, t.budget.rungs[rung].episodes})
		}
	}
	if err := t.play(ctx, t.agent.Plan, choosing, bar, trials); err != nil {
		return err
	}
	for _, c := range entrants {
		c.rungs = max(c.rungs, rung+1)
		c.place = t.tolerance.place(t.toReal(c.tally.estimate(t.metric, c.Puzzle).Value))
		if math.IsNaN(c.place) {
			c.place = beyond
		}
	}
	return nil
}

// beyond is a place past every target. A puzzle that is never solved has it for excess.
const beyond = 1e4

// A heat is a race of its own, for one place.
type heat struct {
	place    float64
	entrants []*candidate
}

func (h heat) miss(c *candidate) float64 { return math.Abs(c.place - h.place) }

// runHeats races each heat up to the top rung, keeping the nearest third at
// each. The winner ends as its first entrant.
func (t *tuner) runHeats(ctx context.Context, heats []heat, top int) error {
	for rung := range top + 1 {
		var entrants []*candidate
		for _, h := range heats {
			entrants = append(entrants, h.entrants...)
		}
		if err := t.lift(ctx, entrants, rung, progress.Bar{}); err != nil {
			return err
		}
		for i, h := range heats {
			heats[i].entrants = h.nearest((len(h.entrants) + 2) / 3)
		}
	}
	return nil
}

func (h heat) nearest(n int) []*candidate {
	var nearest []*candidate
	for _, i := range ranking(h.entrants, h.miss)[:min(n, len(h.entrants))] {
		nearest = append(nearest, h.entrants[i])
	}
	return nearest
}
