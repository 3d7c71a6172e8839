package export

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/parlab/parlab/internal/textio"
)

// A lines encoder writes one line of text a row. CSV and JSON Lines spell
// numbers alike, and differ in how they frame them.
type lines struct {
	dst     io.Writer
	columns []column
	// before holds what precedes each cell, and end closes the line.
	before    []string
	end, null string
	listQuote string
	quote     func(line []byte, text string) []byte
	line      []byte
}

// newCSV quotes all text, so that readers can tell an empty text from a null.
func newCSV(dst io.Writer, columns []column) (encoder, error) {
	l := &lines{dst: dst, columns: columns, end: "\n", listQuote: `"`, quote: quoteCSV}
	var header []byte
	for i, c := range columns {
		l.before = append(l.before, ","[:min(i, 1)])
		header = append(append(header, l.before[i]...), c.name...)
	}
	_, err := dst.Write(append(header, l.end...))
	return l, err
}

func quoteCSV(line []byte, text string) []byte {
	return append(append(append(line, '"'), strings.ReplaceAll(textio.Escape(text), `"`, `""`)...), '"')
}

func newJSONL(dst io.Writer, columns []column) (encoder, error) { //nolint:unparam // as in encoders
	l := &lines{dst: dst, columns: columns, end: "}\n", null: "null", quote: quoteJSON}
	opening := "{"
	for _, c := range columns {
		l.before, opening = append(l.before, string(quoteJSON([]byte(opening), c.name))+":"), ","
	}
	return l, nil
}

func quoteJSON(line []byte, text string) []byte {
	if !strings.ContainsFunc(text, func(c rune) bool { return c < ' ' || c > '~' || c == '"' || c == '\\' }) {
		return append(append(append(line, '"'), text...), '"')
	}
	quoted, _ := json.Marshal(text) // any string can be
	return append(line, quoted...)
}

func (l *lines) add(row []cell) error {
	l.line = l.line[:0]
	for i := range row {
		l.line = l.spell(append(l.line, l.before[i]...), l.columns[i].kind, &row[i])
	}
	l.line = append(l.line, l.end...)
	_, err := l.dst.Write(l.line)
	return err
}

func (l *lines) spell(line []byte, k kind, c *cell) []byte {
	switch {
	case c.null, k == float && (math.IsNaN(c.real) || math.IsInf(c.real, 0)):
		return append(line, l.null...)
	case k == text:
		return l.quote(line, c.text)
	case k == whole:
		return strconv.AppendInt(line, c.whole, 10)
	case k == flag:
		return strconv.AppendBool(line, c.flag)
	case k == float:
		start := len(line)
		if line = strconv.AppendFloat(line, c.real, 'g', -1, 64); !bytes.ContainsAny(line[start:], ".e") {
			line = append(line, ".0"...) // or a reader would take the column for integers
		}
		return line
	}
	line = append(append(line, l.listQuote...), '[')
	for i, n := range c.numbers {
		if i > 0 {
			line = append(line, ',')
		}
		line = strconv.AppendInt(line, int64(n), 10)
	}
	return append(append(line, ']'), l.listQuote...)
}

func (l *lines) finish() error { return nil }
