// Package store reads and writes what jobs keep in their folders, as plain Go
// values: a [Run] with its tables of puzzles, episodes and steps, a tuned [Pack],
// a [Training], a [Log] of players, and the [Fitting] of one.
//
// A run's tables stream, in memory that does not grow with the run. A table's
// bytes do not depend on how its rows arrived. No file is parsed before its checksum has matched.
//
// A run's rows are in one order, so tables can be joined as they are read: puzzles by
// set and index, episodes by puzzle, agent and repeat, and steps by episode.
package store

import (
	"context"
	"iter"
	"path/filepath"
	"slices"

	"github.com/parlab/parlab/internal/arrowtable"
	"github.com/parlab/parlab/internal/usererr"
)

// The tables' names.
const (
	puzzles  = "puzzles"
	episodes = "episodes"
	steps    = "steps"
)

// A Run is a finished run's folder. Goroutines may share it.
//
// Its readers fill in the named columns, or all if none is named. A row is
// valid until the next. Its strings stay valid, but share the memory of a whole
// batch, so clone those that are kept. An error is the last item.
type Run struct {
	Dir string
	Manifest
}

// Open reads the manifest of the finished run in dir.
func Open(dir string) (*Run, error) {
	m, err := ReadManifest(dir)
	if err != nil {
		return nil, err
	}
	if !m.Finished() {
		return nil, usererr.Errorf("the run in %s is not finished; give its run command again, or join its shards with parlab merge", dir)
	}
	return &Run{Dir: dir, Manifest: *m}, nil
}

// Verify checks every table against the manifest.
func (r *Run) Verify(ctx context.Context) error {
	for _, name := range []string{puzzles, episodes, steps} {
		if digest, stored := r.Tables[name]; stored {
			if err := arrowtable.Verify(ctx, tablePath(r.Dir, name), arrowtable.Digest(digest)); err != nil {
				return err
			}
		}
	}
	return nil
}

// Puzzles reads the puzzles table.
func (r *Run) Puzzles(ctx context.Context, columns ...string) iter.Seq2[*Puzzle, error] {
	return read(ctx, r, puzzles, r.puzzleColumns(), columns)
}

// Episodes reads the episodes table.
func (r *Run) Episodes(ctx context.Context, columns ...string) iter.Seq2[*Episode, error] {
	return read(ctx, r, episodes, episodeColumns(), columns)
}

// Steps reads the steps table.
func (r *Run) Steps(ctx context.Context, columns ...string) iter.Seq2[*Step, error] {
	return read(ctx, r, steps, r.stepColumns(), columns)
}

func read[R any](ctx context.Context, r *Run, name string, all []arrowtable.Column[R], wanted []string) iter.Seq2[*R, error] {
	columns, err := choose(all, wanted)
	digest, stored := r.Tables[name]
	if !stored {
		err = usererr.Errorf("the run in %s has no %s table; run it again with steps = true in its spec", r.Dir, name)
	}
	if err != nil {
		return func(yield func(*R, error) bool) { yield(nil, err) }
	}
	return arrowtable.Read(ctx, tablePath(r.Dir, name), arrowtable.Digest(digest), columns)
}

func choose[R any](all []arrowtable.Column[R], wanted []string) (chosen []arrowtable.Column[R], err error) {
	if len(wanted) == 0 {
		return all, nil
	}
	var known []string
	for _, c := range all {
		known = append(known, c.Name)
	}
	for _, name := range wanted {
		i := slices.Index(known, name)
		if i < 0 {
			return nil, usererr.Unknown("column", name, known)
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

func tablePath(dir, name string) string { return filepath.Join(dir, name+".arrow") }
