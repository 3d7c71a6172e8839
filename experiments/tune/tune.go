// Package tune fits a pack of levels to a difficulty curve, for any registered
// game and any agent.
//
// Candidates are screened with a few episodes each, the close ones are raced,
// and levels are assigned as a whole. Where no candidate comes near a target,
// puzzles are changed, and proved again, until one does.
//
// Every reported estimate comes from fresh episodes that played no part in the
// choice. No puzzle appears twice, even relabelled. A target out of reach is
// marked, never hidden. The same spec, seed and effort give the same pack,
// whatever the number of workers.
package tune

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/parlab/parlab/analysis"
	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/internal/job"
	"github.com/parlab/parlab/internal/progress"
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
	recordFile  = "tuning.json"
	reportFile  = "report.html"
)

var packFiles = []string{packCSV, packJSON, parAloneCSV, recordFile}

// Run tunes a pack, writes it to dir with its plots and report, and returns a
// summary for the terminal. If dir holds that pack already, it is only read.
// A target out of reach is no error.
func (s *Spec) Run(ctx context.Context, dir string, options Options) (summary string, err error) {
	if !(minEffort <= s.Effort && s.Effort <= maxEffort) {
		return "", usererr.Errorf("the effort is %v; give a number from %v to %v", s.Effort, minEffort, maxEffort)
	}
	workers, err := job.Workers(options.Workers)
	if err != nil {
		return "", err
	}
	s.file.ShowNotes(ctx)
	j := job.Job{
		Kind: "pack", Inputs: s.file.Inputs(), Force: options.Force,
		Files: append([]string{reportFile}, packFiles...), Editable: []string{packCSV},
	}
	if j.Identity, err = job.Identity(s.Seed, s.Effort, s.file.Text, s.file.Checksums()); err != nil {
		return "", err
	}
	if _, err := store.ReadPack(dir); err == nil {
		j.Found = job.FoundOther
	}
	err = j.Run(ctx, dir, func(folder *job.Folder) (err error) {
		if folder.Resumed && j.Found != job.FoundNothing && folder.Has(packFiles...) {
			progress.Notef(ctx, "the pack in %s is finished already", dir)
		} else if err := s.tuneInto(ctx, dir, folder, workers); err != nil {
			return err
		}
		if folder.Has(reportFile) {
			summary, err = analysis.Describe(ctx, dir)
		} else {
			summary, err = analysis.Report(ctx, dir)
		}
		return err
	})
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s\nPack:   %s\nReport: %s\n", summary, filepath.Join(dir, packCSV), filepath.Join(dir, reportFile)), nil
}

// tuneInto stores the pack's record last, which marks it as finished.
func (s *Spec) tuneInto(ctx context.Context, dir string, folder *job.Folder, workers int) error {
	if err := folder.Clear(); err != nil {
		return err
	}
	pack, err := newTuner(s, workers).tune(ctx)
	if err != nil {
		return err
	}
	levels := newSheet(pack.Levels)
	if err := levels.writeCSV(filepath.Join(dir, packCSV)); err != nil {
		return err
	}
	if err := levels.writeJSON(filepath.Join(dir, packJSON)); err != nil {
		return err
	}
	if err := newSheet(pack.ParAlone).writeCSV(filepath.Join(dir, parAloneCSV)); err != nil {
		return err
	}
	return pack.Write(dir)
}
