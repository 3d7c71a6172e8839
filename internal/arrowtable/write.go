package arrowtable

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/ipc"
	"github.com/apache/arrow/go/v15/arrow/memory"

	"github.com/parlab/parlab/internal/atomicfile"
)

// A Digest vouches for one file.
type Digest struct {
	Rows   int64  `json:"rows"`
	Bytes  int64  `json:"bytes"`
	SHA256 string `json:"sha256"`
}

// A Writer appends rows to a file.
type Writer[R any] struct {
	// BatchRows is the size of every batch but the last. Set it before the first row.
	BatchRows int

	file    *ipc.FileWriter
	schema  *arrow.Schema
	buffers []buffer[R]
	valid   []bitmap
	decoder decoder
	pending int
	rows    int64
}

// Write makes the file at path, whole or not at all, from the rows that fill adds.
func Write[R any](path string, columns []Column[R], fill func(*Writer[R]) error) (digest Digest, err error) {
	err = atomicfile.Write(path, func(dst io.Writer) (err error) {
		out := &hashingWriter{dst: dst, hash: sha256.New()}
		w := &Writer[R]{BatchRows: 1 << 14, schema: Schema(columns), valid: make([]bitmap, len(columns))}
		for _, c := range columns {
			w.buffers = append(w.buffers, c.newBuffer())
		}
		if w.file, err = ipc.NewFileWriter(out, ipc.WithSchema(w.schema), ipc.WithLZ4()); err != nil {
			return err
		}
		if err := fill(w); err != nil {
			return err
		}
		if err := errors.Join(w.flush(), w.file.Close()); err != nil {
			return err
		}
		digest = Digest{Rows: w.rows, Bytes: out.size, SHA256: hex.EncodeToString(out.hash.Sum(nil))}
		return nil
	})
	return digest, err
}

// WriteAll is Write for rows that are all in memory.
func WriteAll[R any](path string, columns []Column[R], rows []R) (Digest, error) {
	return Write(path, columns, func(w *Writer[R]) error {
		for i := range rows {
			if err := w.Add(&rows[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

// Add copies the row, which the caller may then reuse.
func (w *Writer[R]) Add(row *R) error {
	for i, b := range w.buffers {
		w.valid[i].add(b.Add(row))
	}
	return w.endRow()
}

func (w *Writer[R]) endRow() error {
	w.rows++
	w.pending++
	if w.pending < w.BatchRows {
		return nil
	}
	return w.flush()
}

func (w *Writer[R]) flush() error {
	rows := w.pending
	if rows == 0 {
		return nil
	}
	w.pending = 0
	arrays := make([]arrow.Array, len(w.buffers))
	for i, b := range w.buffers {
		nulls := w.valid[i].unset
		parts := append([]*memory.Buffer{w.valid[i].take()}, b.Take()...)
		arrays[i] = array.MakeFromData(array.NewData(w.schema.Field(i).Type, rows, parts, nil, nulls, 0))
	}
	return w.file.Write(array.NewRecord(w.schema, arrays, int64(rows)))
}

// A hashingWriter counts and hashes what passes through it.
type hashingWriter struct {
	dst  io.Writer
	hash hash.Hash
	size int64
}

func (m *hashingWriter) Write(p []byte) (int, error) {
	n, err := m.dst.Write(p)
	m.hash.Write(p[:n])
	m.size += int64(n)
	return n, err
}

// Seek only tells the position, which is all that Arrow's writer asks of it.
func (m *hashingWriter) Seek(offset int64, whence int) (int64, error) {
	if offset != 0 || whence != io.SeekCurrent {
		return 0, errors.ErrUnsupported
	}
	return m.size, nil
}
