package experiments

import (
	"context"
	"path/filepath"

	"github.com/parlab/parlab/analysis"
	"github.com/parlab/parlab/internal/progress"
)

// report draws a finished run's report unless it is there, and returns its summary.
func report(ctx context.Context, dir string) (string, error) {
	page := filepath.Join(dir, reportFile)
	if exists(page) { // it is written last
		return "", nil
	}
	table, err := analysis.Report(ctx, dir)
	if err != nil {
		return "", err
	}
	return table + "The report is " + page + "\n", nil
}

// noteFinished says that the run's tables are there and sound.
func noteFinished(ctx context.Context, dir string) {
	if exists(filepath.Join(dir, reportFile)) {
		progress.Notef(ctx, "the run in %s is finished already", dir)
	} else {
		progress.Notef(ctx, "the tables in %s are finished already, and only the report is left", dir)
	}
}
