// Package progressbar shows the progress of jobs on a terminal.
package progressbar

import (
	"context"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/parlab/parlab/internal/progress"
)

// To returns a context whose work reports to w: with bars on a terminal, and
// with one line for each task anywhere else.
func To(ctx context.Context, w io.Writer) context.Context {
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return progress.With(ctx, &terminal{w: w})
	}
	return progress.To(ctx, w)
}

// A terminal takes one write at a time.
type terminal struct {
	mu sync.Mutex
	w  io.Writer
}

func (t *terminal) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.w.Write(p)
}

func (t *terminal) Note(line string) {
	const wipeLine = "\r\x1b[K" // a bar may be on it
	fmt.Fprintln(t, wipeLine+line)
}

func (t *terminal) Start(label string, total int64) progress.Task {
	if total == 0 {
		t.Note(label)
		return nil
	}
	return bar{progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(t),
		progressbar.OptionSetDescription(label),
		progressbar.OptionSetWidth(24),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionClearOnFinish(),
	)}
}

// A bar drops its errors, which tell only of overshoot or a closed terminal.
type bar struct{ *progressbar.ProgressBar }

func (b bar) Add(units int64) { _ = b.Add64(units) }
func (b bar) Done()           { _ = b.Finish() }
