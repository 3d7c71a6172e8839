package ida

import (
	"context"
	"sync"
	"sync/atomic"
)

// A lazy value is made once. Unlike with sync.OnceValues, a wait for it can be
// cancelled, and an attempt that failed is made again.
type lazy[T any] struct {
	value atomic.Pointer[T]
	once  sync.Once
	turn  chan struct{}
}

func (l *lazy[T]) get(ctx context.Context, open func(context.Context) (T, error)) (value T, err error) {
	if made := l.value.Load(); made != nil {
		return *made, nil
	}
	l.once.Do(func() { l.turn = make(chan struct{}, 1) })
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
	case <-ctx.Done():
		return value, ctx.Err()
	}
	if made := l.value.Load(); made != nil {
		return *made, nil
	}
	value, err = open(ctx)
	if err == nil {
		l.value.Store(new(value))
	}
	return value, err
}
