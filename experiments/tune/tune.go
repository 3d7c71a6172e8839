// Package tune fits a pack of levels to a difficulty curve, for any registered
// game and any agent.
//
// It goes in five steps:
//
//  1. Screen. It deals 30 candidates for each level, and each plays 16 episodes.
//  2. Race. The best 10, 4 and then 2 for each level go on to 64, 256 and 2,000 episodes.
//  3. Assign. All levels are chosen at once, by the least sum of squared misses. That is
//     exact for a given choice of sizes. Ranges and rules about sizes are met by a local search.
//  4. Search. Where a gap is left, the nearest new puzzle is changed in 12 ways, and these are
//     proved and raced. A changed puzzle keeps its size, but may leave its preset's range of par.
//  5. Verify. Each level plays 2,000 fresh episodes.
//
// The baseline, par alone, sorts the same candidates by par, and gives each level the one at
// its target's quantile. It keeps pins and ranges, but no rule about sizes.
//
// Observed results are tied to simulated ones by a rising map (isotonic regression), whose
// error is found in ten folds. A level's own results and the map's forecast are then weighed
// by their precision. Where the two clearly differ, the forecast counts as about 20 attempts.
//
// Every reported estimate comes from fresh episodes that played no part in the
// choice. No puzzle appears twice, even relabelled. A target out of reach is
// marked, never hidden. The same spec, seed and effort give the same pack,
// whatever the number of workers.
package tune

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/experiments/internal/onepass"
	"github.com/parlab/parlab/internal/job"
	"github.com/parlab/parlab/internal/usererr"
)

// Options say how a job is carried out. They never change the pack.
type Options struct {
	// Workers is the number of cores to use; zero takes them all.
	Workers int
	// Force replaces whatever parlab wrote in the folder before, but never a
	// pack.csv that was edited by hand.
	Force bool
}

// The files of a pack.
const (
	packCSV     = "pack.csv"
	packJSON    = "pack.json"
	parAloneCSV = "par-alone.csv"
	movedCSV    = "moved.csv"
	recordFile  = "tuning.json"
	reportFile  = "report.html"
)

var packFiles = []string{packCSV, packJSON, parAloneCSV, recordFile}

// Run tunes a pack, writes it to dir with its plots and report, and returns a
// summary for the terminal. If dir holds that pack already, it is only read, and an
// interrupted job goes on. A target out of reach is no error.
//
// If dir is that of the pack to Keep, or is empty, the pack is revised where it is.
func (s *Spec) Run(ctx context.Context, dir string, options Options) (summary string, err error) {
	if !(minEffort <= s.Effort && s.Effort <= maxEffort) {
		return "", usererr.Errorf("the effort is %v; give a number from %v to %v", s.Effort, minEffort, maxEffort)
	}
	s.file.ShowNotes(ctx)
	earlier, err := s.readEarlier(ctx)
	if err != nil {
		return "", err
	}
	dir, revises, err := earlier.destination(ctx, dir)
	if err != nil {
		return "", err
	}
	if s.Keep != "" && !revises {
		s.file.Protect(earlier.path)
	}
	names := s.nameLevels(ctx, dir)
	summary, err = onepass.Job{
		Job:  job.Job{Kind: "pack", Force: options.Force, Revises: revises, Files: slices.Concat(packFiles, names.files(), []string{movedCSV}), Spared: names.taken},
		Read: &s.file.Set, Meaning: []any{s.Seed, s.Effort, s.file.Text, earlier.meaning()}, Workers: options.Workers,
		Check: checkFinished, LastDrawn: reportFile,
		Make: func(ctx context.Context, workers int) (func(dir string) error, error) {
			t := newTuner(s, workers)
			t.keep(earlier)
			return t.makePack(ctx, names)
		},
	}.Run(ctx, dir)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s\nLevels: %s\nPack:   %s\nReport: %s\n",
		summary, filepath.Join(dir, cmp.Or(names.folder, names.list)), filepath.Join(dir, packCSV), filepath.Join(dir, reportFile)), nil
}

// checkFinished takes a pack that is incomplete or damaged for none, as it is quick to make again.
func checkFinished(_ context.Context, dir string) error {
	missing := func(name string) bool { _, err := os.Stat(filepath.Join(dir, name)); return err != nil }
	if _, err := store.ReadPack(dir); err != nil || slices.ContainsFunc(packFiles, missing) {
		return fs.ErrNotExist
	}
	return nil
}

// makePack returns what stores the pack. That writes the pack's record last, which marks it as finished.
func (t *tuner) makePack(ctx context.Context, names levelNames) (func(dir string) error, error) {
	s := t.spec
	pack, err := t.tune(ctx)
	if err != nil {
		return nil, err
	}
	table := newSheet(pack.Levels, t.rows...)
	levels, err := s.shape(ctx, t.rows, table)
	return func(dir string) error {
		if err := s.writeLevels(ctx, dir, names, levels); err != nil {
			return err
		}
		return writePack(dir, pack, table)
	}, err
}

func writePack(dir string, pack *store.Pack, levels sheet) error {
	if err := levels.writeCSV(filepath.Join(dir, packCSV)); err != nil {
		return err
	}
	if err := levels.writeJSON(filepath.Join(dir, packJSON)); err != nil {
		return err
	}
	if err := newSheet(pack.ParAlone).writeCSV(filepath.Join(dir, parAloneCSV)); err != nil {
		return err
	}
	if pack.Source != "" {
		if err := movesSheet(pack.Moves).writeCSV(filepath.Join(dir, movedCSV)); err != nil {
			return err
		}
	}
	return pack.Write(dir)
}
