package tidy

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/parlab/parlab/env"
)

var measures = &env.Measures{
	List: []env.Measure{
		{Name: "kinds", Label: "kinds of item", About: "kinds of item in the room", Whole: true},
		{Name: "disorder", Label: "groups out of place", Whole: true,
			About: "places where one kind lies on another, plus each kind's bottom places beyond the first; a lower bound on par"},
		{Name: "detours", Label: "moves of par that bring no progress", About: "par less disorder: the moves of a shortest route that bring no visible progress", Whole: true},
		{Name: "states", Label: "rooms that can be reached", Whole: true, Costly: true,
			About: "rooms that legal moves reach, the first included; rooms that differ only in shelf order count once"},
		{Name: "dead_share", Label: "share of dead ends", About: "share of the reachable rooms that are dead ends", Costly: true},
		{Name: "random_win", Label: "chance that random moves win", About: "chance that uniformly random legal moves ever solve the room", Costly: true},
		{Name: "shortest_routes", Label: "number of shortest routes", About: "different routes of par moves", Costly: true},
		{Name: "par_move_share", Label: "share of first moves that keep par", About: "share of the legal first moves that keep par", Costly: true},
		{Name: "dead_end_depth", Label: "moves to the nearest dead end", About: "fewest moves that reach a dead end; null if there is none", Whole: true, Costly: true},
	},
	Take: func(ctx context.Context, p env.Puzzle, costly bool) (env.Readings, error) {
		return measure(ctx, p, costly, maxStates)
	},
}

// maxStates is the size of the largest state graph that is measured.
const maxStates = 1_000_000

func measure(ctx context.Context, p env.Puzzle, costly bool, limit int) (env.Readings, error) {
	r := p.Start.(*Room)
	par, proved := p.Par()
	readings := env.Readings{Values: []float64{float64(r.Kinds()), float64(r.score()), valueOrNaN(float64(par-r.score()), proved)}}
	whole := [6]float64{math.NaN(), math.NaN(), math.NaN(), math.NaN(), math.NaN(), math.NaN()}
	if costly {
		switch g, err := explore(ctx, r, limit); {
		case errors.Is(err, errTooManyStates):
			readings.Note = fmt.Sprintf("over %d reachable rooms", limit)
		case err != nil:
			return env.Readings{}, err
		default:
			states, first := float64(len(g.vertices)), g.vertices[0]
			whole = [...]float64{
				states, float64(g.dead) / states, first.win, first.routes,
				g.parMoveShare(), valueOrNaN(float64(first.toDeadEnd), first.toDeadEnd < unreachable),
			}
		}
	}
	readings.Values = append(readings.Values, whole[:]...)
	return readings, nil
}

func valueOrNaN(value float64, is bool) float64 {
	if !is {
		return math.NaN()
	}
	return value
}
