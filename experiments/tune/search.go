package tune

import (
	"context"
	"fmt"
	"slices"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/humanize"
	"github.com/parlab/parlab/internal/job"
	"github.com/parlab/parlab/internal/progress"
	"github.com/parlab/parlab/internal/seed"
)

const (
	// A gap is given up after patience generations in a row that each gain under leastGain.
	patience, leastGain = 4, 0.1
	// A child is its parent after up to this many of the game's changes.
	mostChanges = 3
	// childNodes is the budget for proving a child's par. Without a proof it is dropped.
	childNodes = 300_000
)

// A gap is a slot that no candidate fits, and the new puzzle that comes nearest.
type gap struct {
	slot   slot
	parent *candidate
}

// search closes gaps by climbing: it changes the nearest puzzle in several
// ways, and races the children. A better child replaces its parent, so that a
// pack never holds two near copies. The designer's own levels are never changed.
func (t *tuner) search(ctx context.Context, rung int) error {
	if t.game.Mutate == nil || t.game.Solve == nil {
		return nil
	}
	stalled := make([]int, len(t.rows))
	for generation := range t.budget.rungs[rung].generations {
		gaps := slices.DeleteFunc(t.gaps(ctx, rung), func(g gap) bool { return stalled[g.slot.row] >= patience })
		if len(gaps) == 0 {
			break
		}
		if generation == 0 {
			progress.Notef(ctx, "changing puzzles to close %s", humanize.Count(len(gaps), "gap"))
		}
		heats, err := t.breed(ctx, gaps, t.seed.Name("search").Index(rung).Index(generation))
		if err != nil {
			return err
		}
		if err := t.runHeats(ctx, heats, rung); err != nil {
			return err
		}
		for i, g := range gaps {
			stalled[g.slot.row]++
			if succeed(g.parent, heats[i]) >= leastGain {
				stalled[g.slot.row] = 0
			}
		}
	}
	return nil
}

// succeed lets the heat's winner replace its parent unless it is worse, and
// returns the gain. Ties go to the child, which lets a search cross level ground.
func succeed(parent *candidate, h heat) (gain float64) {
	if len(h.entrants) == 0 {
		return 0
	}
	gain = h.miss(parent) - h.miss(h.entrants[0])
	if gain >= 0 {
		*parent = *h.entrants[0]
	}
	return gain
}

func (t *tuner) gaps(ctx context.Context, rung int) []gap {
	changeable := func(c *candidate) bool { return c.own == nil && c.Status == env.Optimal }
	field, widest := t.onRung(rung), t.budget.rungs[rung].gap
	picks := assign(ctx, t.slots, field)
	spare := only(without(field, picks), changeable)
	var gaps []gap
	for i, pick := range picks {
		h := heat{place: t.slots[i].place}
		switch {
		case changeable(pick) && h.miss(pick) > widest:
			gaps = append(gaps, gap{t.slots[i], pick})
		case !changeable(pick) && cost(t.slots[i], pick) > widest*widest:
			h.entrants = only(spare, func(c *candidate) bool { return c.size == pick.size })
			if standIn := h.nearest(1); len(standIn) > 0 {
				gaps, spare = append(gaps, gap{t.slots[i], standIn[0]}), without(spare, standIn)
			}
		}
	}
	return gaps
}

// breed returns a heat of children for each gap.
func (t *tuner) breed(ctx context.Context, gaps []gap, stream seed.Seed) ([]heat, error) {
	brood := t.budget.brood
	children := make([]env.Puzzle, len(gaps)*brood)
	err := job.Each(ctx, t.workers, len(children), func(ctx context.Context, _, i int) (err error) {
		children[i], err = t.change(ctx, gaps[i/brood].parent.Puzzle, stream.Index(i))
		return err
	})
	heats := make([]heat, len(gaps))
	for i, child := range children {
		h := &heats[i/brood]
		h.place = gaps[i/brood].slot.place
		if child.Status == env.Optimal && t.refusal(child) == "" {
			h.entrants = append(h.entrants, t.admit(child, originChanged))
		}
	}
	return heats, err
}

// change returns a changed copy of the parent with what a new search proves
// about it, or the zero puzzle if its size changed too.
func (t *tuner) change(ctx context.Context, parent env.Puzzle, stream seed.Seed) (env.Puzzle, error) {
	rng, changed := stream.Rand(), parent.Start.Clone()
	for range 1 + rng.IntN(mostChanges) {
		t.game.Mutate(changed, rng)
	}
	if t.game.Size != nil && t.game.Size(changed) != t.game.Size(parent.Start) {
		return env.Puzzle{}, nil
	}
	// What is measured must be what a reader of the pack will get.
	start, err := t.game.Parse(changed.String())
	if err != nil {
		return env.Puzzle{}, fmt.Errorf("the game %s cannot read its own changed puzzle: %s", t.game.Name, err.Error())
	}
	solution, err := t.game.Solve(ctx, start, env.Search{Nodes: childNodes})
	return env.Puzzle{Game: t.game, Start: start, Solution: solution, Stars: parent.Stars}, err
}
