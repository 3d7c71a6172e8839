package export

import (
	"io"

	"github.com/parlab/parlab/internal/textio"
)

// A textFile is a table as CSV or JSON Lines.
type textFile struct{ *textio.RowWriter }

func newTextFile(w *textio.RowWriter) textFile {
	w.ShowTypes = true
	return textFile{w}
}

func newCSV(dst io.Writer, columns []column) (encoder, error) {
	w, err := textio.NewCSV(dst, namesOf(columns))
	return newTextFile(w), err
}

func newJSONL(dst io.Writer, columns []column) (encoder, error) { //nolint:unparam // as in encoders
	return newTextFile(textio.NewJSONLines(dst, namesOf(columns))), nil
}

func (f textFile) add(row []textio.Cell) error { return f.Write(row) }
func (textFile) finish() error                 { return nil }

func namesOf(columns []column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.name
	}
	return names
}
