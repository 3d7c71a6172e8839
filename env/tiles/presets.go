package tiles

import (
	"context"
	"math/rand/v2"

	"github.com/parlab/parlab/env"
)

func presets() []*env.Preset {
	return []*env.Preset{{
		Name: "tiles-easy", Goal: &goals[4], Advertised: env.Band{Low: 20, High: 26},
		Deal: func(ctx context.Context, rng *rand.Rand, _ env.Order) (env.State, env.Solution, error) {
			b, par, last := goals[4], 20+rng.IntN(7), env.NoMove
			for {
				last = b.wander(last, rng)
				if found, err := solve(ctx, &b, env.Search{}); err != nil || found.LowerBound == par {
					return &b, found, err
				}
			}
		},
	}}
}
