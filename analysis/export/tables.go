package export

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/parlab/parlab/internal/atomicfile"
	"github.com/parlab/parlab/internal/textio"
)

// An encoder writes one file of a table.
type encoder interface {
	// add takes a row, which is valid during the call.
	add(row []textio.Cell) error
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

// A rowSource gives the rows of one exported table.
type rowSource struct {
	*walk
	output        output
	split, unique bool
	replay        *replay // nil without observations
	// next is the row to write, or nil at the end.
	next []textio.Cell
}

func (e *exporter) newRowSource(w *walk, name string) *rowSource {
	f := &rowSource{walk: w, output: output{name: name, columns: slices.Clone(w.columns)}}
	f.unique = e.Split == ByState && name == steps
	f.split = e.Split == ByPuzzle || f.unique
	if f.split {
		f.output.columns = append(f.output.columns, splitColumn)
	}
	if e.Observations && name == steps {
		f.replay = &replay{gyms: e.gyms}
		f.output.columns = append(f.output.columns, viewColumns...)
		if e.run.HasLabels {
			f.output.columns = append(f.output.columns, bestColumn)
		}
	}
	return f
}

// advance sets f.next.
func (f *rowSource) advance() error {
	for {
		more, err := f.walk.next()
		if more && f.replay != nil {
			err = f.replay.take(f.walk)
		}
		if err != nil || !more {
			f.next = nil
			return err
		}
		if !f.unique || f.exporter.stateCounts.isFirst(f.row) {
			return f.fill()
		}
	}
}

func (f *rowSource) fill() error {
	f.output.rows++
	f.next = append(f.next[:0], f.cells...)
	if f.split {
		s, err := f.side()
		if err != nil {
			return err
		}
		f.output.bySide[s]++
		f.next = append(f.next, textio.CellOf(sides[s]))
	}
	if r := f.replay; r != nil {
		f.next = append(f.next, listCell(r.before.observation), listCell(r.before.mask),
			textio.CellOf(r.number).If(r.number >= 0), listCell(r.after.observation), listCell(r.after.mask))
		if f.exporter.run.HasLabels {
			f.next = append(f.next, listCell(r.best).If(r.best != nil))
		}
	}
	return nil
}

func listCell(list []uint8) textio.Cell { return textio.Cell{Kind: textio.List, List: list} }

// fileName returns the path of a table, or of one of its parts, in the export.
func (e *exporter) fileName(table, part string) string {
	if e.PartRows == 0 {
		return table + "." + string(e.Format)
	}
	return table + "/part-" + part + "." + string(e.Format)
}

// mostParts is how many files the table has if all of its rows are chosen.
func (e *exporter) mostParts(table string) int {
	if e.PartRows == 0 {
		return 1
	}
	return max(1, int((e.run.Tables[table].Rows-1)/int64(e.PartRows))+1)
}

// partName gives all parts as many digits, since readers take them in the order of their names.
func (e *exporter) partName(table string, part int) string {
	digits := max(5, len(fmt.Sprint(e.run.Tables[table].Rows/int64(max(e.PartRows, 1)))))
	return e.fileName(table, fmt.Sprintf("%0*d", digits, part))
}

func (e *exporter) writeTables(ctx context.Context) error {
	for _, name := range e.tables() {
		if err := e.writeTable(ctx, name); err != nil {
			return err
		}
	}
	return nil
}

// writeTable writes at least one file, so that an empty table still shows its columns.
func (e *exporter) writeTable(ctx context.Context, name string) error {
	w, err := e.startWalk(ctx, name, "exporting "+name)
	if err != nil {
		return err
	}
	defer w.close()
	f := e.newRowSource(w, name)
	err = f.advance()
	for part := 0; err == nil && (part == 0 || f.next != nil); part++ {
		path := filepath.Join(e.out, e.partName(name, part))
		err = os.MkdirAll(filepath.Dir(path), 0o777)
		if err == nil {
			err = atomicfile.Write(path, func(dst io.Writer) error { return f.writePart(ctx, dst) })
		}
	}
	e.written = append(e.written, f.output)
	return err
}

func (f *rowSource) writePart(ctx context.Context, dst io.Writer) error {
	file, err := encoders[f.exporter.Format](dst, f.output.columns)
	if err != nil {
		return err
	}
	for rows := 0; f.next != nil && (f.exporter.PartRows == 0 || rows < f.exporter.PartRows); rows++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := file.add(f.next); err != nil {
			return err
		}
		if err := f.advance(); err != nil {
			return err
		}
	}
	return file.finish()
}
