// Package label finds how far each position of an episode is from the goal, and
// what each move lost.
//
// A label depends on the puzzle, the position and the budget alone. Searches are
// remembered, but one never stands in for another, so a label is the same
// whatever was labelled before it.
package label

import (
	"context"
	"strings"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/env"
)

// mostRemembered caps the positions kept for one puzzle.
const mostRemembered = 1 << 16

// A Labeller labels steps, on one goroutine.
type Labeller struct {
	search env.Search
	puzzle env.Puzzle
	// onRoute holds what the puzzle's own route proves, which may have had a
	// larger budget. It and searched are keyed by a position's notation.
	onRoute, searched map[string]distance
	moves             []env.Action
}

// A distance is a solution without the bulk of its route.
type distance struct {
	status        env.Status
	length, least int
	first         env.Action
}

// New returns a labeller that gives each position one such search.
func New(search env.Search) *Labeller {
	return &Labeller{search: search, onRoute: map[string]distance{}, searched: map[string]distance{}}
}

// Begin turns to the steps of p.
func (l *Labeller) Begin(p env.Puzzle) {
	if l.puzzle.Start == p.Start {
		return
	}
	l.puzzle = p
	clear(l.onRoute)
	clear(l.searched)
	if par, proved := p.Par(); proved {
		s := p.Start.Clone()
		for i, move := range p.Route {
			l.onRoute[s.String()] = distance{env.Optimal, par - i, par - i, move}
			s.Apply(move)
		}
	}
}

// Label fills in the labels of the step that took the action from s.
func (l *Labeller) Label(ctx context.Context, row *store.Step, s env.State, action env.Action) error {
	here, err := l.distance(ctx, s)
	if err != nil {
		return err
	}
	row.DistanceStatus = here.status
	if here.status == env.Optimal || here.status == env.Bounded {
		row.Distance = store.Some(here.length)
	}
	if here.status != env.Optimal {
		return nil
	}
	row.BestActions, err = l.best(ctx, s, here)
	if err != nil || action < 0 || !row.Legal {
		return err
	}
	next, cost, err := l.after(ctx, s, here, action)
	if next.status == env.Optimal {
		row.Regret = store.Some(cost + next.length - here.length)
	}
	return err
}

// best lists the moves that begin a shortest route, unless one is in doubt.
func (l *Labeller) best(ctx context.Context, s env.State, here distance) (store.Optional[string], error) {
	var best []string
	l.moves = s.Moves(l.moves[:0])
	for _, move := range l.moves {
		switch next, _, err := l.after(ctx, s, here, move); {
		case err != nil:
			return store.Optional[string]{}, err
		case next.status == env.Unsolvable || next.least >= here.length:
		case next.status != env.Unknown && next.length == here.length-1:
			best = append(best, l.puzzle.Game.FormatMove(s, move))
		default:
			return store.Optional[string]{}, nil
		}
	}
	return store.Some(strings.Join(best, " ")), nil
}

// after returns the distance after a move from s, whose own distance is proved.
func (l *Labeller) after(ctx context.Context, s env.State, here distance, move env.Action) (next distance, cost int, err error) {
	if here.length > 0 && move == here.first {
		return distance{status: env.Optimal, length: here.length - 1, least: here.length - 1}, 1, nil
	}
	s = s.Clone()
	cost = s.Apply(move)
	next, err = l.distance(ctx, s)
	return next, cost, err
}

func (l *Labeller) distance(ctx context.Context, s env.State) (distance, error) {
	key := s.String()
	if d, ok := l.onRoute[key]; ok {
		return d, nil
	}
	if d, ok := l.searched[key]; ok {
		return d, nil
	}
	found, err := l.puzzle.Game.Solve(ctx, s, l.search)
	if err != nil {
		return distance{}, err
	}
	d := distance{status: found.Status, length: len(found.Route), least: found.LowerBound}
	if d.length > 0 {
		d.first = found.Route[0]
	}
	if len(l.searched) == mostRemembered {
		clear(l.searched)
	}
	l.searched[key] = d
	return d, nil
}
