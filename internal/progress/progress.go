// Package progress lets slow work deep in a library report to whoever started
// it. The destination travels in the context; without one, nothing is shown.
package progress

import (
	"context"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

type key struct{}

// A display serialises writers, since bars and notes come from many goroutines.
type display struct {
	mu       sync.Mutex
	w        io.Writer
	terminal bool
}

func (d *display) Write(p []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.w.Write(p)
}

// To returns a context whose work reports to w: with bars on a terminal, and
// with one line for each task anywhere else.
func To(ctx context.Context, w io.Writer) context.Context {
	file, ok := w.(*os.File)
	return context.WithValue(ctx, key{}, &display{w: w, terminal: ok && term.IsTerminal(int(file.Fd()))})
}

// Notef shows one line.
func Notef(ctx context.Context, format string, args ...any) {
	d, ok := ctx.Value(key{}).(*display)
	if !ok {
		return
	}
	if d.terminal {
		format = "\r\x1b[K" + format // wipe a bar that may be on the line
	}
	_, _ = fmt.Fprintf(d, format+"\n", args...) // a lost note must not fail the work
}

// A Bar follows one task. Goroutines may share it.
type Bar struct{ bar *progressbar.ProgressBar }

// Start begins a task of total units, or of unknown size if total is negative.
func Start(ctx context.Context, label string, total int64) Bar {
	d, ok := ctx.Value(key{}).(*display)
	if !ok || !d.terminal || total == 0 {
		Notef(ctx, "%s", label)
		return Bar{}
	}
	return Bar{progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(d),
		progressbar.OptionSetDescription(label),
		progressbar.OptionSetWidth(24),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionClearOnFinish(),
	)}
}

// Add records n more finished units.
func (b Bar) Add(n int64) {
	if b.bar != nil {
		_ = b.bar.Add64(n) // only fails on overshoot or a closed terminal
	}
}

// Done removes the bar.
func (b Bar) Done() {
	if b.bar != nil {
		_ = b.bar.Finish()
	}
}
