package experiments

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/parlab/parlab/experiments/internal/cut"
)

// A task is a stretch of a piece that is not yet saved.
type task struct {
	piece cut.Piece
	from  int64
	// shared is nil unless other tasks have episodes of the same puzzle.
	shared *sharedPuzzle

	mu sync.Mutex
	// next is the first unit that is not begun. Another worker may lower to, but not below next.
	next, to int64
}

// A sharedPuzzle is dealt by the first task that needs it.
type sharedPuzzle struct {
	once  sync.Once
	dealt *dealt
	err   error
}

// begin reports whether the unit, which is the next, is still the task's.
func (t *task) begin(unit int64) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.next = min(unit+1, t.to)
	return unit < t.to
}

func (t *task) left() int64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.to - t.next
}

// split takes off about the later half of the puzzles that are not begun, or returns nil.
func (t *task) split(layout *cut.Run) *task {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.next == t.to {
		return nil
	}
	for _, unit := range []int64{(t.next + t.to) / 2, t.to - 1} {
		if from := unit - layout.Locate(unit).Episode; from >= t.next && from > t.from {
			rest := &task{piece: t.piece, from: from, next: from, to: t.to}
			t.to = from
			return rest
		}
	}
	return nil
}

// patience is how long an idle worker waits before it splits another's task. A block
// that is split is compressed by the copier, so a cheap one is better left to end.
const patience = 100 * time.Millisecond

// A queue hands out tasks to goroutines. When none is left, it splits those under way.
type queue struct {
	layout *cut.Run

	mu       sync.Mutex
	pull     func() (*task, bool)
	underway []*task
	// ripe ends once patience has run out, or no task is under way. It is nil while there are new ones.
	ripe  context.Context
	ripen context.CancelFunc
}

// take returns the task that follows the one that a worker has done, if any, or nil at the end.
func (q *queue) take(ctx context.Context, done *task) *task {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.underway = slices.DeleteFunc(q.underway, func(t *task) bool { return t == done })
	t, ok := q.pull()
	if !ok {
		t = q.steal(ctx)
	}
	if t != nil {
		q.underway = append(q.underway, t)
	}
	return t
}

func (q *queue) steal(ctx context.Context) *task {
	if q.ripe == nil {
		q.ripe, q.ripen = context.WithTimeout(ctx, patience)
	}
	if len(q.underway) == 0 {
		q.ripen()
	}
	ripe := q.ripe
	q.mu.Unlock()
	<-ripe.Done()
	q.mu.Lock()
	left := map[*task]int64{}
	for _, t := range q.underway {
		left[t] = t.left()
	}
	slices.SortFunc(q.underway, func(a, b *task) int { return cmp.Compare(left[b], left[a]) })
	for _, t := range q.underway {
		if rest := t.split(q.layout); rest != nil {
			return rest
		}
	}
	return nil
}

// tasks yields the work that is left. Within each window, the first slices of
// all puzzles go before the others, so that workers prove different puzzles
// side by side instead of waiting for the same one.
func (s *scheduler) tasks() iter.Seq[*task] {
	const window = 256
	return func(yield func(*task) bool) {
		var (
			later   []*task
			last    cut.Place
			current *sharedPuzzle
		)
		flush := func() bool {
			defer func() { later = later[:0] }()
			return !slices.ContainsFunc(later, func(t *task) bool { return !yield(t) })
		}
		for t := range s.unsaved() {
			at := s.layout.Locate(t.from)
			if current != nil && at.Set == last.Set && at.Puzzle == last.Puzzle {
				t.shared = current
				later = append(later, t)
				if len(later) == window && !flush() {
					return
				}
				continue
			}
			last, current = at, nil
			if t.piece.Sliced {
				current = new(sharedPuzzle)
			} else if !flush() {
				return
			}
			t.shared = current
			if !yield(t) {
				return
			}
		}
		flush()
	}
}

// unsaved yields a task for each stretch that the journal lacked at the start, in order.
func (s *scheduler) unsaved() iter.Seq[*task] {
	return func(yield func(*task) bool) {
		for piece := range s.pieces {
			for from, to := range s.journal.Missing(piece.From, piece.To) {
				if !yield(&task{piece: piece, from: from, next: from, to: to}) {
					return
				}
			}
		}
	}
}
