package tiles

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/env/tiles/internal/ida"
	"github.com/parlab/parlab/internal/usererr"
)

type dealer = func(ctx context.Context, rng *rand.Rand, order env.Order) (env.State, env.Solution, error)

const (
	// hardPar is the least par of tiles-hard.
	hardPar = 72
	// hardNodes is spent on its route, once that is settled.
	hardNodes = 60_000
	// largestProved is the largest side on which a uniform shuffle's par is proved.
	largestProved = 4
	// shuffleNodes is spent on the route and bound of a larger one.
	shuffleNodes = 1_000_000
	// walkNodes is spent on one walk before its par is given up as out of reach.
	walkNodes = 300_000_000
)

// mostPar bounds par by side. It is exact for 3×3 and 4×4. For 5×5 the published
// bound is 205; the rest are only far beyond what can be proved.
var mostPar = [maxSide + 1]int{3: 31, 4: 80, 5: 205, 6: 205, 7: 205, 8: 205}

// dealUniform shuffles, or walks if the order asks for a par.
func dealUniform(side int) dealer {
	return func(ctx context.Context, rng *rand.Rand, order env.Order) (env.State, env.Solution, error) {
		if order.Par != (env.Band{}) {
			return dealByWalk(side, order.Par)(ctx, rng, order)
		}
		search := env.Search{Tables: order.Tables}
		if side > largestProved {
			search.Bounded, search.Nodes = true, shuffleNodes
		}
		b := shuffled(side, rng)
		for b.Solved() {
			b = shuffled(side, rng)
		}
		found, err := solve(ctx, b, search)
		return b, found, err
	}
}

// dealHard settles for every shuffle whether its par reaches hardPar, so that
// those it keeps are a uniform sample.
func dealHard(ctx context.Context, rng *rand.Rand, order env.Order) (env.State, env.Solution, error) {
	if order.Par != (env.Band{}) {
		return nil, env.Solution{}, usererr.Errorf("the par of tiles-hard is bounded, not proved; for a 5×5 board of a given par, use tiles-medium")
	}
	for {
		b := shuffled(5, rng)
		sv, err := newSolver(ctx, b, env.Search{Tables: order.Tables})
		if err != nil {
			return nil, env.Solution{}, err
		}
		for sv.lower < hardPar && sv.route == nil && ctx.Err() == nil {
			sv.raiseBound(ctx)
		}
		if sv.route != nil {
			continue // proved easier
		}
		settling := sv.proofNodes
		sv.search.Bounded, sv.search.Nodes, sv.proofNodes = true, hardNodes, 0
		sv.run(ctx)
		sv.proofNodes += settling
		sv.search.Nodes = 0
		for len(sv.route) > 2*sv.lower && ctx.Err() == nil {
			sv.raiseBound(ctx)
			sv.shorten(ctx, min(2*sv.width, maxWidth))
		}
		return b, sv.solution(), ctx.Err()
	}
}

// dealByWalk draws a par from the order's band, or else from this one.
func dealByWalk(side int, usual env.Band) dealer {
	return func(ctx context.Context, rng *rand.Rand, order env.Order) (env.State, env.Solution, error) {
		band := usual
		if order.Par != (env.Band{}) {
			band = env.Band{Low: max(order.Par.Low, 1), High: min(order.Par.High, mostPar[side])}
		}
		if band.Low > band.High {
			return nil, env.Solution{}, usererr.Errorf("no %d×%d board can be dealt with a par of %s; ask for at most %d",
				side, side, order.Par, mostPar[side])
		}
		b := goals[side]
		tables, err := openTables(ctx, &b, order.Tables)
		if err != nil {
			return nil, env.Solution{}, err
		}
		found, err := b.walkToPar(ctx, tables.Place(b.tiles()), band.Draw(rng), rng)
		return &b, found, err
	}
}

// walkToPar walks at random from the goal until the board's par first equals par.
//
// Invariant: back, read backwards, solves the board. Only when it has grown to
// par slides can par have been reached, and then the question is whether a
// shorter route exists. If one does, it replaces back; if not, back is shortest.
func (b *Board) walkToPar(ctx context.Context, position ida.Position, par int, rng *rand.Rand) (env.Solution, error) {
	back, effort := make([]env.Action, 0, par), int64(0)
	for last := env.NoMove; len(back) < par; {
		last = b.randomSlide(last, rng)
		position.Slide(uint8(last))
		back = append(back, opposite(last))
		if len(back) < par {
			continue
		}
		for bound := position.Estimate(); bound < len(back); bound += 2 {
			result := position.Search(ctx, bound, walkNodes-effort, 1)
			effort += result.Nodes + 1
			if err := ctx.Err(); err != nil {
				return env.Solution{}, err
			}
			if result.Stopped {
				return env.Solution{}, usererr.Errorf("no %d×%d board of par %d was found and proved within %d nodes; ask for a lower par",
					b.side, b.side, par, walkNodes)
			}
			if result.Found {
				back = append(back[:0], asActions(result.Route)...)
				slices.Reverse(back)
			}
		}
	}
	slices.Reverse(back)
	return env.Solution{Status: env.Optimal, Route: back, LowerBound: par, Effort: effort}, nil
}
