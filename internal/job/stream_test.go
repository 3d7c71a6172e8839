package job

import (
	"context"
	"errors"
	"strings"
	"testing"
)

// sinkFunc is a Sink with nothing to flush.
type sinkFunc func(*int) error

func (f sinkFunc) Write(n *int) error { return f(n) }
func (sinkFunc) Flush() error         { return nil }

func count(n int) func(Feed[int]) error {
	return func(p Feed[int]) error {
		for i := 0; i < n && p.Put(i); {
			i++
		}
		return nil
	}
}

func TestASlowTaskHoldsUpNeitherEarlierOutputsNorLaterTasks(t *testing.T) {
	firstWritten, lastDone := make(chan struct{}), make(chan struct{})
	sink := sinkFunc(func(r *int) error {
		if *r == 0 {
			close(firstWritten)
		}
		return nil
	})
	err := Stream(t.Context(), 2, sink, count(4), func(_ context.Context, i *int, _ int) (int, error) {
		switch *i {
		case 1:
			<-firstWritten
			<-lastDone
		case 3:
			close(lastDone)
		}
		return *i, nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlyALoneInputGetsEveryCore(t *testing.T) {
	for tasks, want := range map[int]int{1: 3, 2: 1, batchSize + 1: 1} {
		err := Stream(t.Context(), 3, sinkFunc(func(*int) error { return nil }), count(tasks), func(_ context.Context, _ *int, cores int) (int, error) {
			if cores != want {
				t.Errorf("one of %d tasks got %d cores, want %d", tasks, cores, want)
			}
			return 0, nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestAFailureStopsAnEndlessJob(t *testing.T) {
	const endless = 1 << 30
	full, written := errors.New("disk full"), 0
	err := Stream(t.Context(), 2, sinkFunc(func(*int) error { return full }), count(endless),
		func(context.Context, *int, int) (int, error) { return 0, nil })
	if !errors.Is(err, full) {
		t.Errorf("got %v, want the sink's error", err)
	}
	err = Stream(t.Context(), 2, sinkFunc(func(*int) error { written++; return nil }), count(endless),
		func(_ context.Context, i *int, _ int) (int, error) { return 1 / (*i - 300), nil })
	if err == nil || !strings.Contains(err.Error(), "by zero\nwhile working on number 301 ") || written != 300 {
		t.Errorf("got %d outputs and %v, want 300 and the panic", written, err)
	}
}
