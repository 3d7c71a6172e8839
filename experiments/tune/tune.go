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
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/outdir"
	"github.com/parlab/parlab/internal/progress"
	"github.com/parlab/parlab/internal/seed"
	"github.com/parlab/parlab/internal/specfile"
	"github.com/parlab/parlab/internal/tuning"
	"github.com/parlab/parlab/internal/usererr"
	"github.com/parlab/parlab/internal/version"
)

// Options say how a job is carried out. They never change the pack.
type Options struct {
	// Workers is the number of cores to use; zero takes them all.
	Workers int
	// Force replaces whatever parlab wrote in the folder before.
	Force bool
}

const maxWorkers = 1024

// The files of a pack.
const (
	packCSV     = "pack.csv"
	packJSON    = "pack.json"
	parAloneCSV = "par-alone.csv"
	reportFile  = "report.html"
)

// Run tunes a pack, writes it to dir with its plots and report, and returns a
// summary for the terminal. If dir holds that pack already, it is only read.
// A target out of reach is no error.
func (s *Spec) Run(ctx context.Context, dir string, options Options) (summary string, err error) {
	pack, err := s.run(ctx, dir, options)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s\nPack:   %s\nReport: %s\n", pack.Summary(), filepath.Join(dir, packCSV), filepath.Join(dir, reportFile)), nil
}

func (s *Spec) run(ctx context.Context, dir string, options Options) (*tuning.Pack, error) {
	switch {
	case !(minEffort <= s.Effort && s.Effort <= maxEffort):
		return nil, usererr.Errorf("the effort is %v; give a number from %v to %v", s.Effort, minEffort, maxEffort)
	case options.Workers < 0 || options.Workers > maxWorkers:
		return nil, usererr.Errorf("there cannot be %d workers; give 1 to %d, or 0 for all cores", options.Workers, maxWorkers)
	}
	files := []string{packCSV, packJSON, parAloneCSV}
	folder, err := s.claim(dir, files, options.Force)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	missing := func(name string) bool { _, err := os.Stat(filepath.Join(dir, name)); return err != nil }
	if pack, err := tuning.Read(dir); err == nil && folder.Resumed && !slices.ContainsFunc(files, missing) {
		progress.Notef(ctx, "the pack in %s is finished already", dir)
		if missing(reportFile) {
			err = pack.Draw(ctx, dir)
		}
		return pack, err
	}
	pack, err := newTuner(s, cmp.Or(options.Workers, runtime.GOMAXPROCS(0))).tune(ctx)
	if err != nil {
		return nil, err
	}
	return pack, write(ctx, dir, pack)
}

func (s *Spec) claim(dir string, files []string, force bool) (*outdir.Folder, error) {
	for _, name := range files {
		output, err := os.Stat(filepath.Join(dir, name))
		isOutput := func(path string) bool { input, err := os.Stat(path); return err == nil && os.SameFile(input, output) }
		if err == nil && slices.ContainsFunc(s.inputs, isOutput) {
			return nil, usererr.Errorf("the spec reads %s, which the new pack would replace; choose another folder", filepath.Join(dir, name))
		}
	}
	identity, err := s.identity()
	if err != nil {
		return nil, err
	}
	return outdir.Claim(dir, outdir.Job{Kind: "pack", Identity: identity, Files: slices.Concat(files, tuning.Files()), Force: force})
}

func write(ctx context.Context, dir string, pack *tuning.Pack) error {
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
	return pack.Write(ctx, dir)
}

// identity is a hash of all that the pack depends on.
func (s *Spec) identity() (string, error) {
	hash := sha256.New()
	fmt.Fprintf(hash, "%s %d %v %q", version.Number, s.Seed, s.Effort, s.file.Text)
	for _, agent := range s.agents {
		fmt.Fprint(hash, agent.Plan.Files)
	}
	for _, path := range s.inputs {
		file, err := os.Open(path)
		if err != nil {
			return "", err
		}
		size, err := io.Copy(hash, file)
		if _ = file.Close(); err != nil {
			return "", err
		}
		fmt.Fprint(hash, size)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), nil
}

// A tuner is one job under way.
type tuner struct {
	simulator
	spec      *Spec
	game      *env.Game
	tolerance tolerance
	budget    budget

	agent specfile.Agent
	// toReal maps the agent's results to the targets' units. Its errors on
	// held-out levels are points (prediction, miss) on the tolerance's scale.
	toReal    func(float64) float64
	mapErrors []point

	field          []*candidate
	taken, shipped env.Barred
	tried          int         // candidates in all, the search's included
	leftOut        [][2]string // ids of the designer's levels, and reasons

	// Each row has a target. It holds a pinned level, or is a slot until it is filled.
	rows    []*candidate
	targets []float64
	slots   []slot
}

func newTuner(spec *Spec, workers int) *tuner {
	return &tuner{
		simulator: simulator{metric: spec.metric, seed: seed.Seed(spec.Seed).Name("tune"), workers: workers},
		spec:      spec, game: spec.game, tolerance: spec.tolerance, budget: newBudget(spec.Effort, spec.metric),
		agent: spec.agents[0], toReal: func(value float64) float64 { return value },
	}
}

func (t *tuner) tune(ctx context.Context) (_ *tuning.Pack, err error) {
	pack := &tuning.Pack{
		Spec: t.spec.file.Text, Seed: t.spec.Seed, Effort: t.spec.Effort,
		Game: t.game.Name, Metric: t.metric.name, Meaning: t.metric.about,
	}
	if t.spec.keys.Observed != "" {
		if pack.Fit, err = t.calibrate(ctx); err != nil {
			return nil, err
		}
	}
	if err := t.gather(ctx); err != nil {
		return nil, err
	}
	if err := t.choose(ctx); err != nil {
		return nil, err
	}
	if err := t.assess(ctx, pack); err != nil {
		return nil, err
	}
	pack.Agent, pack.Simulated = t.agent.Name(), t.agent.Plan.Simulated
	pack.Candidates, pack.Episodes, pack.LeftOut = t.tried, t.played, t.omitted()
	return pack, nil
}

// assess fills in the pack's levels, and all that stands beside them.
func (t *tuner) assess(ctx context.Context, pack *tuning.Pack) (err error) {
	var tallies []tally
	if pack.Levels, tallies, err = t.verify(ctx, "measuring the pack afresh", t.rows); err != nil {
		return err
	}
	if pack.ParAlone, _, err = t.verify(ctx, "measuring what par alone gives", t.parAlone(ctx)); err != nil {
		return err
	}
	pack.Relative = t.metric.needsClock && slices.Min(t.targets) >= 1
	pack.Miss, pack.ParAloneMiss = meanMiss(pack.Levels, pack.Relative), meanMiss(pack.ParAlone, pack.Relative)
	if pack.Curves, err = t.compareSkills(ctx, tallies); err != nil {
		return err
	}
	pack.Advice, err = t.advise(ctx, pack.Levels)
	pack.Advice = append(pack.Advice, t.starAdvice(tallies)...)
	return err
}

// omitted returns the designer's levels that are not in the pack.
func (t *tuner) omitted() [][2]string {
	omitted := t.leftOut
	for _, c := range without(t.field, t.rows) {
		if c.own == nil {
			continue
		}
		reason := "the agent never solves it"
		if c.place != beyond {
			reason = fmt.Sprintf("no free level suits its %s of about %v", t.metric.name, brief(t.tolerance.value(c.place)))
		}
		omitted = append(omitted, [2]string{c.own.ID, reason})
	}
	return omitted
}
