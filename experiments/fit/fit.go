// Package fit learns a simulated player from people's moves, for the agent "fitted".
//
// The player is fitted to the first half of the puzzles, and judged on the rest:
// once from what a person can see, and once with the solver's distances too. The
// same files give the same bytes, with any number of workers.
//
// The likeliest weights stray more than people do, who follow a plan. So they are scaled up until
// the player takes as many moves as people, at a cost of at most 0.01 of log-likelihood a move.
// Each episode draws its own pace, with the spread that people's attempts have.
package fit

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/env/puzzlefile"
	"github.com/parlab/parlab/experiments/internal/onepass"
	"github.com/parlab/parlab/internal/atomicfile"
	"github.com/parlab/parlab/internal/choice"
	"github.com/parlab/parlab/internal/inputs"
	"github.com/parlab/parlab/internal/job"
	"github.com/parlab/parlab/internal/progress"
	"github.com/parlab/parlab/internal/usererr"
)

// Options say how the files are read, and how the job is carried out.
type Options struct {
	// NoSolver fits only the player that does not see the solver.
	NoSolver bool
	// Reading says how to read the puzzles of a table.
	Reading puzzlefile.Options

	// Workers is the most cores to use. Zero takes all.
	Workers int
	// Force takes over a folder that holds another job or other files. It removes only what parlab wrote.
	Force bool
}

const (
	modelFile  = "player.model"
	reportFile = "report.html"
)

// Run fits a player to the files, which are recordings or tables with the columns
// puzzle and route. It writes the better model and a report to dir, and returns the
// findings for a terminal.
func Run(ctx context.Context, files []string, dir string, options Options) (summary string, err error) {
	read := new(inputs.Set)
	all, err := readAttempts(ctx, read, files, options.Reading)
	if err != nil {
		return "", err
	}
	f := &fitter{game: all.game, files: files, seesSolver: !options.NoSolver && all.game.Solve != nil}
	if f.seesSolver && all.hides {
		f.seesSolver = false
		progress.Notef(ctx, "some puzzles hide pieces, which the solver would see, so only the player without it is fitted")
	}
	if f.fitted, f.heldOut, err = all.split(); err != nil {
		return "", err
	}
	summary, err = onepass.Job{
		Job:  job.Job{Kind: "fit", Force: options.Force, Files: []string{modelFile, "fit.json"}},
		Read: read, Meaning: []any{files, options.NoSolver, options.Reading}, Workers: options.Workers,
		Check: checkFinished, Make: f.make, LastDrawn: reportFile,
	}.Run(ctx, dir)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s\nModel:  %s\nReport: %s\n", summary, filepath.Join(dir, modelFile), filepath.Join(dir, reportFile)), nil
}

func checkFinished(_ context.Context, dir string) error {
	if _, err := store.ReadFitting(dir); err != nil {
		return err
	}
	file, err := os.Open(filepath.Join(dir, modelFile))
	if err != nil {
		return usererr.Errorf("the model is missing: %s", err.Error())
	}
	defer func() { _ = file.Close() }()
	if _, err := choice.Decode(file); err != nil {
		return fmt.Errorf("%s: %w", file.Name(), err)
	}
	return nil
}

func (f *fitter) make(ctx context.Context, workers int) (func(dir string) error, error) {
	f.workers = workers
	model, fitting, err := f.fit(ctx)
	if err != nil {
		return nil, err
	}
	text, err := model.Encode()
	return func(dir string) error {
		if err := atomicfile.WriteBytes(filepath.Join(dir, modelFile), text); err != nil {
			return err
		}
		return fitting.Write(dir)
	}, err
}
