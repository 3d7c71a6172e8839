// Package train teaches the agent "learner" a game from its rules alone, and
// stores the model with its learning curve.
//
// The solver has no part in training. It only proves the par of the test
// puzzles, which training never updates on. The same spec and seed give the same
// model and tables, byte for byte, with any number of workers.
package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/parlab/parlab/internal/atomicfile"
	"github.com/parlab/parlab/internal/learn"
	"github.com/parlab/parlab/internal/learning"
	"github.com/parlab/parlab/internal/outdir"
	"github.com/parlab/parlab/internal/progress"
	"github.com/parlab/parlab/internal/usererr"
	"github.com/parlab/parlab/internal/version"
)

// ModelFile is the model's name in the output folder.
const ModelFile = "learner.model"

const maxWorkers = 1024

// Options say how training is carried out. Neither changes its results.
type Options struct {
	// Workers is the most cores to use. Zero takes all.
	Workers int
	// Force takes over a folder that holds another job or other files, and
	// replaces damaged results. It removes only what parlab wrote.
	Force bool
}

// Run trains a model into the folder dir, and returns a summary for the
// terminal. If the folder holds this spec's results already, it is only read.
// Training that was interrupted starts again.
func (s *Spec) Run(ctx context.Context, dir string, options Options) (summary string, err error) {
	record, err := s.run(ctx, dir, options)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s\nmodel: %s\n", record.Summary(), filepath.Join(dir, ModelFile)), nil
}

func (s *Spec) run(ctx context.Context, dir string, options Options) (*learning.Record, error) {
	if options.Workers < 0 || options.Workers > maxWorkers {
		return nil, usererr.Errorf("%d workers are asked for; give 1 to %d, or 0 for every core", options.Workers, maxWorkers)
	}
	files := append(learning.Files(), ModelFile)
	folder, err := outdir.Claim(dir, outdir.Job{Kind: "training", Identity: s.identity(), Files: files, Force: options.Force})
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	switch record, err := finished(ctx, dir); {
	case err == nil:
		progress.Notef(ctx, "the training in %s is finished already", dir)
		return record, nil
	case !errors.Is(err, errUnfinished) && !options.Force:
		return nil, fmt.Errorf("%w\nadd --force to train again", err)
	}
	model, record, err := s.train(ctx, cmp.Or(options.Workers, runtime.GOMAXPROCS(0)))
	if err != nil {
		return nil, err
	}
	if err := folder.Clear(); err != nil {
		return nil, err
	}
	if err := atomicfile.WriteBytes(filepath.Join(dir, ModelFile), model.Encode()); err != nil {
		return nil, err
	}
	return record, record.Write(ctx, dir)
}

var errUnfinished = errors.New("the training is not finished")

// finished returns the curve that is stored in dir, if that and the model are sound.
func finished(ctx context.Context, dir string) (*learning.Record, error) {
	record, err := learning.Read(ctx, dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errUnfinished
	} else if err != nil {
		return nil, err
	}
	file, err := os.Open(filepath.Join(dir, ModelFile))
	if err != nil {
		return nil, usererr.Errorf("the model is missing: %w", err)
	}
	defer func() { _ = file.Close() }()
	if _, err := learn.Decode(file); err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name(), err)
	}
	return record, nil
}

func (s *Spec) train(ctx context.Context, workers int) (*learn.Model, *learning.Record, error) {
	began := time.Now()
	test, err := s.dealTest(ctx, workers)
	if err != nil {
		return nil, nil, err
	}
	unseen := s.barred()
	for _, p := range test.puzzles {
		unseen.Add(p.Game, p.Start)
	}
	recipe := s.recipe(unseen)
	trainer, err := learn.NewTrainer(s.preset.Game(), s.preset.Goal, recipe)
	if err != nil {
		return nil, nil, err
	}
	record := &learning.Record{Program: version.Number, Spec: s.text, Seed: s.Seed, Preset: s.preset.Name}
	bar := progress.Start(ctx, "training on "+s.preset.Name, int64(recipe.Rounds()))
	defer bar.Done()
	for _, rounds := range stretches(recipe.Rounds(), s.keys.Tests) {
		for range rounds {
			if err := trainer.Step(ctx, workers); err != nil {
				return nil, nil, err
			}
			bar.Add(1)
		}
		if err := test.score(ctx, trainer.Model(), record); err != nil {
			return nil, nil, err
		}
	}
	record.Seconds = time.Since(began).Seconds()
	return trainer.Model(), record, nil
}

// stretches returns the rounds to train before each test, starting with none.
// Tests are densest early on, where most is learned.
func stretches(rounds, tests int) []int {
	lengths, done := []int{0}, 0
	for i := 1; i <= tests; i++ {
		if due := rounds * i * i / (tests * tests); due > done {
			lengths, done = append(lengths, due-done), due
		}
	}
	return lengths
}
