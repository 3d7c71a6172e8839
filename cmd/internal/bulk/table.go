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
	row     []cell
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
		t.changed = t.changed || c.kind != null && !column.shown
		column.shown = column.shown || c.kind != null
		column.right = column.right || c.kind == number
		shown := c.String()
		if column.name == "id" && needsQuotes(c.text) {
			shown = quote(shown)
		}
		column.width = max(column.width, min(width(shown), widestColumn))
		t.held = append(t.held, shown)
	}
	if len(t.held) < batchSize*len(t.columns) {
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

// String spells the cell for a terminal.
func (c cell) String() string {
	switch {
	case c.kind == number && c.number == float64(int64(c.number)):
		return strconv.FormatInt(int64(c.number), 10)
	case c.kind == number:
		return strconv.FormatFloat(c.number, 'g', 4, 64)
	case c.text == "":
		return "-"
	case isPlain(c.text):
		return c.text
	}
	return textio.Printable(c.text)
}

func width(s string) int {
	if isPlain(s) {
		return len(s)
	}
	return uniseg.StringWidth(s)
}
