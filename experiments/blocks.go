package experiments

import (
	"cmp"
	"context"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/experiments/internal/cut"
	"github.com/parlab/parlab/internal/arrowtable"
	"github.com/parlab/parlab/internal/runbatches"
)

// batches reaches the batches of a run's tables. Package store documents its methods.
var batches = runbatches.Access.(interface {
	NewWriter(*store.Manifest, func(table int, piece arrowtable.Piece) error) *store.Writer
	Builders(*store.Writer) []*arrowtable.Builder
	Cursors(context.Context, *store.Run) (*arrowtable.Cursor[store.Puzzle], *arrowtable.Cursor[store.Episode], *arrowtable.Cursor[store.Step])
})

// A blockWriter ends the tables' batches where blocks end. So a block has the
// same bytes in a worker, a shard and the merged run, and is only copied between them.
type blockWriter struct {
	*store.Writer
	builders []*arrowtable.Builder
	// batchRows is the size of a batch outside whole blocks.
	batchRows int
	// blocks has the rows that each whole block added to each table.
	blocks [][]int64
	before []int64 // the tables' rows, when the last block began
}

// writeTables is [store.Manifest.WriteTables] for the share of one of so many shards,
// or for the whole run if that is zero.
func writeTables(m *store.Manifest, dir string, shards int, fill func(*blockWriter) error) error {
	const inMemory, fewest = 1 << 18, 64 // a merge holds one batch of each shard
	w := &blockWriter{batchRows: min(max(inMemory/max(shards, 1), fewest), arrowtable.UsualBatchRows)}
	err := m.WriteTables(dir, w.batchRows, func(tables *store.Writer) error {
		w.Writer, w.builders = tables, batches.Builders(tables)
		return fill(w)
	})
	if shards > 0 {
		m.Blocks = w.blocks
	}
	return err
}

// write has fill add the rows of a piece.
func (w *blockWriter) write(piece cut.Piece, fill func() error) error {
	if err := w.begin(piece); err != nil {
		return err
	}
	if err := fill(); err != nil {
		return err
	}
	return w.end(piece)
}

func (w *blockWriter) begin(piece cut.Piece) error {
	switch {
	case piece.IsBlock():
		w.before = w.rows()
		return w.endBatches(arrowtable.UsualBatchRows)
	case piece.Opens:
		return w.endBatches(w.batchRows)
	}
	return nil
}

func (w *blockWriter) end(piece cut.Piece) error {
	if piece.IsBlock() {
		added := w.rows()
		for i := range added {
			added[i] -= w.before[i]
		}
		w.blocks = append(w.blocks, added)
	}
	if piece.Closes {
		return w.endBatches(w.batchRows)
	}
	return nil
}

func (w *blockWriter) endBatches(nextRows int) (err error) {
	for _, b := range w.builders {
		err, b.BatchRows = cmp.Or(err, b.EndBatch()), nextRows
	}
	return err
}

func (w *blockWriter) rows() (rows []int64) {
	for _, b := range w.builders {
		rows = append(rows, b.Rows())
	}
	return rows
}
