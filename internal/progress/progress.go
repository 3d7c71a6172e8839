// Package progress lets slow work deep in a library report to whoever started
// it. The destination travels in the context; without one, nothing is shown.
package progress

import (
	"context"
	"fmt"
	"io"
	"sync"
)

// A Display shows notes and tasks, which come from many goroutines.
type Display interface {
	Note(line string)
	// Start begins a task, or returns nil if it does not follow it.
	Start(label string, total int64) Task
}

// A Task is work that a display follows.
type Task interface {
	Add(units int64)
	Done()
}

type key struct{}

// With returns a context whose work reports to the display.
func With(ctx context.Context, d Display) context.Context { return context.WithValue(ctx, key{}, d) }

// To returns a context whose work writes a line to w for each note and each task.
func To(ctx context.Context, w io.Writer) context.Context { return With(ctx, &lines{w: w}) }

type lines struct {
	mu sync.Mutex
	w  io.Writer
}

func (l *lines) Note(line string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	fmt.Fprintln(l.w, line) // a lost note must not fail the work
}

func (l *lines) Start(label string, _ int64) Task {
	l.Note(label)
	return nil
}

// Notef shows one line.
func Notef(ctx context.Context, format string, args ...any) {
	if d, ok := ctx.Value(key{}).(Display); ok {
		d.Note(fmt.Sprintf(format, args...))
	}
}

// A Bar follows one task. Goroutines may share it, and the zero value shows nothing.
type Bar struct{ task Task }

// Start begins a task of total units, or of unknown size if total is negative.
func Start(ctx context.Context, label string, total int64) Bar {
	if d, ok := ctx.Value(key{}).(Display); ok {
		return Bar{d.Start(label, total)}
	}
	return Bar{}
}

// Add records n more finished units.
func (b Bar) Add(n int64) {
	if b.task != nil {
		b.task.Add(n)
	}
}

// Done removes the bar.
func (b Bar) Done() {
	if b.task != nil {
		b.task.Done()
	}
}
