package experiments

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/parlab/parlab/experiments/internal/cut"
	"github.com/parlab/parlab/experiments/internal/journal"
	"github.com/parlab/parlab/internal/progress"
)

// A worker saves at the end of each piece, and within one whenever it holds this
// much. So time decides where records end, but never what the rows are.
const (
	saveAfter = time.Second
	saveBytes = 1 << 20
)

// A crew does the pieces of one run or shard. Workers save rows to the journal in
// any order. After each save, whichever worker finds the scribe free copies on
// to the tables all that is next in order. So writing needs no core of its own,
// nor a long serial phase at the end, and no rows wait in memory.
type crew struct {
	study   *Study
	layout  *cut.Run
	pieces  iter.Seq[cut.Piece]
	journal *journal.Journal
	scribe  *scribe
	bar     progress.Bar
}

// A task is the unsaved rest of a piece.
type task struct {
	from, to int64
	// hand, for a slice, holds the puzzle that it shares with other tasks.
	hand *hand
}

type hand struct {
	once  sync.Once
	dealt *dealt
	err   error
}

func (c *crew) work(ctx context.Context, workers int) error {
	next, stop := iter.Pull(c.tasks())
	defer stop()
	var turn sync.Mutex
	take := func() (task, bool) {
		turn.Lock()
		defer turn.Unlock()
		return next()
	}
	group, working := errgroup.WithContext(ctx)
	for range workers {
		group.Go(func() error {
			w := c.study.newWorker()
			for t, ok := take(); ok; t, ok = take() {
				if err := c.do(working, w, t); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	return c.scribe.finish(ctx)
}

// tasks yields the work that is left. Within each window, the first slices of
// all puzzles go before the others, so that workers prove different puzzles
// side by side instead of waiting for the same one.
func (c *crew) tasks() iter.Seq[task] {
	const window = 256
	return func(yield func(task) bool) {
		var (
			later []task
			last  cut.Place
			held  *hand
		)
		flush := func() bool {
			defer func() { later = later[:0] }()
			return !slices.ContainsFunc(later, func(t task) bool { return !yield(t) })
		}
		for piece := range c.pieces {
			t := task{from: c.journal.Reach(piece.From, piece.To), to: piece.To}
			if c.bar.Add(t.from - piece.From); t.from == t.to {
				continue
			}
			at := c.layout.Locate(t.from)
			if held != nil && at.Set == last.Set && at.Puzzle == last.Puzzle {
				t.hand = held
				if later = append(later, t); len(later) == window && !flush() {
					return
				}
				continue
			}
			if last, held = at, nil; piece.Sliced {
				held = new(hand)
			} else if !flush() {
				return
			}
			if t.hand = held; !yield(t) {
				return
			}
		}
		flush()
	}
}

func (c *crew) do(ctx context.Context, w *worker, t task) error {
	var puzzle *dealt
	saved, began := t.from, time.Now()
	save := func(to int64) error {
		if to == saved {
			return nil
		}
		w.rows.Took(time.Since(began).Seconds())
		if err := c.journal.Save(saved, to, &w.rows); err != nil {
			return err
		}
		c.bar.Add(to - saved)
		err := c.scribe.catchUp(ctx)
		saved, began = to, time.Now()
		return err
	}
	for unit := t.from; unit < t.to; unit++ {
		whole := w.rows.Size()
		var err error
		if puzzle, err = c.doUnit(ctx, w, c.layout.Locate(unit), t.hand, puzzle); err != nil {
			w.rows.Truncate(whole)
			return cmp.Or(err, save(unit))
		}
		if w.rows.Size() > saveBytes || time.Since(began) > saveAfter {
			if err := save(unit + 1); err != nil {
				return err
			}
		}
	}
	return save(t.to)
}

// doUnit adds one unit's rows. It takes the puzzle of the unit before, if any, and returns its own.
func (c *crew) doUnit(ctx context.Context, w *worker, at cut.Place, h *hand, puzzle *dealt) (_ *dealt, err error) {
	set := c.study.sets[at.Set]
	switch {
	case ctx.Err() != nil:
		err = ctx.Err()
	case h != nil:
		h.once.Do(func() { h.dealt, h.err = w.deal(ctx, set, at.Puzzle) })
		puzzle, err = h.dealt, h.err
	case puzzle == nil || at.Episode == 0:
		puzzle, err = w.deal(ctx, set, at.Puzzle)
	}
	if err == nil && at.Episode == 0 {
		err = w.measure(ctx, puzzle)
	}
	if err != nil || at.Unplayed || puzzle.row.Status == invalid {
		return puzzle, err
	}
	e, repeat := set.seat(at.Episode)
	return puzzle, w.play(ctx, puzzle, e, repeat)
}
