package store

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"github.com/parlab/parlab/analysis/internal/sealed"
	"github.com/parlab/parlab/analysis/internal/table"
	"github.com/parlab/parlab/internal/bad"
	"github.com/parlab/parlab/internal/progress"
)

// A Part is a finished piece of a run: a stretch of each table, stored as
// parts/NAME.puzzles.arrow and so on. It exists once its receipt does,
// parts/NAME.json, which is written last.
type Part struct {
	Name     string `json:"name"`
	Identity string `json:"identity"`
	// Timings holds seconds by name.
	Timings map[string]float64 `json:"timings,omitempty"`
	Tables  map[string]Table   `json:"tables"`
}

func partPath(dir, name, suffix string) string {
	return filepath.Join(dir, "parts", name+"."+suffix)
}

func (p *Part) tablePath(dir, table string) string { return partPath(dir, p.Name, table+".arrow") }

// A Writer takes the rows of one part, each table's in order. It copies them.
type Writer struct {
	// Timings, if set, are kept in the part's receipt.
	Timings map[string]float64

	puzzles  *table.Writer[Puzzle]
	episodes *table.Writer[Episode]
	steps    *table.Writer[Step]
}

// Puzzle adds a row to the puzzles table.
func (w *Writer) Puzzle(row *Puzzle) error { return w.puzzles.Add(row) }

// Episode adds a row to the episodes table.
func (w *Writer) Episode(row *Episode) error { return w.episodes.Add(row) }

// Step adds a row to the steps table, if the run has one.
func (w *Writer) Step(row *Step) error {
	if w.steps == nil {
		return nil
	}
	return w.steps.Add(row)
}

// WritePart stores the rows that fill adds as a part of the run in dir.
// Goroutines and processes may write different parts at once.
func (m *Manifest) WritePart(dir, name string, fill func(*Writer) error) (*Part, error) {
	receipt := partPath(dir, name, "json")
	if err := os.MkdirAll(filepath.Dir(receipt), 0o777); err != nil {
		return nil, err
	}
	part := &Part{Name: name, Identity: m.Identity, Tables: map[string]Table{}}
	w := new(Writer)
	write := func() error { return fill(w) }
	write = within(dir, part, puzzles, m.puzzleColumns(), &w.puzzles, write)
	write = within(dir, part, episodes, episodeColumns(), &w.episodes, write)
	if m.HasSteps {
		write = within(dir, part, steps, m.stepColumns(), &w.steps, write)
	}
	if err := write(); err != nil {
		return nil, err
	}
	part.Timings = w.Timings
	return part, sealed.Write(receipt, format, part)
}

// within returns inner, wrapped so that one more of the part's tables is open while it runs.
func within[R any](dir string, part *Part, name string, columns []table.Column[R], open **table.Writer[R], inner func() error) func() error {
	return func() error {
		digest, err := table.Write(part.tablePath(dir, name), columns, func(w *table.Writer[R]) error {
			*open = w
			return inner()
		})
		part.Tables[name] = Table(digest)
		return err
	}
}

// ReadPart reads a part's receipt, and checks that it belongs to this run.
// If the part is not there, the error matches fs.ErrNotExist.
func (m *Manifest) ReadPart(dir, name string) (*Part, error) {
	part, receipt := new(Part), partPath(dir, name, "json")
	if err := sealed.Read(receipt, format, part); err != nil {
		return nil, err
	}
	if part.Identity != m.Identity || part.Name != name {
		return nil, bad.Errorf("%s is from another spec, program version or place in the run; remove it and run again", receipt)
	}
	return part, nil
}

// Verify checks the part's tables against its receipt.
func (p *Part) Verify(ctx context.Context, dir string) error {
	for _, name := range []string{puzzles, episodes, steps} {
		if digest, stored := p.Tables[name]; stored {
			if err := table.Verify(ctx, p.tablePath(dir, name), table.Digest(digest)); err != nil {
				return err
			}
		}
	}
	return nil
}

// Merge streams the parts, in the order given, into the run's tables, and sets
// m.Tables. The run is finished once the manifest is then written.
func (m *Manifest) Merge(ctx context.Context, dir string, parts []*Part) error {
	var rows int64
	for _, part := range parts {
		for _, t := range part.Tables {
			rows += t.Rows
		}
	}
	bar := progress.Start(ctx, fmt.Sprintf("writing the tables: %d rows", rows), rows)
	defer bar.Done()

	var p, e, s Table
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return join(ctx, dir, puzzles, m.puzzleColumns(), parts, bar, &p) })
	group.Go(func() error { return join(ctx, dir, episodes, episodeColumns(), parts, bar, &e) })
	if m.HasSteps {
		group.Go(func() error { return join(ctx, dir, steps, m.stepColumns(), parts, bar, &s) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	m.Tables = map[string]Table{puzzles: p, episodes: e}
	if m.HasSteps {
		m.Tables[steps] = s
	}
	return nil
}

func join[R any](ctx context.Context, dir, name string, columns []table.Column[R], parts []*Part, bar progress.Bar, result *Table) error {
	digest, err := table.Write(tablePath(dir, name), columns, func(w *table.Writer[R]) error {
		for _, part := range parts {
			for row, err := range table.Read(ctx, part.tablePath(dir, name), table.Digest(part.Tables[name]), columns) {
				if err != nil {
					return err
				}
				if err := w.Add(row); err != nil {
					return err
				}
			}
			bar.Add(part.Tables[name].Rows)
		}
		return nil
	})
	*result = Table(digest)
	return err
}
