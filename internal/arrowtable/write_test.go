package arrowtable

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/apache/arrow/go/v15/arrow/ipc"
	"pgregory.net/rapid"
)

type row struct {
	name   string
	number int
	flag   bool
}

var columns = []Column[row]{
	NonZero("name", "", func(r *row) *string { return &r.name }),
	Field("number", "A number.", func(r *row) *int { return &r.number }),
	NonZero("flag", "", func(r *row) *bool { return &r.flag }),
}

// written makes a file of that many rows, and returns its bytes. Each row is first added with some others that are taken back.
func written(t *rapid.T, path string, columns []Column[row], rows, batchRows, mistakes int) ([]byte, Digest) {
	digest, err := Write(path, columns, func(w *Writer[row]) error {
		w.BatchRows = batchRows
		for i := range rows {
			for range min(mistakes, batchRows-1-i%batchRows) {
				_ = w.Add(&row{"wrong", -1, i%2 == 0})
			}
			if !w.Rewind(int64(i)) || w.Rewind(int64(i-i%batchRows-1)) {
				t.Fatalf("row %d rewinds wrongly", i)
			}
			_ = w.Add(&row{strconv.Itoa(i)[min(i%3, 1):], i, i%5 == 0})
		}
		return nil
	})
	data, _ := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data, digest
}

func TestAFileIsAsArrowsOwnWriterMakesIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rows.arrow")
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		columns := columns[:rapid.IntRange(1, 3).Draw(t, "columns")]
		rows, batchRows := rapid.IntRange(0, 60).Draw(t, "rows"), rapid.IntRange(1, 30).Draw(t, "batch")
		rewound, _ := written(t, path, columns, rows, batchRows, 9)
		got, digest := written(t, path, columns, rows, batchRows, 0)
		var want positioned
		w, _ := ipc.NewFileWriter(&want, ipc.WithSchema(Schema(columns)), ipc.WithLZ4())
		for batch, err := range Batches(ctx, path, digest) {
			if err != nil || w.Write(batch) != nil {
				t.Fatal(err)
			}
		}
		if w.Close() != nil || !bytes.Equal(got, want.Bytes()) || !bytes.Equal(rewound, got) {
			t.Fatalf("%d bytes, %d with rows taken back, and Arrow writes %d", len(got), len(rewound), want.Len())
		}
	})
}
