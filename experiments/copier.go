package experiments

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/parlab/parlab/experiments/internal/cut"
	"github.com/parlab/parlab/experiments/internal/journal"
)

// A copier copies rows from the journal to the tables, in the tables' order.
//
// Invariant: the tables hold exactly the pieces that next has given, except
// for the units of the last one from at on.
type copier struct {
	mu      sync.Mutex
	journal *journal.Journal
	tables  *blockWriter
	next    func() (cut.Piece, bool)
	piece   cut.Piece
	at      int64
	took    time.Duration // that the copied rows took to make
	busy    time.Duration // that copying them took
	err     error
}

// catchUp copies what it can, unless another goroutine is doing so.
func (c *copier) catchUp(ctx context.Context) error {
	if !c.mu.TryLock() {
		return nil
	}
	defer c.mu.Unlock()
	defer func(began time.Time) { c.busy += time.Since(began) }(time.Now())
	for c.err == nil && c.copyRecord() {
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return c.err
}

// copyRecord reports whether there was a record to copy.
func (c *copier) copyRecord() bool {
	if c.at == c.piece.To {
		piece, more := c.next()
		if !more {
			return false
		}
		c.piece, c.at, c.err = piece, piece.From, c.tables.begin(piece)
	}
	from := c.at
	if c.err == nil {
		c.at, c.err = c.journal.Load(from, func(items []byte) error {
			took, err := copyItems(items, c.tables.builders)
			c.took += took
			return err
		})
	}
	if c.err == nil && c.at == c.piece.To {
		c.err = c.tables.end(c.piece)
	}
	return c.at > from
}

// finish copies the rest, once all workers are done.
func (c *copier) finish(ctx context.Context) error {
	if err := c.catchUp(ctx); err != nil {
		return err
	}
	if c.at != c.piece.To {
		return fmt.Errorf("the journal lacks unit %d of the run; remove the folder parts, and give the command again", c.at)
	}
	return nil
}
