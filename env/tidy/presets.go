package tidy

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/parlab/parlab/env"
)

// A family is a preset, less its capacity. Every room has two empty shelves.
type family struct {
	name, about string
	// The rooms have from fewest to most kinds. If those differ, it is a ladder.
	fewest, most int
	advertised   env.Band // at the usual capacity
}

const spareShelves = 2

func presets() []*env.Preset {
	families := []family{
		{"tidy-daily", "the daily room: 7 kinds on 9 shelves", 7, 7, env.Band{Low: 20, High: 26}},
		{"tidy-endless", "a ladder: 5 kinds, and one more every two levels, up to 9", 5, 9, env.Band{}},
	}
	for kinds := 5; kinds <= 12; kinds++ {
		about := fmt.Sprintf("%d kinds on %d shelves", kinds, kinds+spareShelves)
		families = append(families, family{fmt.Sprint("tidy-", kinds), about, kinds, kinds, env.Band{}})
	}
	var list []*env.Preset
	for _, f := range families {
		list = append(list, f.preset(usualCapacity))
	}
	return list
}

func (f family) preset(capacity int) *env.Preset {
	p := &env.Preset{
		Name: f.name, About: f.about, Goal: goal(f.most, spareShelves, capacity),
		Deal: func(ctx context.Context, rng *rand.Rand, order env.Order) (env.State, env.Solution, error) {
			kinds := f.fewest + min(max(order.Level-1, 0)/2, f.most-f.fewest)
			return deal(ctx, goal(kinds, spareShelves, capacity), rng)
		},
		WithCapacity: f.resize,
		Configure:    func(rules env.Settings) (*env.Preset, error) { return f.resize(rules[capacityOption].(int)) },
	}
	if f.most > f.fewest {
		p.Levels = 2 * (f.most - f.fewest + 1)
	}
	if capacity == usualCapacity {
		p.Advertised = f.advertised
	}
	return p
}

func (f family) resize(capacity int) (*env.Preset, error) {
	if err := checkCapacity(capacity); err != nil {
		return nil, err
	}
	return f.preset(capacity), nil
}

// deal shuffles r until it is solvable and has no finished shelf.
func deal(ctx context.Context, r *Room, rng *rand.Rand) (env.State, env.Solution, error) {
	for {
		r.shuffle(rng)
		if r.finished != 0 {
			continue
		}
		if solution, err := solve(ctx, r, env.Search{}); err != nil || solution.HasRoute() {
			return r, solution, err
		}
	}
}
