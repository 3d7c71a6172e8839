package tune

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io"
	"slices"
	"strconv"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/atomicfile"
	"github.com/parlab/parlab/internal/packfile"
	"github.com/parlab/parlab/internal/textio"
	"github.com/parlab/parlab/internal/tuning"
)

// A sheet is a pack as columns and rows. A cell is nil, a string, a float64 or a bool.
type sheet struct {
	columns []string
	rows    [][]any
}

func newSheet(levels []tuning.Level) sheet {
	s := sheet{columns: []string{"id", "level", "puzzle", "par", "route", "target", "estimate", "low", "high", "reached"}}
	for _, l := range levels {
		var par, value, low, high any
		if l.Par != nil {
			par = float64(*l.Par)
		}
		if e := l.Estimate; e != nil {
			value, low, high = e.Value, e.Low, e.High
		}
		s.rows = append(s.rows, []any{l.ID, float64(l.Level), l.Puzzle, par, l.Route, l.Target, value, low, high, l.Reached})
	}
	index := map[string]int{} // of the columns, by their folded names
	for row, l := range levels {
		if l.Stars != (env.StarTimes{}) {
			s.set(index, row, "two_stars", l.Stars.Two)
			s.set(index, row, "three_stars", l.Stars.Three)
		}
		if l.Capacity > 0 {
			s.set(index, row, "capacity", float64(l.Capacity))
		}
		if l.Date != "" {
			s.set(index, row, "date", l.Date)
		}
	}
	ours := slices.Clone(s.columns)
	for row, l := range levels {
		for _, field := range l.Extra {
			if !slices.Contains(ours, textio.Fold(field[0])) {
				s.set(index, row, field[0], field[1])
			}
		}
	}
	return s
}

// set fills a cell, and adds its column if that is new.
func (s *sheet) set(index map[string]int, row int, name string, value any) {
	column, known := index[textio.Fold(name)]
	if !known {
		column, index[textio.Fold(name)] = len(s.columns), len(s.columns)
		s.columns = append(s.columns, name)
		for i := range s.rows {
			s.rows[i] = append(s.rows[i], nil)
		}
	}
	s.rows[row][column] = value
}

func (s sheet) writeCSV(path string) error {
	records := make([][]string, 1+len(s.rows))
	for _, name := range s.columns {
		records[0] = append(records[0], textio.Escape(name))
	}
	for i, row := range s.rows {
		for _, cell := range row {
			records[1+i] = append(records[1+i], csvCell(cell))
		}
	}
	return atomicfile.Write(path, func(w io.Writer) error { return csv.NewWriter(w).WriteAll(records) })
}

func csvCell(cell any) string {
	switch cell := cell.(type) {
	case string:
		return textio.Escape(cell)
	case float64:
		return strconv.FormatFloat(cell, 'f', -1, 64)
	case bool:
		return strconv.FormatBool(cell)
	}
	return ""
}

// writeJSON writes each row as an object, with its fields in the columns' order.
func (s sheet) writeJSON(path string) error {
	var levels bytes.Buffer
	encoder := json.NewEncoder(&levels)
	encoder.SetEscapeHTML(false) // routes hold ">"
	separator := "[{"
	for _, row := range s.rows {
		for i, cell := range row {
			levels.WriteString(separator)
			_ = encoder.Encode(s.columns[i]) // text always encodes
			levels.WriteString(":")
			if err := encoder.Encode(cell); err != nil {
				return err
			}
			separator = ","
		}
		separator = "},{"
	}
	levels.WriteString("}]")
	file, err := packfile.Encode(levels.Bytes())
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(path, file)
}
