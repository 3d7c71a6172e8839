package export

import (
	"context"
	"fmt"
	"slices"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/seed"
	"github.com/parlab/parlab/internal/textio"
	"github.com/parlab/parlab/internal/usererr"
)

// A Split is what the sides of an export never share. The empty value is no split.
type Split string

// The splits. A position and its relabelled twins count as one.
const (
	// ByPuzzle puts a puzzle on one side, with all its episodes and steps.
	ByPuzzle Split = "puzzle"
	// ByState keeps only the first step from each state, and puts that on one side.
	ByState Split = "state"
)

// A side is an index into sides.
type side uint8

const (
	train side = iota
	_
	test
)

var sides = [...]string{"train", "validation", "test"}

func (e *exporter) checkSplit() error {
	const mostShare = 1_000_000
	switch {
	case e.Split == "" && (e.Shares != nil || e.Seed != 0):
		return usererr.Errorf("shares and a seed belong to a split; ask for one, by puzzle or by state")
	case e.Split != "" && e.Split != ByPuzzle && e.Split != ByState:
		return usererr.Unknown("split", string(e.Split), []string{string(ByPuzzle), string(ByState)})
	case e.Shares == nil:
		e.Shares = []int{80, 10, 10}
	case len(e.Shares) != len(sides) || slices.Min(e.Shares) < 0 || e.Shares[train] == 0 || slices.Max(e.Shares) > mostShare:
		return usererr.Errorf("%s are no shares; give three numbers up to %d, for train, validation and test, such as 80,10,10",
			usererr.Quote(fmt.Sprint(e.Shares)), mostShare)
	}
	return nil
}

// sideOf places a position by its identity alone, so that twins stay together
// even across runs, and more puzzles move none of the old ones.
func (e *exporter) sideOf(identity uint64) side {
	lot := int(seed.Mix(identity^seed.Mix(e.Seed)) % uint64(e.Shares[0]+e.Shares[1]+e.Shares[2]))
	s := train
	for ; lot >= e.Shares[s]; s++ {
		lot -= e.Shares[s]
	}
	return s
}

// position reads a position of the walk's current game.
func (w *walk) position(notation string) (*env.Game, env.State, error) {
	game, err := env.FindGame(w.puzzle.get("game").Text)
	if err != nil {
		return nil, nil, fmt.Errorf("this export needs the program that made the run: %w", err)
	}
	state, err := game.Parse(notation)
	return game, state, err
}

// playable is false for a puzzle that could not be read, which nobody played.
func (w *walk) playable() bool { return w.puzzle.get("error").Kind == textio.Null }

// identity returns a hash that a position shares with its twins.
func (w *walk) identity(notation string) (uint64, error) {
	if !w.playable() {
		return uint64(seed.Seed(0).Name(notation)), nil
	}
	game, state, err := w.position(notation)
	if err != nil {
		return 0, err
	}
	return uint64(seed.Seed(game.Identity(state)).Name(game.Name)), nil
}

// side returns the side of the walk's current row.
func (w *walk) side() (side, error) {
	if w.exporter.Split == ByState {
		identity, err := w.identity(w.get("state").Text)
		return w.exporter.sideOf(identity), err
	}
	if w.sided != w.puzzle.row+1 {
		identity, err := w.identity(w.puzzle.get("puzzle").Text)
		if err != nil {
			return 0, err
		}
		w.sided, w.puzzleSide = w.puzzle.row+1, w.exporter.sideOf(identity)
	}
	return w.puzzleSide, nil
}

// stateCounts are what a look at all the chosen steps found.
type stateCounts struct {
	// firsts has a bit for each row of the steps table that is its state's first.
	firsts []uint64
	// The states of the test side, and the steps from them: all, and those that train has too.
	states, sharedStates int64
	steps, sharedSteps   int64
}

func (c *stateCounts) isFirst(row int64) bool { return c.firsts[row/64]>>(row%64)&1 == 1 }

func (e *exporter) countStates(ctx context.Context) (*stateCounts, error) {
	rows := e.run.Tables[steps].Rows
	l, err := newStateCounter(int(rows / sightingsAFile))
	if err != nil {
		return nil, err
	}
	defer l.close()
	err = e.each(ctx, steps, "finding repeated states", func(w *walk) error {
		identity, err := w.identity(w.get("state").Text)
		if err != nil {
			return err
		}
		s := e.sideOf(identity)
		if e.Split == ByPuzzle {
			if s, err = w.side(); err != nil {
				return err
			}
		}
		return l.add(identity, w.row, s)
	})
	if err != nil {
		return nil, err
	}
	c := &stateCounts{firsts: make([]uint64, rows/64+1)}
	return c, l.tallies(ctx, func(t tally) {
		c.firsts[t.first/64] |= 1 << (t.first % 64)
		if t.tests > 0 {
			c.states, c.steps = c.states+1, c.steps+t.tests
		}
		if t.tests > 0 && t.trained {
			c.sharedStates, c.sharedSteps = c.sharedStates+1, c.sharedSteps+t.tests
		}
	})
}
