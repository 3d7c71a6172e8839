package job

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/parlab/parlab/internal/usererr"
)

const maxWorkers = 1024

// Cores returns how many goroutines can run at once.
func Cores() int { return runtime.GOMAXPROCS(0) }

// Workers checks a number of workers that a user asked for. Zero stands for every core.
func Workers(asked int) (int, error) {
	if asked < 0 || asked > maxWorkers {
		return 0, usererr.Errorf("%d workers are out of range; give 1 to %d, or 0 for every core", asked, maxWorkers)
	}
	return cmp.Or(asked, Cores()), nil
}

// Each calls do for every i below n, on at most that many workers, which are
// numbered from 0. The first error or panic cancels the rest, and is returned
// unless ctx itself is done.
func Each(ctx context.Context, workers, n int, do func(ctx context.Context, worker, i int) error) error {
	group, running := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for worker := range min(workers, n) {
		group.Go(func() (err error) {
			defer Recover(&err, nil)
			for err == nil && running.Err() == nil {
				i := int(taken.Add(1)) - 1
				if i >= n {
					break
				}
				err = do(running, worker, i)
			}
			return err
		})
	}
	err := group.Wait()
	return cmp.Or(ctx.Err(), err)
}

// Recover turns a panic into *err, if it is deferred. The function doing, if
// there is one, completes "while ..." with what it takes to see the panic again.
func Recover(err *error, doing func() string) {
	cause := recover()
	if cause == nil {
		return
	}
	when := ""
	if doing != nil {
		when = "\nwhile " + doing()
	}
	*err = fmt.Errorf("panic: %v%s\n\n%s", cause, when, debug.Stack())
}
