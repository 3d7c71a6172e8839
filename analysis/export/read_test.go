package export_test

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/ipc"
	"github.com/apache/arrow/go/v15/parquet"
	"github.com/apache/arrow/go/v15/parquet/file"
)

// A row is as encoding/json reads it: every number is a float64.
type row = map[string]any

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, path ...string) *os.File {
	t.Helper()
	f, err := os.Open(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = f.Close() })
	return f
}

func decode(text io.Reader) (rows []row) {
	for d := json.NewDecoder(text); ; {
		var r row
		if err := d.Decode(&r); errors.Is(err, io.EOF) {
			return rows
		} else if err != nil {
			panic(err)
		}
		rows = append(rows, r)
	}
}

func readArrow(f *os.File) []row {
	r := must(ipc.NewFileReader(f))
	var text strings.Builder
	for i := range r.NumRecords() {
		if err := array.RecordToJSON(must(r.RecordAt(i)), &text); err != nil {
			panic(err)
		}
	}
	return decode(strings.NewReader(text.String()))
}

// readCSV takes each cell's type from the rows that are expected.
func readCSV(f *os.File, like []row) (rows []row) {
	records := must(csv.NewReader(f).ReadAll())
	for i, record := range records[1:] {
		r := row{}
		for c, name := range records[0] {
			var value any
			if _, isText := like[i][name].(string); isText {
				value = strings.TrimPrefix(record[c], "'")
			} else if record[c] != "" && json.Unmarshal([]byte(record[c]), &value) != nil {
				value = record[c]
			}
			r[name] = value
		}
		rows = append(rows, r)
	}
	return rows
}

func readParquet(f *os.File) (rows []row) {
	r := must(file.NewParquetReader(f))
	for g := range r.NumRowGroups() {
		group, first := r.RowGroup(g), len(rows)
		for range group.NumRows() {
			rows = append(rows, row{})
		}
		for c := range group.NumColumns() {
			column := must(group.Column(c))
			name, levels := column.Descriptor().ColumnPath()[0], must(group.MetaData().ColumnChunk(c)).NumValues()
			values, defined, repeated := readChunk(column, levels)
			at := first - 1
			for i, level := range defined {
				if repeated[i] == 0 {
					at++
					rows[at][name] = nil
				}
				if level < column.Descriptor().MaxDefinitionLevel() {
					continue
				}
				if list, _ := rows[at][name].([]any); column.Descriptor().MaxRepetitionLevel() > 0 {
					rows[at][name] = append(list, values[0])
				} else {
					rows[at][name] = values[0]
				}
				values = values[1:]
			}
		}
	}
	return rows
}

func readChunk(column file.ColumnChunkReader, n int64) (values []any, defined, repeated []int16) {
	defined, repeated = make([]int16, n), make([]int16, n)
	switch c := column.(type) {
	case *file.Int32ColumnChunkReader:
		values = readAll(c.ReadBatch, defined, repeated, func(v int32) any { return float64(v) })
	case *file.Int64ColumnChunkReader:
		values = readAll(c.ReadBatch, defined, repeated, func(v int64) any { return float64(v) })
	case *file.Float64ColumnChunkReader:
		values = readAll(c.ReadBatch, defined, repeated, func(v float64) any { return v })
	case *file.BooleanColumnChunkReader:
		values = readAll(c.ReadBatch, defined, repeated, func(v bool) any { return v })
	case *file.ByteArrayColumnChunkReader:
		values = readAll(c.ReadBatch, defined, repeated, func(v parquet.ByteArray) any { return string(v) })
	}
	return values, defined, repeated
}

func readAll[T any](read func(int64, []T, []int16, []int16) (int64, int, error), defined, repeated []int16, plain func(T) any) (values []any) {
	typed := make([]T, len(defined))
	_, n, err := read(int64(len(defined)), typed, defined, repeated)
	if err != nil {
		panic(err)
	}
	for _, v := range typed[:n] {
		values = append(values, plain(v))
	}
	return values
}
