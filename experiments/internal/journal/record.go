package journal

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"iter"
	"os"
)

// A head starts each record, in little-endian order, and is followed by its own
// checksum and then by the payload. In the first record, from is title and to is
// the format.
type head struct {
	from, to  int64
	size, sum uint32 // of the payload
}

const (
	headSize = 8 + 8 + 4 + 4 + 4
	title    = -1
	format   = 3
)

var errDamaged = errors.New("a record is damaged")

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func checksum(data []byte) uint32 { return crc32.Checksum(data, castagnoli) }

func newHead(from, to int64, payload [][]byte) head {
	h := head{from: from, to: to}
	for _, data := range payload {
		h.size, h.sum = h.size+uint32(len(data)), crc32.Update(h.sum, castagnoli, data)
	}
	return h
}

func (h head) bytes() []byte {
	le := binary.LittleEndian
	data := le.AppendUint64(le.AppendUint64(make([]byte, 0, headSize), uint64(h.from)), uint64(h.to))
	data = le.AppendUint32(le.AppendUint32(data, h.size), h.sum)
	return le.AppendUint32(data, checksum(data))
}

func parseHead(data *[headSize]byte) (h head, sound bool) {
	le := binary.LittleEndian
	h = head{int64(le.Uint64(data[:])), int64(le.Uint64(data[8:])), le.Uint32(data[16:]), le.Uint32(data[20:])}
	return h, le.Uint32(data[24:]) == checksum(data[:24]) && h.from < h.to
}

// scan yields the records whose payloads are all there. An error is the last
// item: past a damaged head, nothing tells where the next record starts.
func scan(file *os.File) iter.Seq2[span, error] {
	return func(yield func(span, error) bool) {
		info, err := file.Stat()
		if err != nil {
			yield(span{}, err)
			return
		}
		var data [headSize]byte
		for offset := int64(0); offset+headSize <= info.Size(); {
			if _, err := file.ReadAt(data[:], offset); err != nil {
				yield(span{}, err)
				return
			}
			h, sound := parseHead(&data)
			if !sound {
				yield(span{}, errDamaged)
				return
			}
			s := span{h, offset + headSize}
			offset = s.offset + int64(h.size)
			if offset > info.Size() || !yield(s, nil) {
				return
			}
		}
	}
}
