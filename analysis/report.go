// Package analysis draws what parlab's jobs stored: statistics, plots and a
// report page.
//
// It reads only a job's own folder, so every figure can be drawn again from the
// folder alone, and the same folder gives the same bytes. Memory does not grow
// with the number of puzzles or episodes. The tables themselves are read with
// package store.
package analysis

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"github.com/parlab/parlab/analysis/internal/figures"
	"github.com/parlab/parlab/analysis/internal/narrate"
	"github.com/parlab/parlab/analysis/internal/summary"
	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/internal/chart"
	"github.com/parlab/parlab/internal/learning"
	"github.com/parlab/parlab/internal/progress"
	"github.com/parlab/parlab/internal/tuning"
)

// Report draws the finished job in dir, and returns its main results as text for
// a terminal. Puzzles are pictured if their game is registered.
//
// For a run it writes summary.arrow, summary.csv, plots/ and, last of all,
// report.html. For a tuned pack it writes plots/ and report.html, and for a
// training plots/.
func Report(ctx context.Context, dir string) (text string, err error) {
	run, notRun := store.Open(dir)
	if notRun == nil {
		return reportRun(ctx, run)
	}
	if pack, err := tuning.Read(dir); err == nil {
		return pack.Summary(), pack.Draw(ctx, dir)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if record, err := learning.Read(ctx, dir); err == nil {
		return record.Summary(), record.Draw(ctx, dir)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	return "", notRun
}

func reportRun(ctx context.Context, run *store.Run) (string, error) {
	s, err := summary.New(ctx, run)
	if err != nil {
		return "", err
	}
	defer progress.Start(ctx, "drawing the plots and the report", -1).Done()
	plots := figures.New(s)
	group, drawing := errgroup.WithContext(ctx)
	group.Go(func() error { return s.Write(run.Dir) })
	group.Go(func() error { return chart.Save(drawing, filepath.Join(run.Dir, "plots"), plots.All()...) })
	if err := group.Wait(); err != nil {
		return "", err
	}
	return narrate.Terminal(s), narrate.Page(s, plots).Write(ctx, filepath.Join(run.Dir, "report.html"))
}
