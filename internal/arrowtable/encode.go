package arrowtable

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
)

// A row can wait as bytes, so that the goroutine which made it need not be the
// one that writes its table. The bytes hold each cell in turn, starting with a
// varint that is 0 for null:
//
//	text      its length + 1, and its bytes
//	a number  1, and a varint

// Encode appends the row to dst, for [Writer.AddEncoded].
func Encode[R any](dst []byte, columns []Column[R], row *R) []byte {
	for i := range columns {
		dst = columns[i].encode(dst, row)
	}
	return dst
}

// AddEncoded adds the row that src starts with, which [Encode] made with the
// same columns, and returns the rest of src.
func (w *Writer[R]) AddEncoded(src []byte) (rest []byte, err error) {
	w.decoder = decoder{rest: src}
	for i, b := range w.buffers {
		w.valid[i].add(b.AddEncoded(&w.decoder))
	}
	if w.decoder.short {
		return nil, errors.New("an encoded row is cut short")
	}
	return w.decoder.rest, w.endRow()
}

func textEncoder[R any](get func(*R) (string, bool)) func([]byte, *R) []byte {
	return func(dst []byte, row *R) []byte {
		text, valid := get(row)
		if !valid {
			return append(dst, 0)
		}
		return append(binary.AppendUvarint(dst, uint64(len(text))+1), text...)
	}
}

func numberEncoder[R, T any](get func(*R) (T, bool), encode func(T) uint64) func([]byte, *R) []byte {
	return func(dst []byte, row *R) []byte {
		value, valid := get(row)
		if !valid {
			return append(dst, 0)
		}
		return binary.AppendUvarint(append(dst, 1), encode(value))
	}
}

func encodeInt(n int) uint64   { return uint64(n) }
func decodeInt(n uint64) int64 { return int64(n) }

// Reversing a float's bytes makes round numbers short.
func encodeFloat(x float64) uint64 { return bits.ReverseBytes64(math.Float64bits(x)) }
func decodeFloat(n uint64) float64 { return math.Float64frombits(bits.ReverseBytes64(n)) }

func encodeFlag(on bool) uint64 {
	if on {
		return 1
	}
	return 0
}

// A decoder takes cells from the front of rest. Past the end they are null.
type decoder struct {
	rest  []byte
	short bool
}

func (d *decoder) varint() uint64 {
	n, size := binary.Uvarint(d.rest)
	if size <= 0 {
		d.short = true
		return 0
	}
	d.rest = d.rest[size:]
	return n
}

func (d *decoder) number() (n uint64, valid bool) {
	if d.varint() == 0 {
		return 0, false
	}
	return d.varint(), true
}

func (d *decoder) text() (text []byte, valid bool) {
	n := d.varint()
	if n == 0 {
		return nil, false
	}
	if n-1 > uint64(len(d.rest)) {
		d.short = true
		return nil, false
	}
	text, d.rest = d.rest[:n-1], d.rest[n-1:]
	return text, true
}
