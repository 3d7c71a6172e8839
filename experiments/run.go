package experiments

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/experiments/internal/journal"
	"github.com/parlab/parlab/internal/atomicfile"
	"github.com/parlab/parlab/internal/job"
	"github.com/parlab/parlab/internal/progress"
	"github.com/parlab/parlab/internal/usererr"
)

// Options say how a run is carried out. None of them changes a row, unless AnyBuild keeps another program's.
type Options struct {
	// Workers is the number of puzzles in play at once. Zero takes every core.
	Workers int
	// Shard, if set, does only that share of the run, for [Merge] to join.
	Shard Shard
	// Force takes over a folder that holds another run or other files, and
	// replaces damaged results. It removes only what parlab wrote.
	Force bool
	// Extend takes over a finished run whose spec this one has only added to, and plays
	// only what is new. AnyBuild lets it do so where other code made that run.
	Extend, AnyBuild bool
}

func (o *Options) settle(ctx context.Context) (err error) {
	o.Workers, err = job.Workers(o.Workers)
	spell := func(option string) string { return usererr.Option(ctx, option, nil) }
	switch {
	case err != nil:
		return err
	case o.AnyBuild && !o.Extend:
		return usererr.Errorf("%s concerns %s; add that, or leave it out", spell("any-build"), spell("extend"))
	case o.Extend && (o.Force || !o.Shard.whole()):
		return usererr.Errorf("%s keeps the folder's run, and works on one machine; leave out %s and %s", spell("extend"), spell("force"), spell("shard"))
	case o.Shard.whole():
		return nil
	}
	return o.Shard.check()
}

// Run plays the study into the folder dir, or goes on with it there, draws its
// report, and returns a summary for the terminal. A shard has no report and no
// summary. Nor has a run that was finished already, where Run does nothing.
//
// Invalid puzzles cost no others: the run is finished, and Run returns its
// summary together with an error.
func (s *Study) Run(ctx context.Context, dir string, options Options) (summary string, err error) {
	r, err := s.newRun(ctx, dir, options)
	if err != nil {
		return "", err
	}
	if r.Extend {
		if summary, extended, err := r.extend(ctx); extended || err != nil {
			return summary, err
		}
	}
	err = r.job(ctx, r.Shard.name()).Run(ctx, dir, func(folder *job.Folder) (err error) {
		r.folder = folder
		summary, err = r.complete(ctx)
		return err
	})
	return summary, err
}

// complete does whatever is left of the run.
func (r *run) complete(ctx context.Context) (summary string, err error) {
	done, err := r.finished(ctx)
	if err == nil && !done {
		err = r.play(ctx, r.Shard.work(), r.Shard.results())
	}
	if err == nil && !done {
		err = r.noteRecordings(ctx, filepath.Join(r.dir, r.Shard.results()))
	}
	return r.conclude(ctx, done, err)
}

// conclude tidies up and reports, after work that ended with err. The run may have been done before.
func (r *run) conclude(ctx context.Context, done bool, err error) (summary string, _ error) {
	if err == nil {
		err = r.folder.Remove(within(r.Shard.work(), workFiles)...)
	}
	if err == nil && r.Shard.whole() {
		err = r.folder.Remove(slices.Concat(passFiles, extensionFiles)...) // a merge or an extension may have been killed
	}
	if err != nil || !r.Shard.whole() {
		return "", r.explain(ctx, err)
	}
	summary, err = report(ctx, r.dir)
	if err != nil || done {
		return summary, r.explain(ctx, err)
	}
	return summary, r.invalidPuzzles()
}

// A run is a study, or one shard of it, in the folder that it holds.
type run struct {
	*Study
	Options
	dir      string
	folder   *job.Folder
	manifest *store.Manifest
	earlier  *earlier // nil unless it extends a run
}

func (s *Study) newRun(ctx context.Context, dir string, options Options) (*run, error) {
	if err := options.settle(ctx); err != nil {
		return nil, err
	}
	s.file.ShowNotes(ctx)
	m, err := s.manifest()
	return &run{Study: s, Options: options, dir: dir, manifest: m}, err
}

// job is the claim on the folder, or on a named share of it.
func (r *run) job(ctx context.Context, share string) job.Job {
	j := runJob(r.manifest)
	j.Shard, j.Force, j.Inputs = share, r.Force, r.file.Inputs()
	if stored, err := readRun(r.dir); err == nil {
		j.Found = job.FoundOther
		if stored.HasSteps {
			j.Files = append(j.Files, stepsFile)
		}
		if stored.Identity == r.manifest.Identity {
			j.Found = job.FoundOwn
		} else {
			j.Differences = r.explainDifferences(ctx, stored)
		}
	}
	return j
}

// finished reports whether the tables are there and sound. If not, it leaves
// the folder with the manifest of an unfinished run.
func (r *run) finished(ctx context.Context) (bool, error) {
	switch _, err := (Shard{}).verify(ctx, r.dir, r.manifest); {
	case err == nil:
		noteFinished(ctx, r.dir)
		return true, nil
	case errors.Is(err, errUnfinished):
	case !errors.Is(err, usererr.ErrInput):
		return false, err
	case !r.Force:
		return false, fmt.Errorf("%w\nadd %s to make the run's results again", err, usererr.Option(ctx, "force", true))
	default:
		if err := r.folder.Remove(manifestFile, reportFile); err != nil {
			return false, err
		}
	}
	if !exists(filepath.Join(r.dir, manifestFile)) {
		if err := r.manifest.Write(r.dir); err != nil {
			return false, err
		}
	}
	if r.Shard.whole() {
		return false, nil
	}
	return r.shardFinished(ctx)
}

func (r *run) shardFinished(ctx context.Context) (bool, error) {
	switch _, err := r.Shard.verify(ctx, r.dir, r.manifest); {
	case err == nil:
		progress.Notef(ctx, "shard %s of %s is finished already", r.Shard, r.dir)
		return true, nil
	case errors.Is(err, usererr.ErrInput):
		progress.Notef(ctx, "shard %s is made again: %v", r.Shard, err)
	case !errors.Is(err, errUnfinished):
		return false, err
	}
	return false, nil
}

// play keeps its journal in one subfolder, and stores its tables in another or the same.
func (r *run) play(ctx context.Context, workFolder, resultsFolder string) error {
	began := time.Now()
	saved, err := r.openJournal(ctx, workFolder)
	if err != nil {
		return err
	}
	defer func() { _ = saved.Close() }() // all that matters is in the tables by then
	if err := r.folder.Remove(within(workFolder, append([]string{failureFile}, resultFiles...))...); err != nil {
		return err
	}
	if err := r.invalidPuzzles(); err != nil {
		progress.Notef(ctx, "%v", err)
	}
	if err := r.prepare(ctx, r.Workers); err != nil {
		return err
	}
	prepared, m := time.Now(), *r.manifest
	m.Shard, m.Shards = r.Shard.Index, r.Shard.Count
	results := filepath.Join(r.dir, resultsFolder)
	copier := &copier{journal: saved}
	err = writeTables(&m, results, r.Shard.Count, func(tables *blockWriter) error {
		copier.tables = tables
		return r.fill(ctx, copier)
	})
	if err != nil {
		return err
	}
	m.Timings = map[string]float64{
		"solver_tables": prepared.Sub(began).Seconds(), "work": copier.took.Seconds(), "writing": copier.busy.Seconds(), "wall": time.Since(began).Seconds(),
	}
	return m.Write(results)
}

func (r *run) openJournal(ctx context.Context, folder string) (*journal.Journal, error) {
	file := filepath.Join(r.dir, folder, journalFile)
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return nil, usererr.Unwritable(file, err)
	}
	saved, err := journal.Open(ctx, file, r.manifest.Identity+" "+r.Shard.String())
	if err == nil && saved.Damaged {
		progress.Notef(ctx, "%s is damaged; the work that it lost is done again", file)
	}
	return saved, err
}

// fill plays what the copier's journal lacks, and copies all the rows.
func (r *run) fill(ctx context.Context, copier *copier) (err error) {
	s := scheduler{run: r, layout: layOut(r.manifest), journal: copier.journal, copier: copier}
	s.pieces = s.layout.Share(max(r.Shard.Index-1, 0), max(r.Shard.Count, 1))
	if s.replacements, err = r.replaceRepeats(ctx, r.Workers); err != nil {
		return err
	}
	var units, left int64
	for piece := range s.pieces {
		units += piece.To - piece.From
	}
	for t := range s.unsaved() {
		left += t.to - t.from
	}
	done := units - left
	label := fmt.Sprintf("playing %d episodes", units)
	if len(r.agents) == 0 {
		label = fmt.Sprintf("proving %d puzzles", units)
	}
	if r.earlier != nil {
		label = fmt.Sprintf("playing %d more episodes", r.earlier.newEpisodes)
	}
	if done > 0 {
		label = fmt.Sprintf("going on from %d%%", 100*done/units)
	}
	next, stop := iter.Pull(s.pieces)
	defer stop()
	copier.next, s.bar = next, progress.Start(ctx, label, units)
	defer s.bar.Done()
	s.bar.Add(done)
	return s.work(ctx)
}

// explain tells how to go on after err, and keeps a failure for [ReadStatus] to show.
func (r *run) explain(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return interrupted{ctx.Err()}
	}
	// With no room for this either, the message itself must do.
	_ = atomicfile.WriteBytes(filepath.Join(r.dir, r.Shard.work(), failureFile), []byte(err.Error()+"\n"))
	if errors.Is(err, usererr.ErrInput) {
		return err
	}
	return fmt.Errorf("%w\nwhat was finished is kept, and the same command goes on from there", err)
}

// interrupted wraps a context's error.
type interrupted struct{ error }

func (i interrupted) Unwrap() error { return i.error }
func (interrupted) Error() string {
	return "interrupted; what was finished is kept, so give the same command again to go on"
}
