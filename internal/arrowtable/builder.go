package arrowtable

import (
	"bytes"
	"encoding/binary"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/ipc"
	"github.com/klauspost/compress/s2"
)

// UsualBatchRows is the size of a batch, unless a [Builder] is told otherwise.
const UsualBatchRows = 1 << 14

// A Piece is some rows of a table, as bytes. With pieces, the goroutine that
// makes rows need not be the one that writes their file.
type Piece struct {
	// Sealed tells that Data is a batch as a file holds it, so adding it costs only a copy.
	// Other rows are loose: they can join any batch, but only in the same build of a program.
	Sealed bool
	Data   []byte
}

// A Builder gathers rows, and passes them on a batch at a time.
type Builder struct {
	// BatchRows is the most rows in a batch. Change it only between batches.
	BatchRows int
	// Loose passes rows on unsealed.
	Loose bool

	pass    func(Piece) error
	schema  *arrow.Schema
	columns []cells
	pending int
	rows    int64

	sealer          *ipc.Writer // writes to sealed
	sealed          bytes.Buffer
	plain, squeezed []byte
}

// A Writer is a builder that takes rows as Go values too.
type Writer[R any] struct {
	Builder
	adders []func(*cells, *R)
}

// NewWriter returns a writer that calls pass with each piece, whose bytes last only for the call.
func NewWriter[R any](columns []Column[R], pass func(Piece) error) *Writer[R] {
	w := &Writer[R]{Builder: Builder{BatchRows: UsualBatchRows, pass: pass, schema: Schema(columns)}}
	for i, c := range columns {
		w.columns, w.adders = append(w.columns, cells{field: w.schema.Field(i), ends: []int32{0}}), append(w.adders, c.add)
	}
	return w
}

// Add copies the row, which the caller may then reuse.
func (w *Writer[R]) Add(row *R) error {
	for i, add := range w.adders {
		add(&w.columns[i], row)
	}
	return w.added(1)
}

// Rows returns how many have been added.
func (b *Builder) Rows() int64 { return b.rows }

func (b *Builder) added(rows int) error {
	b.rows, b.pending = b.rows+int64(rows), b.pending+rows
	if b.pending < b.BatchRows {
		return nil
	}
	return b.EndBatch()
}

// Rewind drops the latest rows, so that so many are left. It fails if some of them have been passed on.
func (b *Builder) Rewind(rows int64) (ok bool) {
	pending := b.pending - int(b.rows-rows)
	if pending < 0 {
		return false
	}
	b.rows, b.pending = rows, pending
	for i := range b.columns {
		b.columns[i].keep(pending)
	}
	return true
}

// AddPiece adds what a builder of the same columns passed on. A sealed piece
// stays a batch of its own.
func (b *Builder) AddPiece(p Piece) error {
	if !p.Sealed {
		return b.addLoose(p.Data)
	}
	if err := b.EndBatch(); err != nil {
		return err
	}
	b.rows += rowsIn(p.Data)
	return b.pass(p)
}

func (b *Builder) addLoose(data []byte) (err error) {
	if b.plain, err = s2.Decode(b.plain[:cap(b.plain)], data); err != nil {
		return err
	}
	rows, size := binary.Uvarint(b.plain)
	rest, source := b.plain[size:], make([]cells, len(b.columns))
	for i := 0; i < len(source) && err == nil; i++ {
		rest, err = source[i].view(rest)
	}
	for from := 0; from < int(rows) && err == nil; {
		to := min(int(rows), from+b.BatchRows-b.pending)
		for i := range source {
			b.columns[i].addRange(&source[i], from, to)
		}
		from, err = to, b.added(to-from)
	}
	return err
}

// EndBatch passes on the rows that are waiting, if there are any.
func (b *Builder) EndBatch() (err error) {
	if b.pending == 0 {
		return nil
	}
	piece := Piece{Sealed: !b.Loose}
	if b.Loose {
		piece.Data = b.dump()
	} else if piece.Data, err = b.seal(); err != nil {
		return err
	}
	b.pending = 0
	for i := range b.columns {
		b.columns[i].keep(0)
	}
	return b.pass(piece)
}

func (b *Builder) dump() []byte {
	b.plain = binary.AppendUvarint(b.plain[:0], uint64(b.pending))
	for i := range b.columns {
		b.plain = b.columns[i].dump(b.plain)
	}
	b.squeezed = s2.Encode(b.squeezed[:cap(b.squeezed)], b.plain)
	return b.squeezed
}

func (b *Builder) seal() ([]byte, error) {
	arrays := make([]arrow.Array, len(b.columns))
	for i := range b.columns {
		arrays[i] = b.columns[i].array(b.pending)
	}
	first := b.sealer == nil
	if first {
		b.sealer = ipc.NewWriter(&b.sealed, ipc.WithSchema(b.schema), ipc.WithLZ4())
	}
	b.sealed.Reset()
	if err := b.sealer.Write(array.NewRecord(b.schema, arrays, int64(b.pending))); err != nil {
		return nil, err
	}
	if first { // a stream opens with its schema
		b.sealed.Next(headSize(b.sealed.Bytes()))
	}
	return b.sealed.Bytes(), nil
}
