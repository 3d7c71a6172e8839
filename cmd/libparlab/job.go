package main

import (
	"context"
	"os"
	"time"

	"github.com/parlab/parlab/internal/progress"
)

// A job is an operation that may take long. Python sees Ctrl-C only between
// calls, so it starts the job, waits in short turns, and closes it to cancel.
type job struct {
	cancel context.CancelFunc
	done   chan struct{}
	value  any // with err, set before done is closed
	err    error
}

const waitTurn = 50 * time.Millisecond

// asJob makes an operation that starts do, and returns the job's handle.
func asJob[R any](do func(context.Context, R) (any, error)) operation {
	return plain(func(request R) (any, error) {
		ctx, cancel := context.WithCancel(progress.To(context.Background(), os.Stderr))
		j := &job{cancel: cancel, done: make(chan struct{})}
		go func() {
			defer close(j.done)
			j.value, j.err = guard(func() (any, error) { return do(ctx, request) })
		}()
		return register(j), nil
	})
}

func (j *job) close() { j.cancel() }

// wait returns the job's result, or nil if a turn passes without one. A gym gets
// its handle only here, so that a job which is given up leaves nothing behind.
func wait(id handle) (any, error) {
	j, err := find[*job](id)
	if err != nil {
		return nil, err
	}
	select {
	case <-j.done:
	case <-time.After(waitTurn):
		return nil, nil
	}
	if g, ok := j.value.(*gym); ok {
		return g.describe(register(g)), nil
	}
	return j.value, j.err
}
