package bulk

import (
	"bufio"
	"encoding/json"
	"io"
	"strconv"
	"strings"

	"github.com/parlab/parlab/internal/textio"
	"github.com/parlab/parlab/internal/usererr"
)

// A Sink takes a job's records in order, on one goroutine. Flush is called
// whenever the next record may be a while in coming, and at the end.
type Sink interface {
	Write(r *Record) error
	Flush() error
}

// Formats lists what NewWriter can write. The first is for people.
var Formats = []string{"table", "jsonl", "csv"}

// NewWriter returns a sink that writes records to w in one of the Formats.
func NewWriter(w io.Writer, format string, layout Layout) (Sink, error) {
	out := bufio.NewWriterSize(w, 64<<10)
	switch format {
	case "table":
		return newTable(out, layout), nil
	case "jsonl":
		return &lineWriter{Writer: out, layout: layout, appendRow: jsonRows(layout.columns())}, nil
	case "csv":
		return &lineWriter{Writer: out, layout: layout, appendRow: appendCSV, line: []byte(strings.Join(layout.columns(), ",") + "\n")}, nil
	}
	return nil, usererr.Unknown("format", format, Formats)
}

// A lineWriter writes a line for each record, with no allocation: at some
// microseconds a puzzle, encoding/json would cost as much as the search.
type lineWriter struct {
	*bufio.Writer
	layout    Layout
	appendRow func(line []byte, row []cell) []byte
	row       []cell
	line      []byte // holds the header until the first record
}

func (w *lineWriter) Write(r *Record) error {
	w.row = w.layout.cells(w.row[:0], r)
	line := w.appendRow(w.line, w.row)
	w.line = line[:0]
	_, err := w.Writer.Write(line)
	return err
}

func jsonRows(columns []string) func([]byte, []cell) []byte {
	keys := make([]string, len(columns))
	for i, name := range columns {
		keys[i] = "," + string(appendJSONText(nil, name)) + ":"
	}
	keys[0] = "{" + keys[0][1:]
	return func(line []byte, row []cell) []byte {
		for i := range row {
			switch line = append(line, keys[i]...); row[i].kind {
			case null:
				line = append(line, "null"...)
			case text:
				line = appendJSONText(line, row[i].text)
			case number:
				line = appendNumber(line, row[i].number)
			}
		}
		return append(line, "}\n"...)
	}
}

// plain tells the bytes that need no care in JSON or CSV.
var plain = func() (is [256]bool) {
	for c := byte(' '); c <= '~'; c++ {
		is[c] = c != '"' && c != '\\' && c != ','
	}
	return is
}()

func isPlain(s string) bool {
	for i := range len(s) {
		if !plain[s[i]] {
			return false
		}
	}
	return true
}

func appendJSONText(line []byte, s string) []byte {
	if isPlain(s) {
		return append(append(append(line, '"'), s...), '"')
	}
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // any string can be encoded
	return append(line, strings.TrimSuffix(quoted.String(), "\n")...)
}

func appendNumber(line []byte, n float64) []byte {
	if whole := int64(n); float64(whole) == n && n < 1<<62 {
		return strconv.AppendInt(line, whole, 10)
	}
	return strconv.AppendFloat(line, n, 'g', -1, 64)
}

// appendCSV writes nothing for null, and "" for empty text.
func appendCSV(line []byte, row []cell) []byte {
	for i := range row {
		switch row[i].kind {
		case number:
			line = appendNumber(line, row[i].number)
		case text:
			if s := textio.Escape(row[i].text); s != "" && isPlain(s) && !textio.IsComment(s) {
				line = append(line, s...)
			} else {
				line = append(line, quote(strings.ToValidUTF8(s, "?"))...)
			}
		}
		line = append(line, ',')
	}
	line[len(line)-1] = '\n'
	return line
}

func quote(cell string) string { return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"` }
