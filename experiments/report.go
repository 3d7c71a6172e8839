package experiments

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/parlab/parlab/analysis"
	"github.com/parlab/parlab/internal/outdir"
	"github.com/parlab/parlab/internal/progress"
)

const plotsFolder = "plots"

// report draws a finished run's report unless it is there, and returns its summary.
func report(ctx context.Context, dir string, folder *outdir.Folder) (string, error) {
	page := filepath.Join(dir, reportFile)
	if exists(page) { // it is written last
		return "", nil
	}
	before := plots(dir)
	table, err := analysis.Report(ctx, dir)
	// People keep figures of their own among the plots, and those are not ours to remove later.
	var drawn []string
	for name, modified := range plots(dir) {
		if !modified.Equal(before[name]) {
			drawn = append(drawn, name)
		}
	}
	if err := cmp.Or(err, folder.Wrote(drawn...)); err != nil {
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

// plots returns when each file among the plots was written.
func plots(dir string) map[string]time.Time {
	entries, _ := os.ReadDir(filepath.Join(dir, plotsFolder)) // without the folder there are none
	times := map[string]time.Time{}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			times[path.Join(plotsFolder, entry.Name())] = info.ModTime()
		}
	}
	return times
}
