package export

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/parlab/parlab/internal/atomicfile"
)

// An encoder writes one file of a table.
type encoder interface {
	// add takes a row, which is valid during the call.
	add(row []cell) error
	finish() error
}

var encoders = map[Format]func(io.Writer, []column) (encoder, error){Parquet: newParquet, CSV: newCSV, JSONL: newJSONL}

var (
	splitColumn = column{name: "split", kind: text, about: "The side that the row is on: train, validation or test."}

	viewColumns = []column{
		{name: "observation", kind: numbers, about: "The observation before the action, flattened row by row."},
		{name: "action_mask", kind: numbers, about: "For each action number, 1 if it was legal before the action."},
		{name: "action_number", kind: whole, nullable: true, about: "The environment's number for the action; null if it has none."},
		{name: "next_observation", kind: numbers, about: "The observation after the action."},
		{name: "next_action_mask", kind: numbers, about: "The mask after the action; all 0 once the episode has terminated."},
	}
	bestColumn = column{
		name: "best_action_mask", kind: numbers, nullable: true,
		about: "For each action number, 1 if it begins a shortest route; null unless proved.",
	}
)

// A feed gives the rows of one exported table.
type feed struct {
	*walk
	output        output
	split, unique bool
	replay        *replay // nil without observations
	// next is the row to write, or nil at the end.
	next []cell
}

func (j *job) newFeed(w *walk, name string) *feed {
	f := &feed{walk: w, output: output{name: name, columns: slices.Clone(w.columns)}}
	f.unique = j.Split == ByState && name == steps
	if f.split = j.Split == ByPuzzle || f.unique; f.split {
		f.output.columns = append(f.output.columns, splitColumn)
	}
	if j.Observations && name == steps {
		f.replay = &replay{gyms: j.gyms}
		if f.output.columns = append(f.output.columns, viewColumns...); j.run.HasLabels {
			f.output.columns = append(f.output.columns, bestColumn)
		}
	}
	return f
}

// advance sets f.next.
func (f *feed) advance() error {
	for {
		more, err := f.walk.next()
		if more && f.replay != nil {
			err = f.replay.take(f.walk)
		}
		if err != nil || !more {
			f.next = nil
			return err
		}
		if !f.unique || f.job.census.isFirst(f.row) {
			return f.fill()
		}
	}
}

func (f *feed) fill() error {
	f.output.rows++
	f.next = append(f.next[:0], f.cells...)
	if f.split {
		s, err := f.side()
		if err != nil {
			return err
		}
		f.output.bySide[s]++
		f.next = append(f.next, cell{text: sides[s]})
	}
	if r := f.replay; r != nil {
		f.next = append(f.next, cell{numbers: r.before.observation}, cell{numbers: r.before.mask},
			cell{whole: int64(r.number), null: r.number < 0}, cell{numbers: r.after.observation}, cell{numbers: r.after.mask})
		if f.job.run.HasLabels {
			f.next = append(f.next, cell{numbers: r.best, null: r.best == nil})
		}
	}
	return nil
}

// fileName returns the path of a table, or of one of its parts, in the export.
func (j *job) fileName(table, part string) string {
	if j.PartRows == 0 {
		return table + "." + string(j.Format)
	}
	return table + "/part-" + part + "." + string(j.Format)
}

func (j *job) writeTables(ctx context.Context) error {
	for _, name := range j.tables() {
		if err := j.writeTable(ctx, name); err != nil {
			return err
		}
	}
	return nil
}

// writeTable writes at least one file, so that an empty table still shows its columns.
func (j *job) writeTable(ctx context.Context, name string) error {
	w, err := j.startWalk(ctx, name, "exporting "+name)
	if err != nil {
		return err
	}
	defer w.close()
	f := j.newFeed(w, name)
	err = f.advance()
	for part := 0; err == nil && (part == 0 || f.next != nil); part++ {
		// Readers take parts in the order of their names, so all have as many digits.
		digits := max(5, len(fmt.Sprint(j.run.Tables[name].Rows/int64(max(j.PartRows, 1)))))
		path := filepath.Join(j.out, j.fileName(name, fmt.Sprintf("%0*d", digits, part)))
		if err = os.MkdirAll(filepath.Dir(path), 0o777); err == nil {
			err = atomicfile.Write(path, func(dst io.Writer) error { return f.writePart(ctx, dst) })
		}
	}
	j.written = append(j.written, f.output)
	return err
}

func (f *feed) writePart(ctx context.Context, dst io.Writer) error {
	e, err := encoders[f.job.Format](dst, f.output.columns)
	if err != nil {
		return err
	}
	for rows := 0; f.next != nil && (f.job.PartRows == 0 || rows < f.job.PartRows); rows++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := e.add(f.next); err != nil {
			return err
		}
		if err := f.advance(); err != nil {
			return err
		}
	}
	return e.finish()
}
