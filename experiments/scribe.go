package experiments

import (
	"context"
	"fmt"
	"sync"

	"github.com/parlab/parlab/experiments/internal/cut"
	"github.com/parlab/parlab/experiments/internal/journal"
)

// A scribe copies rows from the journal to the tables, in the tables' order.
//
// Invariant: the tables hold exactly the pieces that next has given, except
// for the units in rest.
type scribe struct {
	mu      sync.Mutex
	journal *journal.Journal
	tables  journal.Sink
	next    func() (cut.Piece, bool)
	rest    cut.Piece
	rows    journal.Rows
	seconds float64 // that the copied rows took to make
	err     error
}

// catchUp copies what it can, unless another goroutine is doing so.
func (s *scribe) catchUp(ctx context.Context) error {
	if !s.mu.TryLock() {
		return nil
	}
	defer s.mu.Unlock()
	for s.err == nil && s.copyRecord() {
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return s.err
}

// copyRecord reports whether there was a record to copy.
func (s *scribe) copyRecord() bool {
	if s.rest.From == s.rest.To {
		var more bool
		if s.rest, more = s.next(); !more {
			return false
		}
	}
	to, err := s.journal.Load(s.rest.From, &s.rows)
	if s.err = err; err != nil || to == s.rest.From {
		return false
	}
	seconds, err := s.rows.Replay(s.tables)
	s.rest.From, s.seconds, s.err = to, s.seconds+seconds, err
	return true
}

// finish copies the rest, once all workers are done.
func (s *scribe) finish(ctx context.Context) error {
	if err := s.catchUp(ctx); err != nil {
		return err
	}
	if s.rest.From != s.rest.To {
		return fmt.Errorf("the journal lacks unit %d of the run; remove the folder parts, and give the command again", s.rest.From)
	}
	return nil
}
