package tiles

import (
	"context"

	"github.com/parlab/parlab/env"
)

// solve is IDA* on Manhattan distance.
func solve(_ context.Context, s env.State, _ env.Search) (env.Solution, error) {
	b := *s.(*Board)
	if !b.solvable() {
		return env.Solution{Status: env.Unsolvable}, nil
	}
	var found env.Solution
	var descend func(left int, last env.Action) bool
	descend = func(left int, last env.Action) bool {
		found.Effort++
		if h := b.manhattan(); h == 0 || h > left || found.Effort > 1e7 {
			return h == 0
		}
		for slide := Up; slide <= Right; slide++ {
			if slide != opposite(last) && b.Apply(slide) > 0 {
				found.Route = append(found.Route, slide)
				if descend(left-1, slide) {
					return true
				}
				found.Route = found.Route[:len(found.Route)-1]
				b.Apply(opposite(slide))
			}
		}
		return false
	}
	for found.LowerBound = b.manhattan(); !descend(found.LowerBound, env.NoMove); found.LowerBound += 2 {
		if found.Effort > 1e7 {
			found.Status = env.Unknown
			return found, nil
		}
	}
	found.Status = env.Optimal
	return found, nil
}
