package arrowtable

import (
	"encoding/csv"
	"fmt"
	"io"

	"github.com/parlab/parlab/internal/atomicfile"
	"github.com/parlab/parlab/internal/textio"
)

// WriteCSV makes a CSV file of the rows. A null is an empty cell, and no text
// can become a spreadsheet's formula.
func WriteCSV[R any](path string, columns []Column[R], rows []R) error {
	return atomicfile.Write(path, func(dst io.Writer) error {
		w, record := csv.NewWriter(dst), make([]string, len(columns))
		for i, c := range columns {
			record[i] = c.Name
		}
		_ = w.Write(record) // Error reports the first failure
		for r := range rows {
			for i, c := range columns {
				record[i] = csvCell(c.cell(&rows[r]))
			}
			_ = w.Write(record)
		}
		w.Flush()
		return w.Error()
	})
}

func csvCell(value any, valid bool) string {
	if !valid {
		return ""
	}
	if text, ok := value.(string); ok {
		return textio.Escape(text)
	}
	return fmt.Sprint(value)
}
