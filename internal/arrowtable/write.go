package arrowtable

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"io"

	"github.com/parlab/parlab/internal/atomicfile"
)

// A Digest vouches for one file.
type Digest struct {
	Rows   int64  `json:"rows"`
	Bytes  int64  `json:"bytes"`
	SHA256 string `json:"sha256"`
}

// Write makes the file at path, whole or not at all, from the rows that fill adds.
func Write[R any](path string, columns []Column[R], fill func(*Writer[R]) error) (digest Digest, err error) {
	opening, footer, err := emptyFile(Schema(columns))
	if err != nil {
		return digest, err
	}
	err = atomicfile.Write(path, func(dst io.Writer) error {
		out := &output{dst: dst, hash: sha256.New()}
		w := NewWriter(columns, out.writeBatch)
		if err := out.write(opening); err != nil {
			return err
		}
		if err := fill(w); err != nil {
			return err
		}
		if err := cmp.Or(w.EndBatch(), out.write(ending(footer, out.batches))); err != nil {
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

// An output counts and hashes what is written to a file, and notes where its batches lie.
type output struct {
	dst     io.Writer
	hash    hash.Hash
	size    int64
	batches []place
}

func (o *output) write(data []byte) error {
	o.hash.Write(data)
	o.size += int64(len(data))
	_, err := o.dst.Write(data)
	return err
}

func (o *output) writeBatch(p Piece) error {
	head := headSize(p.Data)
	o.batches = append(o.batches, place{o.size, int64(head), int64(len(p.Data) - head)})
	return o.write(p.Data)
}
