package env

import (
	"image/color"
	"strings"

	"github.com/rivo/uniseg"
)

// A Picture is a position as a grid of labelled, coloured cells. Text, pages,
// frames and the terminal are all drawn from it.
type Picture struct {
	Columns, Rows int
	// Cells holds the rows from the top, each from the left.
	Cells []Cell
	// Captions, if any, stand beneath the columns: Tidy's shelf numbers.
	Captions []string
}

// A Cell holds one piece, or is vacant if Label is empty. Labels may be text
// that a user chose. Dark text must be readable on Fill.
type Cell struct {
	Label string
	Fill  color.RGBA
}

// String draws the picture as aligned text, with a dot for a vacant cell.
func (p Picture) String() string {
	labels := make([]string, 0, len(p.Cells)+len(p.Captions))
	for _, cell := range p.Cells {
		if cell.Label == "" {
			cell.Label = "."
		}
		labels = append(labels, cell.Label)
	}
	labels = append(labels, p.Captions...)
	width := 0
	for _, label := range labels {
		width = max(width, uniseg.StringWidth(label))
	}
	var text strings.Builder
	for i, label := range labels {
		text.WriteString(strings.Repeat(" ", width-uniseg.StringWidth(label)))
		text.WriteString(label)
		if (i+1)%p.Columns == 0 {
			text.WriteByte('\n')
		} else {
			text.WriteByte(' ')
		}
	}
	return text.String()
}
