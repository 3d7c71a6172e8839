package arrowtable

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/apache/arrow/go/v15/arrow/ipc"

	"github.com/parlab/parlab/internal/usererr"
)

// A Cursor goes through a file once, row by row or batch by batch. It verifies
// the file when it is first used. Its rows are as [Read] gives them.
type Cursor[R any] struct {
	ctx     context.Context
	path    string
	want    Digest
	columns []Column[R]

	file   *os.File
	reader *ipc.FileReader
	places []place
	next   int // the first batch that is neither decoded nor copied
	rows   []R // of the last batch that was decoded
	taken  int // of those
}

// NewCursor returns a cursor before the first row. Close it after use.
func NewCursor[R any](ctx context.Context, path string, want Digest, columns []Column[R]) *Cursor[R] {
	return &Cursor[R]{ctx: ctx, path: path, want: want, columns: columns}
}

// Close lets go of the file.
func (c *Cursor[R]) Close() {
	if c.file != nil {
		_ = c.file.Close() // it was only read
	}
}

func (c *Cursor[R]) open() (err error) {
	if c.file == nil {
		c.file, c.reader, err = parse(c.ctx, c.path, c.want)
	}
	return err
}

// Peek returns the next row without passing it, or nil at the end.
func (c *Cursor[R]) Peek() (*R, error) {
	for c.taken == len(c.rows) {
		if err := c.open(); err != nil || c.next == c.reader.NumRecords() {
			return nil, err
		}
		batch, err := decode(c.ctx, c.path, c.reader, c.next)
		if err != nil {
			return nil, err
		}
		c.next, c.taken = c.next+1, 0
		if c.rows, err = load(c.path, batch, c.columns, c.rows); err != nil {
			return nil, err
		}
	}
	return &c.rows[c.taken], nil
}

// Next passes the next row and returns it, or nil at the end.
func (c *Cursor[R]) Next() (*R, error) {
	row, err := c.Peek()
	if row != nil {
		c.taken++
	}
	return row, err
}

// CopyBatches adds that many rows to a builder of the file's columns, without
// decoding them. They must fill whole batches.
func (c *Cursor[R]) CopyBatches(to *Builder, rows int64) (err error) {
	if rows == 0 {
		return nil
	}
	if err = c.open(); err == nil && c.places == nil {
		c.places, err = placesIn(c.file, c.want.Bytes)
	}
	if c.taken == 0 && len(c.rows) > 0 { // it was only peeked at
		c.next, c.rows = c.next-1, c.rows[:0]
	}
	end := to.rows + rows
	for ; err == nil && to.rows < end && c.taken == len(c.rows) && c.next < len(c.places); c.next++ {
		err = to.copyBatch(c.file, c.places[c.next])
	}
	if err == nil && to.rows != end {
		return usererr.Damaged(c.path, "its batches do not end where its manifest says")
	}
	return cmp.Or(err, c.ctx.Err())
}

func (b *Builder) copyBatch(file *os.File, at place) error {
	size := int(at.HeadSize + at.BodySize)
	b.plain = slices.Grow(b.plain[:0], size)[:size]
	if _, err := file.ReadAt(b.plain, at.Offset); err != nil {
		return err
	}
	return b.AddPiece(Piece{Sealed: true, Data: b.plain})
}
