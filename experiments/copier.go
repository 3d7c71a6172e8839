package experiments

import (
	"context"
	"encoding/binary"
	"fmt"
	"sync"
	"time"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/experiments/internal/cut"
	"github.com/parlab/parlab/experiments/internal/journal"
)

// A copier copies rows from the journal to the tables, in the tables' order.
//
// Invariant: the tables hold exactly the pieces that next has given, except
// for the units in rest.
type copier struct {
	mu      sync.Mutex
	journal *journal.Journal
	tables  *store.Writer
	next    func() (cut.Piece, bool)
	rest    cut.Piece
	record  []byte
	took    time.Duration // that the copied rows took to make
	err     error
}

// catchUp copies what it can, unless another goroutine is doing so.
func (c *copier) catchUp(ctx context.Context) error {
	if !c.mu.TryLock() {
		return nil
	}
	defer c.mu.Unlock()
	for c.err == nil && c.copyRecord() {
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return c.err
}

// copyRecord reports whether there was a record to copy.
func (c *copier) copyRecord() bool {
	if c.rest.From == c.rest.To {
		var more bool
		c.rest, more = c.next()
		if !more {
			return false
		}
	}
	var to int64
	c.record, to, c.err = c.journal.Load(c.rest.From, c.record)
	if c.err != nil || to == c.rest.From {
		return false
	}
	rows, took := cutDuration(c.record)
	c.rest.From, c.took, c.err = to, c.took+took, c.tables.Batch(rows)
	return true
}

// withDuration returns a record for the journal: rows, and how long they took to make.
func withDuration(rows []byte, took time.Duration) []byte {
	return binary.LittleEndian.AppendUint64(rows, uint64(took))
}

func cutDuration(record []byte) (rows []byte, took time.Duration) {
	end := len(record) - 8
	return record[:end], time.Duration(binary.LittleEndian.Uint64(record[end:]))
}

// finish copies the rest, once all workers are done.
func (c *copier) finish(ctx context.Context) error {
	if err := c.catchUp(ctx); err != nil {
		return err
	}
	if c.rest.From != c.rest.To {
		return fmt.Errorf("the journal lacks unit %d of the run; remove the folder parts, and give the command again", c.rest.From)
	}
	return nil
}
