package main

import (
	"context"
	"time"
)

// A task is an operation that may take long. Python sees Ctrl-C only between
// calls, so it starts the task, waits in short turns, and closes it to cancel.
type task struct {
	cancel context.CancelFunc
	done   chan struct{}
	value  any // with err, set before done is closed
	err    error
}

const waitTurn = 50 * time.Millisecond

// asTask makes an operation that starts do, and returns the task's handle.
func asTask[R any](do func(context.Context, R) (any, error)) operation {
	return plain(func(request R) (any, error) {
		ctx, cancel := context.WithCancel(newContext())
		t := &task{cancel: cancel, done: make(chan struct{})}
		go func() {
			defer close(t.done)
			t.value, t.err = guard(func() (any, error) { return do(ctx, request) })
		}()
		return register(t), nil
	})
}

func (t *task) close() { t.cancel() }

// wait returns the task's result, or nil if a turn passes without one. A gym gets
// its handle only here, so that a task which is given up leaves nothing behind.
func wait(id handle) (any, error) {
	t, err := find[*task](id)
	if err != nil {
		return nil, err
	}
	select {
	case <-t.done:
	case <-time.After(waitTurn):
		return nil, nil
	}
	if g, ok := t.value.(*gym); ok {
		return g.describe(register(g)), nil
	}
	return t.value, t.err
}
