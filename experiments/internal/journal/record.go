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
	format   = 2
)

var errDamaged = errors.New("a record is damaged")

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func checksum(data []byte) uint32 { return crc32.Checksum(data, castagnoli) }

// withHead fills in the head, for which the record has left room.
func withHead(from, to int64, record []byte) (head, []byte) {
	payload, le := record[headSize:], binary.LittleEndian
	h := head{from, to, uint32(len(payload)), checksum(payload)}
	le.PutUint64(record, uint64(from))
	le.PutUint64(record[8:], uint64(to))
	le.PutUint32(record[16:], h.size)
	le.PutUint32(record[20:], h.sum)
	le.PutUint32(record[24:], checksum(record[:24]))
	return h, record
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
