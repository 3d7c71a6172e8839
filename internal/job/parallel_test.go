package job

import (
	"context"
	"slices"
	"strings"
	"testing"
)

func TestEachDoesEveryTaskOnceOnNumberedWorkers(t *testing.T) {
	const workers = 3
	var done [100]int
	var byWorker [workers]int // no lock: a worker is one goroutine
	err := Each(t.Context(), workers, len(done), func(_ context.Context, worker, i int) error {
		done[i]++
		byWorker[worker]++
		return nil
	})
	if err != nil || slices.Min(done[:]) != 1 || byWorker[0]+byWorker[1]+byWorker[2] != len(done) {
		t.Errorf("the tasks were done %v times: %v", done, err)
	}
}

func TestAPanicIsAnErrorAndCancelsTheOtherTasks(t *testing.T) {
	err := Each(t.Context(), 2, 1<<30, func(ctx context.Context, _, i int) error {
		if i == 1 {
			panic("boom")
		}
		<-ctx.Done()
		return nil
	})
	if err == nil || !strings.HasPrefix(err.Error(), "panic: boom") {
		t.Errorf("got %v", err)
	}
}
