package experiments

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/internal/job"
	"github.com/parlab/parlab/internal/progress"
	"github.com/parlab/parlab/internal/usererr"
)

// extend takes over the finished run in the folder, and reports false if there is none but its own.
//
// It plays what is new into one subfolder, and joins that with the run's tables in another. The
// earlier run is whole until the joined tables are finished. They then take its place, the
// manifest last, so the same command goes on from any moment.
func (r *run) extend(ctx context.Context) (summary string, extended bool, err error) {
	stored, err := readRun(r.dir)
	if errors.Is(err, fs.ErrNotExist) || err == nil && stored.Identity == r.manifest.Identity {
		return "", false, nil
	} else if err != nil {
		return "", false, err
	}
	if err := r.checkExtends(ctx, stored); err != nil {
		return "", false, err
	}
	r.earlier = r.newEarlier(&store.Run{Dir: r.dir, Manifest: *stored})
	claim := runJob(stored)
	claim.Found, claim.Inputs = job.FoundOwn, r.file.Inputs()
	err = claim.Run(ctx, r.dir, func(folder *job.Folder) (err error) {
		r.folder = folder
		if now, err := readRun(r.dir); err != nil || now.Identity != stored.Identity {
			return cmp.Or(err, usererr.Errorf("another job has just changed %s; give the command again", r.dir))
		}
		if !r.hasJoined() {
			err = r.playAndJoin(ctx)
		}
		if err == nil {
			err = r.takeOver()
		}
		if err == nil {
			err = r.noteRecordings(ctx, r.dir)
		}
		summary, err = r.conclude(ctx, false, err)
		return err
	})
	return summary, true, err
}

func (r *run) checkExtends(ctx context.Context, stored *store.Manifest) error {
	if err := r.refuseChanges(r.differencesFrom(stored)); err != nil {
		return err
	}
	switch {
	case !stored.Finished():
		return usererr.Errorf("the run in %s is not finished, and so cannot be extended; first finish it with the spec and program that began it", r.dir)
	case stored.Build != r.manifest.Build && !r.AnyBuild:
		return usererr.Errorf("the run in %s was made by another build of the program (version %s, commit %s), whose results may differ; add %s to keep them all the same",
			r.dir, usererr.Quote(stored.Program), usererr.Quote(cmp.Or(stored.Commit, "unknown")), usererr.Option(ctx, "any-build", true))
	}
	return nil
}

func (r *run) refuseChanges(d differences) error {
	if d.changes == nil {
		return nil
	}
	return usererr.Errorf("the run in %s cannot be extended, since more has changed than additions:%s\nundo these changes, or choose another folder", r.dir, listed(d.changes))
}

// hasJoined reports whether the joined tables of this study were finished.
func (r *run) hasJoined() bool {
	m, err := store.ReadManifest(filepath.Join(r.dir, joinedFolder))
	return err == nil && m.Identity == r.manifest.Identity && m.Finished()
}

func (r *run) playAndJoin(ctx context.Context) error {
	if err := r.earlier.Verify(ctx); err != nil {
		return err
	}
	d, err := r.earlier.checkFiles(ctx, r.Study)
	if err := cmp.Or(err, r.refuseChanges(d)); err != nil {
		return err
	}
	if err := r.folder.Remove(within(joinedFolder, resultFiles)...); err != nil {
		return err
	}
	// Each extension has its own folder, so one that was given up is not mistaken for this one.
	work := addedFolder + r.manifest.Identity[:12]
	if err := r.play(ctx, work, work); err != nil {
		return err
	}
	added, err := store.Open(filepath.Join(r.dir, work))
	if err != nil {
		return err
	}
	m, out := added.Manifest, filepath.Join(r.dir, joinedFolder)
	m.Timings["work"] += r.earlier.Timings["work"]
	r.earlier.noteBuilds(r.Study, &m)
	if err := os.MkdirAll(out, 0o777); err != nil {
		return usererr.Unwritable(out, err)
	}
	if err := writeTables(&m, out, 0, func(tables *blockWriter) error { return r.join(ctx, added, tables) }); err != nil {
		return err
	}
	return m.Write(out)
}

// join writes the earlier and the added rows in the order of a fresh run.
func (r *run) join(ctx context.Context, added *store.Run, tables *blockWriter) error {
	old, fresh := newSource(ctx, r.earlier.Run), newSource(ctx, added)
	defer old.close()
	defer fresh.close()
	bar := progress.Start(ctx, "joining the old and the new", -1)
	defer bar.Done()
	layout, current := layOut(r.manifest), unitMatcher{run: r.manifest}
	for piece := range layout.Share(0, 1) {
		err := tables.write(piece, func() error {
			for unit := piece.From; unit < piece.To; unit++ {
				at := layout.Locate(unit)
				if at.Episode == 0 {
					r.joinPuzzle(old, fresh, r.earlier.keptOf(r.sets[at.Set], at.Puzzle), tables.Writer)
				}
				if !old.copyEpisode(&current, at, tables.Writer) {
					fresh.copyEpisode(&current, at, tables.Writer)
				}
			}
			return cmp.Or(old.err, fresh.err)
		})
		if err != nil {
			return err
		}
	}
	for _, from := range []*source{old, fresh} {
		if row := from.nextEpisode(); row != nil && old.err == nil && fresh.err == nil {
			return usererr.Damaged(from.Dir, "the episode "+usererr.Quote(row.EpisodeID)+" does not follow its manifest's sets and agents")
		}
	}
	return cmp.Or(old.err, fresh.err)
}

// joinPuzzle writes the next puzzle's row, which is the earlier run's if it is kept.
func (r *run) joinPuzzle(old, fresh *source, kept *keptSet, tables *store.Writer) {
	if kept == nil {
		copyRow(fresh, fresh.puzzles, tables.Puzzle)
		return
	}
	copyRow(old, old.puzzles, func(row *store.Puzzle) error {
		if kept.playedMore {
			copyRow(fresh, fresh.puzzles, func(again *store.Puzzle) error { return r.checkSame(row, again) })
		}
		return tables.Puzzle(r.withMeasures(*row))
	})
}

// checkSame returns an error if new episodes were played on another puzzle or par than the earlier.
func (r *run) checkSame(row, again *store.Puzzle) error {
	if row.Puzzle == again.Puzzle && row.Par == again.Par {
		return nil
	}
	var d differences
	d.change("puzzle %d of the set %s, %s, now comes out as another, or with another par", row.Index+1, usererr.Quote(row.Set), usererr.Quote(row.Puzzle))
	return r.refuseChanges(d)
}

// withMeasures moves an earlier row's measures to their columns, which another game may have shifted.
func (r *run) withMeasures(row store.Puzzle) *store.Puzzle {
	values := slices.Repeat([]float64{math.NaN()}, len(r.manifest.Measures))
	for i, value := range row.Measures {
		values[r.earlier.measures[i]] = value
	}
	row.Measures = values
	return &row
}

// takeOver moves whatever is left of the joined tables into the run's folder.
func (r *run) takeOver() error {
	if err := r.folder.Remove(reportFile); err != nil {
		return err
	}
	for _, name := range slices.Backward(resultFiles) { // the manifest is the first
		err := os.Rename(filepath.Join(r.dir, joinedFolder, name), filepath.Join(r.dir, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return usererr.Unwritable(filepath.Join(r.dir, name), err)
		}
	}
	_ = os.Remove(filepath.Join(r.dir, joinedFolder)) // unless somebody has put a file there
	return r.folder.HandOver(r.manifest.Identity)
}
