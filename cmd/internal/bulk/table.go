package bulk

import (
	"bufio"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/parlab/parlab/internal/textio"
)

// A table lines up records for people. It streams, so it fits its columns to
// the rows that it has seen: they only widen, and one that has been null so far
// is left out. When a column appears, the header is written again.
type table struct {
	out     *bufio.Writer
	layout  Layout
	columns []tableColumn // in the order shown
	row     []textio.Cell
	held    []string // the cells of the rows not yet written, row by row
	changed bool
	started bool
}

type tableColumn struct {
	name  string
	index int // in a record's cells
	width int
	shown bool
	right bool // numbers are aligned right
}

// mostHeld is the most rows that wait for their columns to be fitted.
const mostHeld = 256

// widestColumn keeps one long cell from pushing every later row apart.
const widestColumn = 200

func newTable(out *bufio.Writer, layout Layout) *table {
	t := &table{out: out, layout: layout, changed: true}
	for i, name := range layout.columns() {
		t.columns = append(t.columns, tableColumn{name: name, index: i, width: len(name), shown: name == "par"})
	}
	long := []string{"puzzle", "route", "error", "note"} // these go last, so the figures stay on screen
	slices.SortStableFunc(t.columns, func(a, b tableColumn) int {
		return cmp.Compare(slices.Index(long, a.name), slices.Index(long, b.name))
	})
	return t
}

func (t *table) Write(r *Record) error {
	t.row = t.layout.cells(t.row[:0], r)
	for i := range t.columns {
		column := &t.columns[i]
		c := t.row[column.index]
		t.changed = t.changed || c.Kind != textio.Null && !column.shown
		column.shown = column.shown || c.Kind != textio.Null
		column.right = column.right || c.Kind == textio.Whole || c.Kind == textio.Real
		shown := show(c)
		if column.name == "id" && needsQuotes(c.Text) {
			shown = string(textio.AppendQuoted(nil, shown))
		}
		column.width = max(column.width, min(width(shown), widestColumn))
		t.held = append(t.held, shown)
	}
	if len(t.held) < mostHeld*len(t.columns) {
		return nil
	}
	return t.writeHeld()
}

func (t *table) Flush() error {
	if err := t.writeHeld(); err != nil {
		return err
	}
	return t.out.Flush()
}

func (t *table) writeHeld() (err error) {
	if t.changed && len(t.held) > 0 {
		if t.started {
			_ = t.out.WriteByte('\n') // a bufio.Writer keeps its error for the next write
		}
		names := make([]string, len(t.columns))
		for i, column := range t.columns {
			names[i] = column.name
		}
		t.held, t.changed, t.started = append(names, t.held...), false, true
	}
	for row := range slices.Chunk(t.held, len(t.columns)) {
		_, err = t.out.Write(t.appendRow(t.out.AvailableBuffer(), row))
	}
	t.held = t.held[:0]
	return err
}

var spaces = strings.Repeat(" ", widestColumn+2)

func (t *table) appendRow(line []byte, row []string) []byte {
	owed := 0 // spaces wait for a next cell, so that no line ends in them
	for i, column := range t.columns {
		if !column.shown {
			continue
		}
		line = append(line, spaces[:owed]...)
		padding := max(column.width-width(row[i]), 0)
		if column.right {
			line, padding = append(line, spaces[:padding]...), 0
		}
		line, owed = append(line, row[i]...), padding+2
	}
	return append(line, '\n')
}

// needsQuotes reports whether a row that began with this id would be read back as another, or as none.
func needsQuotes(id string) bool {
	return id == "-" || strings.HasPrefix(id, `"`) || strings.Contains(id, "  ") || textio.IsComment(id)
}

// show spells a cell for a terminal.
func show(c textio.Cell) string {
	switch {
	case c.Kind == textio.Whole:
		return strconv.FormatInt(c.Whole, 10)
	case c.Kind == textio.Real:
		return strconv.FormatFloat(c.Real, 'g', 4, 64)
	case c.Kind == textio.Flag:
		return strconv.FormatBool(c.Flag)
	case c.Text == "":
		return "-"
	case textio.IsPlain(c.Text):
		return c.Text
	}
	return textio.Printable(c.Text)
}

func width(s string) int {
	if textio.IsPlain(s) {
		return len(s)
	}
	return uniseg.StringWidth(s)
}
