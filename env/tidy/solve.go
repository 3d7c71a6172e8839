package tidy

import (
	"context"

	"github.com/parlab/parlab/env"
)

// solve deepens on the score, and remembers the rooms that it has left.
func solve(_ context.Context, s env.State, _ env.Search) (env.Solution, error) {
	start := s.(*Room)
	found := env.Solution{Status: env.Optimal, Route: []env.Action{}}
	var seen map[uint64]int
	var cut map[uint64]bool
	var descend func(r *Room, left int) bool
	descend = func(r *Room, left int) bool {
		found.Effort++
		key := r.Key()
		if r.Solved() || seen[key] > left {
			return r.Solved()
		}
		if r.score() > left {
			cut[key] = true
			return false
		}
		seen[key] = left + 1
		for _, move := range r.Moves(make([]env.Action, 0, 32)) {
			next := *r
			next.Apply(move)
			if found.Route = append(found.Route, move); descend(&next, left-1) {
				return true
			}
			found.Route = found.Route[:len(found.Route)-1]
		}
		return false
	}
	for found.LowerBound = start.score(); ; found.LowerBound++ {
		seen, cut = map[uint64]int{}, map[uint64]bool{}
		if descend(start, found.LowerBound) {
			return found, nil
		}
		for key := range seen {
			delete(cut, key)
		}
		if len(cut) == 0 {
			return env.Solution{Status: env.Unsolvable, Effort: found.Effort}, nil
		}
	}
}
