// Package memo lets a job that does the same things in the same order go on after an
// interruption. The job simply starts again, and each piece of work that was finished
// is answered from a journal.
//
// Pieces are known by their place in that order alone. So calls of [Each] must come from
// one goroutine, and the journal's label must cover all that decides them.
package memo

import (
	"context"
	"encoding/json"

	"github.com/parlab/parlab/experiments/internal/journal"
	"github.com/parlab/parlab/internal/job"
	"github.com/parlab/parlab/internal/progress"
)

type memo struct {
	journal *journal.Journal
	next    int64 // the first piece of the next call
}

type key struct{}

// Within calls do with a context in which [Each] keeps its results in the journal at path.
func Within(ctx context.Context, path, label string, do func(context.Context) error) error {
	if journal.Progress(path) > 0 {
		progress.Notef(ctx, "going on from where the job was interrupted")
	}
	j, err := journal.Open(ctx, path, label)
	if err != nil {
		return err
	}
	defer func() { _ = j.Close() }() // every record was checked as it was written
	return do(context.WithValue(ctx, key{}, &memo{journal: j}))
}

// Each is [job.Each] for work with results, which must come through JSON unchanged.
// It adds one to the bar for each.
func Each[T any](ctx context.Context, workers, n int, bar progress.Bar, do func(ctx context.Context, worker, i int) (T, error)) ([]T, error) {
	m, _ := ctx.Value(key{}).(*memo)
	var first int64
	if m != nil {
		first, m.next = m.next, m.next+int64(n)
		ctx = context.WithValue(ctx, key{}, nil) // the workers come in no order
	}
	results := make([]T, n)
	return results, job.Each(ctx, workers, n, func(ctx context.Context, worker, i int) (err error) {
		defer bar.Add(1)
		piece := first + int64(i)
		if known, err := m.recall(piece, &results[i]); known || err != nil {
			return err
		}
		if results[i], err = do(ctx, worker, i); err != nil || ctx.Err() != nil {
			return err
		}
		return m.keep(piece, results[i])
	})
}

func (m *memo) recall(piece int64, result any) (known bool, err error) {
	if m == nil {
		return false, nil
	}
	next, err := m.journal.Load(piece, func(text []byte) error { return json.Unmarshal(text, result) })
	return next > piece, err
}

func (m *memo) keep(piece int64, result any) error {
	if m == nil {
		return nil
	}
	text, err := json.Marshal(result)
	if err != nil {
		return err
	}
	return m.journal.Save(piece, piece+1, nil, text)
}
