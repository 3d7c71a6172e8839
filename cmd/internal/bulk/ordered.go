package bulk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/parlab/parlab/internal/usererr"
)

// A hand-off between goroutines costs about as much as solving a room, so tasks
// travel in batches. But a task may also take minutes, so a batch belongs to no
// one worker: all of them take its tasks one by one, and the writer looks in on
// an unfinished batch now and then.
const (
	batchSize = 256
	lookIn    = 50 * time.Millisecond
)

// maxWorkers is the most goroutines that a job may ask for.
const maxWorkers = 1024

type batch[T any] struct {
	tasks []task[T]
	alone bool         // its one task may be the whole job
	taken atomic.Int32 // tasks[:taken] have a worker
	left  atomic.Int32 // tasks not yet done
	done  chan struct{}
}

type task[T any] struct {
	input  T
	record Record
	err    error
	done   atomic.Bool
}

// A pipeline turns inputs into records on several goroutines, keeping their order.
type pipeline[T any] struct {
	ctx     context.Context
	workers int
	// work gets the number of cores that this one task may use.
	work      func(ctx context.Context, input *T, cores int) (Record, error)
	toWorkers chan *batch[T]
	toWriter  chan *batch[T]
	filling   []task[T] // the feed's
	sent      bool      // the feed's
	written   int       // the writer's
}

// inOrder has feed put inputs into a pipeline, and writes their records to sink.
// It returns at the first error, without waiting for a feed that is stuck in a read.
func inOrder[T any](ctx context.Context, workers int, sink Sink,
	feed func(*pipeline[T]) error, work func(context.Context, *T, int) (Record, error),
) error {
	if workers < 0 || workers > maxWorkers {
		return usererr.Errorf("%d workers are out of range; give 1 to %d, or 0 for one on each core", workers, maxWorkers)
	}
	if workers == 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	ctx, cancel := context.WithCancel(ctx)
	p := &pipeline[T]{
		ctx: ctx, workers: workers, work: work,
		toWorkers: make(chan *batch[T], 4*workers), toWriter: make(chan *batch[T], 4+workers/4),
	}
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()
	for range workers {
		running.Go(p.serve)
	}
	var feedErr error
	go func() {
		feedErr = guarded(func() error { return feed(p) })
		p.send()
		close(p.toWriter)
	}()
	if err := p.write(sink); err != nil {
		_ = sink.Flush() // keep what was finished; the first error is the one to tell
		return err
	}
	return feedErr
}

// put adds an input, and reports whether more are wanted.
func (p *pipeline[T]) put(input T) bool {
	if p.filling == nil {
		p.filling = make([]task[T], 0, batchSize)
	}
	if p.filling = append(p.filling, task[T]{input: input}); len(p.filling) < cap(p.filling) {
		return true
	}
	p.send()
	return p.ctx.Err() == nil
}

// send hands over the inputs put so far. A feed calls it before it may block.
func (p *pipeline[T]) send() {
	n := len(p.filling)
	if n == 0 {
		return
	}
	b := &batch[T]{tasks: p.filling, alone: n == 1 && !p.sent, done: make(chan struct{})}
	b.left.Store(int32(n))
	if p.filling, p.sent = p.filling[n:], true; cap(p.filling) == 0 {
		p.filling = nil
	}
	for range min(p.workers, n) {
		p.offer(p.toWorkers, b)
	}
	p.offer(p.toWriter, b)
}

func (p *pipeline[T]) offer(to chan<- *batch[T], b *batch[T]) {
	select {
	case to <- b:
	case <-p.ctx.Done():
	}
}

func (p *pipeline[T]) serve() {
	for {
		select {
		case <-p.ctx.Done():
			return
		case b := <-p.toWorkers:
			p.help(b)
		}
	}
}

// help does tasks of b until each has a worker.
func (p *pipeline[T]) help(b *batch[T]) {
	cores := 1
	if b.alone {
		cores = p.workers
	}
	for i := int(b.taken.Add(1)) - 1; i < len(b.tasks) && p.ctx.Err() == nil; i = int(b.taken.Add(1)) - 1 {
		t := &b.tasks[i]
		t.err = guarded(func() (err error) {
			t.record, err = p.work(p.ctx, &t.input, cores)
			return err
		})
		t.done.Store(true)
		if b.left.Add(-1) == 0 {
			close(b.done)
		}
	}
}

var errPanic = errors.New("panic")

// guarded turns a panic into an error. On these goroutines no caller could
// recover it, and the caller may be a Python interpreter.
func guarded(do func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v\n%s", errPanic, cause, debug.Stack())
		}
	}()
	return do()
}

func (p *pipeline[T]) write(sink Sink) error {
	ticker := time.NewTicker(lookIn)
	defer ticker.Stop()
	for {
		if len(p.toWriter) == 0 {
			if err := sink.Flush(); err != nil {
				return err
			}
		}
		select {
		case <-p.ctx.Done():
			return p.ctx.Err()
		case b, open := <-p.toWriter:
			if !open {
				return cmp.Or(sink.Flush(), p.ctx.Err())
			}
			if err := p.writeBatch(b, sink, ticker.C); err != nil {
				return err
			}
		}
	}
}

func (p *pipeline[T]) writeBatch(b *batch[T], sink Sink, tick <-chan time.Time) error {
	for tasks := b.tasks; ; {
		select {
		case <-b.done:
		case <-tick:
		case <-p.ctx.Done():
		}
		for ; len(tasks) > 0 && tasks[0].done.Load(); tasks = tasks[1:] {
			if err := tasks[0].err; errors.Is(err, errPanic) {
				return fmt.Errorf("puzzle %d: %w", p.written+1, err)
			} else if err != nil {
				return err
			}
			p.written++
			if err := sink.Write(&tasks[0].record); err != nil {
				return err
			}
		}
		if len(tasks) == 0 {
			return nil
		}
		if err := cmp.Or(sink.Flush(), p.ctx.Err()); err != nil {
			return err
		}
	}
}
