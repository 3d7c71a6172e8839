package arrowtable

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/memory"
)

// cells gathers one column of a batch in Arrow's own layout. Unlike Arrow's
// builders it keeps its memory between batches, and zeroes what lies under a null.
type cells struct {
	field arrow.Field
	valid bitmap  // empty unless the field is nullable
	flags bitmap  // of a column of booleans
	data  []byte  // numbers, or texts end to end
	ends  []int32 // a zero, and then where each text ends
}

const numberSize = 8

func (c *cells) addInt(n int) { c.data = binary.LittleEndian.AppendUint64(c.data, uint64(n)) }

func (c *cells) addFloat(x float64) {
	c.data = binary.LittleEndian.AppendUint64(c.data, math.Float64bits(x))
}

func (c *cells) addFlag(on bool) { c.flags.add(on) }

func (c *cells) addText(text string) {
	c.data = append(c.data, text...)
	c.ends = append(c.ends, int32(len(c.data)))
}

// addRange appends the cells of src from one row up to another.
func (c *cells) addRange(src *cells, from, to int) {
	if c.field.Nullable {
		c.valid.addRange(src.valid.bytes, from, to)
	}
	switch c.field.Type.ID() {
	case arrow.BOOL:
		c.flags.addRange(src.flags.bytes, from, to)
	case arrow.STRING:
		shift := int32(len(c.data)) - src.ends[from]
		for _, end := range src.ends[from+1 : to+1] {
			c.ends = append(c.ends, end+shift)
		}
		c.data = append(c.data, src.data[src.ends[from]:src.ends[to]]...)
	default:
		c.data = append(c.data, src.data[from*numberSize:to*numberSize]...)
	}
}

// keep drops all but the first rows.
func (c *cells) keep(rows int) {
	c.valid.keep(rows)
	c.flags.keep(rows)
	size := min(rows*numberSize, len(c.data))
	if c.field.Type.ID() == arrow.STRING {
		c.ends, size = c.ends[:rows+1], int(c.ends[rows])
	}
	c.data = c.data[:size]
}

// array shares the cells' memory.
func (c *cells) array(rows int) arrow.Array {
	parts := [][]byte{c.valid.bytes, c.data}
	switch c.field.Type.ID() {
	case arrow.BOOL:
		parts = [][]byte{c.valid.bytes, c.flags.bytes}
	case arrow.STRING:
		parts = [][]byte{c.valid.bytes, arrow.GetBytes(c.ends), c.data}
	}
	buffers := make([]*memory.Buffer, len(parts))
	for i, part := range parts {
		buffers[i] = memory.NewBufferBytes(part)
	}
	return array.MakeFromData(array.NewData(c.field.Type, rows, buffers, nil, c.valid.unset, 0))
}

// dump appends the cells' memory to dst, each part after its length.
func (c *cells) dump(dst []byte) []byte {
	for _, part := range [][]byte{c.valid.bytes, c.flags.bytes, arrow.GetBytes(c.ends), c.data} {
		dst = append(binary.LittleEndian.AppendUint32(dst, uint32(len(part))), part...)
	}
	return dst
}

var errCutShort = errors.New("a piece of a table is cut short")

// view makes c a source for addRange, of the dump that src starts with. It returns the rest of src.
func (c *cells) view(src []byte) (rest []byte, err error) {
	var ends []byte
	for _, part := range []*[]byte{&c.valid.bytes, &c.flags.bytes, &ends, &c.data} {
		if len(src) < 4 || len(src)-4 < int(binary.LittleEndian.Uint32(src)) {
			return nil, errCutShort
		}
		end := 4 + binary.LittleEndian.Uint32(src)
		*part, src = src[4:end], src[end:]
	}
	c.ends = arrow.GetData[int32](ends)
	return src, nil
}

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

func (b *bitmap) addRange(src []byte, from, to int) {
	for i := from; i < to; i++ {
		b.add(src[i>>3]>>(i&7)&1 != 0)
	}
}

func (b *bitmap) keep(bits int) {
	all, bits := b.bytes, min(bits, b.bits)
	*b = bitmap{}
	if bits == 0 {
		b.bytes = all[:0]
	}
	b.addRange(all, 0, bits)
}
