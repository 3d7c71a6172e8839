package arrowtable

import (
	"io"

	"github.com/parlab/parlab/internal/atomicfile"
	"github.com/parlab/parlab/internal/textio"
)

// WriteCSV makes a CSV file of the rows.
func WriteCSV[R any](path string, columns []Column[R], rows []R) error {
	names, cells := make([]string, len(columns)), make([]textio.Cell, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	return atomicfile.Write(path, func(dst io.Writer) error {
		w, err := textio.NewCSV(dst, names)
		for r := 0; r < len(rows) && err == nil; r++ {
			for i, c := range columns {
				value, valid := c.cell(&rows[r])
				cells[i] = textio.CellOf(value).If(valid)
			}
			err = w.Write(cells)
		}
		return err
	})
}
