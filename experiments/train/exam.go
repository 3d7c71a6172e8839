package train

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/learn"
	"github.com/parlab/parlab/internal/learning"
	"github.com/parlab/parlab/internal/progress"
	"github.com/parlab/parlab/internal/seed"
)

// An exam is the puzzles that a model is tested on, again and again.
type exam struct {
	puzzles []env.Puzzle
	beams   []int
	workers int
}

func (s *Spec) dealTest(ctx context.Context, workers int) (*exam, error) {
	e := &exam{puzzles: make([]env.Puzzle, s.keys.TestPuzzles), beams: s.keys.TestBeams, workers: workers}
	bar := progress.Start(ctx, "dealing the test puzzles", int64(len(e.puzzles)))
	defer bar.Done()
	sequence, order := uint64(seed.Seed(s.Seed).Name("test puzzles")), env.Order{Exclude: s.barred()}
	return e, e.forEach(ctx, func(ctx context.Context, _, i int) (err error) {
		e.puzzles[i], err = s.preset.Generate(ctx, sequence, i, order)
		bar.Add(1)
		return err
	})
}

// score plays every puzzle with each beam, as the learner would, and adds the results to the curve.
func (e *exam) score(ctx context.Context, model *learn.Model, curve *learning.Record) error {
	beams := make([]learn.Beam, e.workers)
	plays := make([]learning.Play, len(e.puzzles))
	for _, width := range e.beams {
		if err := e.forEach(ctx, func(ctx context.Context, worker, i int) (err error) {
			beam, p := &beams[worker], e.puzzles[i]
			if beam.Width = width; beam.Guesser == nil {
				if beam.Guesser, err = model.Guesser(p.Game, p.Start); err != nil {
					return err
				}
			}
			route, _ := beam.Route(ctx, p.Start, p.Game.MaxSteps(p.Start))
			end, moves, err := p.Game.Replay(p.Start, route)
			par, _ := p.Par()
			plays[i] = learning.Play{Solved: end.Solved(), Moves: moves, Par: par}
			return err
		}); err != nil {
			return err
		}
		curve.Add(int(model.Updates), width, plays)
	}
	return nil
}

// forEach shares the puzzles' indices among the workers.
func (e *exam) forEach(ctx context.Context, do func(ctx context.Context, worker, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for worker := range e.workers {
		group.Go(func() error {
			for ctx.Err() == nil {
				i := int(taken.Add(1)) - 1
				if i >= len(e.puzzles) {
					return nil
				}
				if err := do(ctx, worker, i); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}
