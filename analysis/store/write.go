package store

import "github.com/parlab/parlab/internal/arrowtable"

// A Writer takes a run's rows, each table's in order. It copies them.
type Writer struct {
	puzzles  *arrowtable.Writer[Puzzle]
	episodes *arrowtable.Writer[Episode]
	steps    *arrowtable.Writer[Step]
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

// WriteTables stores the rows that fill adds as the tables in dir, and sets
// m.Tables. The run is finished once the manifest is then written. A reader
// holds one batch of batchRows rows in memory; zero takes the usual 16,384.
func (m *Manifest) WriteTables(dir string, batchRows int, fill func(*Writer) error) error {
	files := tableFiles{dir, batchRows, map[string]Table{}}
	w := new(Writer)
	write := func() error { return fill(w) }
	write = within(files, puzzles, m.puzzleColumns(), &w.puzzles, write)
	write = within(files, episodes, episodeColumns(), &w.episodes, write)
	if m.HasSteps {
		write = within(files, steps, m.stepColumns(), &w.steps, write)
	}
	if err := write(); err != nil {
		return err
	}
	m.Tables = files.written
	return nil
}

type tableFiles struct {
	dir       string
	batchRows int
	written   map[string]Table
}

// within returns inner, wrapped so that one more table is open while it runs.
func within[R any](files tableFiles, name string, columns []arrowtable.Column[R], open **arrowtable.Writer[R], inner func() error) func() error {
	return func() error {
		digest, err := arrowtable.Write(tablePath(files.dir, name), columns, func(w *arrowtable.Writer[R]) error {
			*open = w
			if files.batchRows > 0 {
				w.BatchRows = files.batchRows
			}
			return inner()
		})
		files.written[name] = Table(digest)
		return err
	}
}
