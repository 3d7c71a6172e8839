package store

import (
	"context"

	"github.com/parlab/parlab/internal/arrowtable"
	"github.com/parlab/parlab/internal/runbatches"
)

// batchAccess is what the runner may do below the level of rows.
type batchAccess struct{}

func init() { runbatches.Access = batchAccess{} }

// NewWriter returns a writer that makes no files. It passes its rows on in pieces, each with
// its table's place in Builders.
func (batchAccess) NewWriter(m *Manifest, pass func(table int, piece arrowtable.Piece) error) *Writer {
	to := func(table int) func(arrowtable.Piece) error {
		return func(piece arrowtable.Piece) error { return pass(table, piece) }
	}
	w := &Writer{puzzles: arrowtable.NewWriter(m.puzzleColumns(), to(0)), episodes: arrowtable.NewWriter(episodeColumns(), to(1))}
	if m.HasSteps {
		w.steps = arrowtable.NewWriter(m.stepColumns(), to(2))
	}
	return w
}

// Builders returns what gathers the puzzles, the episodes and any steps into batches.
func (batchAccess) Builders(w *Writer) []*arrowtable.Builder {
	builders := []*arrowtable.Builder{&w.puzzles.Builder, &w.episodes.Builder}
	if w.steps != nil {
		builders = append(builders, &w.steps.Builder)
	}
	return builders
}

// Cursors returns a cursor for each table, with all its columns.
func (batchAccess) Cursors(ctx context.Context, r *Run) (*arrowtable.Cursor[Puzzle], *arrowtable.Cursor[Episode], *arrowtable.Cursor[Step]) {
	return cursor(ctx, r, puzzles, r.puzzleColumns()), cursor(ctx, r, episodes, episodeColumns()), cursor(ctx, r, steps, r.stepColumns())
}

func cursor[R any](ctx context.Context, r *Run, name string, columns []arrowtable.Column[R]) *arrowtable.Cursor[R] {
	return arrowtable.NewCursor(ctx, tablePath(r.Dir, name), arrowtable.Digest(r.Tables[name]), columns)
}
