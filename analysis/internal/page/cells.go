package page

import (
	"fmt"
	"strconv"
)

// Text returns a cell of text.
func Text(text string) Cell { return Cell{Text: text} }

// Number returns a cell that shows text and sorts by value. A NaN sorts last.
func Number(value float64, text string) Cell { return Cell{Text: text, Value: value, Numeric: true} }

// Count returns a cell with a whole number.
func Count(n int) Cell { return Number(float64(n), strconv.Itoa(n)) }

// Estimate returns a cell with a value, and beneath it its interval if it has one.
func Estimate(value, low, high float64, format func(float64) string) Cell {
	cell := Number(value, format(value))
	if low < high {
		cell.Detail = format(low) + " to " + format(high)
	}
	return cell
}

// mostRows keeps a page small.
const mostRows = 1000

// Shortened cuts a long table short, and names the file that has the rest.
func (t Table) Shortened(file string) Table { return t.Cut(mostRows, file) }

// Cut is Shortened, to that many rows.
func (t Table) Cut(rows int, file string) Table {
	if len(t.Rows) > rows {
		t.Note += fmt.Sprintf(" These are the first %d of %d rows; %s has the rest.", rows, len(t.Rows), file)
		t.Rows = t.Rows[:rows]
	}
	return t
}
