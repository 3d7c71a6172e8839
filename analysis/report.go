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
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"github.com/parlab/parlab/analysis/internal/chart"
	"github.com/parlab/parlab/analysis/internal/figures"
	"github.com/parlab/parlab/analysis/internal/narrate"
	"github.com/parlab/parlab/analysis/internal/summary"
	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/internal/progress"
)

// Report analyses the finished run in dir. It writes summary.arrow, summary.csv,
// plots/ and, last of all, report.html, and returns the main results as a short
// table for a terminal. Puzzles are pictured if their game is registered.
func Report(ctx context.Context, dir string) (table string, err error) {
	run, err := store.Open(dir)
	if err != nil {
		return "", err
	}
	s, err := summary.New(ctx, run)
	if err != nil {
		return "", err
	}
	defer progress.Start(ctx, "drawing the plots and the report", -1).Done()
	plots := figures.New(s)
	group, drawing := errgroup.WithContext(ctx)
	group.Go(func() error { return s.Write(dir) })
	group.Go(func() error { return chart.Save(drawing, filepath.Join(dir, "plots"), plots.All()...) })
	if err := group.Wait(); err != nil {
		return "", err
	}
	return narrate.Terminal(s), narrate.Page(s, plots).Write(filepath.Join(dir, "report.html"))
}
