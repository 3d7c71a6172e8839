package train

import (
	"context"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/job"
	"github.com/parlab/parlab/internal/learn"
	"github.com/parlab/parlab/internal/progress"
	"github.com/parlab/parlab/internal/seed"
)

// A testSet is the puzzles that a model is tested on, again and again.
type testSet struct {
	puzzles []env.Puzzle
	beams   []int
	workers int
}

func (s *Spec) dealTest(ctx context.Context, workers int) (*testSet, error) {
	t := &testSet{puzzles: make([]env.Puzzle, s.keys.TestPuzzles), beams: s.keys.TestBeams, workers: workers}
	bar := progress.Start(ctx, "dealing the test puzzles", int64(len(t.puzzles)))
	defer bar.Done()
	sequence, order := uint64(seed.Seed(s.Seed).Name("test puzzles")), env.Order{Exclude: s.excluded}
	return t, job.Each(ctx, t.workers, len(t.puzzles), func(ctx context.Context, _, i int) (err error) {
		t.puzzles[i], err = s.preset.Generate(ctx, sequence, i, order)
		bar.Add(1)
		return err
	})
}

// score plays every puzzle with each beam, as the learner would, and adds the results to the curve.
func (t *testSet) score(ctx context.Context, model *learn.Model, training *store.Training) error {
	beams := make([]learn.Beam, t.workers)
	plays := make([]play, len(t.puzzles))
	for _, width := range t.beams {
		if err := job.Each(ctx, t.workers, len(t.puzzles), func(ctx context.Context, worker, i int) (err error) {
			beam, p := &beams[worker], t.puzzles[i]
			beam.Width = width
			if beam.Guesser == nil {
				if beam.Guesser, err = model.Guesser(p.Game, p.Start); err != nil {
					return err
				}
			}
			route, _ := beam.Route(ctx, p.Start, p.Game.MaxSteps(p.Start))
			end, moves, err := p.Game.Replay(p.Start, route)
			par, _ := p.Par()
			plays[i] = play{solved: end.Solved(), moves: moves, par: par}
			return err
		}); err != nil {
			return err
		}
		training.Curve = append(training.Curve, checkpoint(int(model.Updates), width, plays))
	}
	return nil
}
