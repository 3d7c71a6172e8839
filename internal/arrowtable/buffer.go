package arrowtable

import (
	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/memory"
)

// A buffer gathers one column of a batch in Arrow's own layout. Unlike Arrow's
// builders it keeps its memory between batches, and zeroes what lies under a null.
type buffer[R any] interface {
	// Add appends the row's cell and reports whether it has a value.
	Add(row *R) (valid bool)
	// AddEncoded is Add for the cell that src starts with, as the column encodes it.
	AddEncoded(src *decoder) (valid bool)
	// Take empties the buffer. The result is valid until the next Add.
	Take() []*memory.Buffer
}

type texts[R any] struct {
	get  func(*R) (string, bool)
	ends []int32
	text []byte
}

func (b *texts[R]) Add(row *R) bool {
	value, valid := b.get(row)
	if valid {
		b.text = append(b.text, value...)
	}
	b.ends = append(b.ends, int32(len(b.text)))
	return valid
}

func (b *texts[R]) AddEncoded(src *decoder) bool {
	value, valid := src.text()
	b.text = append(b.text, value...)
	b.ends = append(b.ends, int32(len(b.text)))
	return valid
}

func (b *texts[R]) Take() []*memory.Buffer {
	taken := []*memory.Buffer{memory.NewBufferBytes(arrow.GetBytes(b.ends)), memory.NewBufferBytes(b.text)}
	b.ends, b.text = b.ends[:1], b.text[:0]
	return taken
}

type numbers[R any, T int | float64, Stored int64 | float64] struct {
	get    func(*R) (T, bool)
	decode func(uint64) Stored
	values []Stored
}

func (b *numbers[R, T, Stored]) Add(row *R) bool {
	value, valid := b.get(row)
	if !valid {
		value = 0
	}
	b.values = append(b.values, Stored(value))
	return valid
}

func (b *numbers[R, T, Stored]) AddEncoded(src *decoder) bool {
	value, valid := src.number()
	b.values = append(b.values, b.decode(value))
	return valid
}

func (b *numbers[R, T, Stored]) Take() []*memory.Buffer {
	taken := memory.NewBufferBytes(arrow.GetBytes(b.values))
	b.values = b.values[:0]
	return []*memory.Buffer{taken}
}

type flags[R any] struct {
	get    func(*R) (bool, bool)
	values bitmap
}

func (b *flags[R]) Add(row *R) bool {
	value, valid := b.get(row)
	b.values.add(value && valid)
	return valid
}

func (b *flags[R]) AddEncoded(src *decoder) bool {
	value, valid := src.number()
	b.values.add(value != 0)
	return valid
}

func (b *flags[R]) Take() []*memory.Buffer { return []*memory.Buffer{b.values.take()} }

type bitmap struct {
	bytes       []byte
	bits, unset int
}

func (b *bitmap) add(set bool) {
	if b.bits%8 == 0 {
		b.bytes = append(b.bytes, 0)
	}
	if set {
		b.bytes[b.bits>>3] |= 1 << (b.bits & 7)
	} else {
		b.unset++
	}
	b.bits++
}

func (b *bitmap) take() *memory.Buffer {
	taken := memory.NewBufferBytes(b.bytes)
	*b = bitmap{bytes: b.bytes[:0]}
	return taken
}
