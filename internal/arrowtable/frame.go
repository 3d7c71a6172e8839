package arrowtable

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/ipc"
	flatbuffers "github.com/google/flatbuffers/go"
)

// Arrow's library cannot copy a batch into or out of a file without decoding it.
// This is the little of the format that copying needs. A file is:
//
//	opening   "ARROW1", and the schema
//	batches   each a head (4 bytes of ones, its length, a flatbuffer), and a body
//	footer    a flatbuffer that lists the batches' places
//	trailer   the footer's length, and "ARROW1"
const (
	prefixSize  = 8
	trailerSize = 4 + len("ARROW1")
)

// Fields of the flatbuffers, by their offsets in Message.fbs and File.fbs.
const (
	messageHeader      = 8
	batchLength        = 4
	footerSchema       = 6
	footerDictionaries = 8
	footerBatches      = 10
)

// A place is where a batch lies, in the footer's own layout.
type place struct{ Offset, HeadSize, BodySize int64 }

var little = binary.LittleEndian

func headSize(message []byte) int { return prefixSize + int(little.Uint32(message[4:])) }

func root(buffer []byte) flatbuffers.Table {
	return flatbuffers.Table{Bytes: buffer, Pos: flatbuffers.GetUOffsetT(buffer)}
}

// field returns where a table holds one of its fields.
func field(t flatbuffers.Table, offset flatbuffers.VOffsetT) flatbuffers.UOffsetT {
	return t.Pos + flatbuffers.UOffsetT(t.Offset(offset))
}

// rowsIn returns the number of rows in a sealed batch.
func rowsIn(batch []byte) int64 {
	t := root(batch[prefixSize:])
	t.Pos = t.Indirect(field(t, messageHeader))
	return t.GetInt64Slot(batchLength, 0)
}

// emptyFile returns the opening and the footer that Arrow's library writes for no batches.
func emptyFile(schema *arrow.Schema) (opening, footer []byte, err error) {
	var file positioned
	w, err := ipc.NewFileWriter(&file, ipc.WithSchema(schema))
	if err == nil {
		err = w.Close()
	}
	if err != nil {
		return nil, nil, err
	}
	end := file.Len() - trailerSize
	start := end - int(little.Uint32(file.Bytes()[end:]))
	return file.Bytes()[:start], file.Bytes()[start:end], nil
}

// A positioned buffer tells its length when it is sought in, which is all that Arrow's writer asks.
type positioned struct{ bytes.Buffer }

func (p *positioned) Seek(int64, int) (int64, error) { return int64(p.Len()), nil }

// ending returns an empty file's footer with the batches put into its list, and the
// trailer. The bytes are those that Arrow's library would have written.
func ending(empty []byte, batches []place) []byte {
	t := root(empty)
	list := t.Indirect(field(t, footerBatches))
	places, _ := binary.Append(nil, little, batches) // a place has a fixed size
	footer := slices.Concat(empty[:list], little.AppendUint32(nil, uint32(len(batches))), places, empty[list+4:])
	// What lies behind the list has moved. That may include the table's own layout, to which it points backwards.
	moved := func(pointer flatbuffers.UOffsetT, by int) {
		little.PutUint32(footer[pointer:], little.Uint32(footer[pointer:])+uint32(by))
	}
	moved(field(t, footerSchema), len(places))
	moved(field(t, footerDictionaries), len(places))
	if t.GetSOffsetT(t.Pos) < 0 {
		moved(t.Pos, -len(places))
	}
	return append(little.AppendUint32(footer, uint32(len(footer))), ipc.Magic...)
}

// placesIn lists the batches of a sound file of that size.
func placesIn(file io.ReaderAt, size int64) ([]place, error) {
	trailer, end := make([]byte, trailerSize), size-int64(trailerSize)
	if _, err := file.ReadAt(trailer, end); err != nil {
		return nil, err
	}
	footer := make([]byte, little.Uint32(trailer))
	if _, err := file.ReadAt(footer, end-int64(len(footer))); err != nil {
		return nil, err
	}
	t := root(footer)
	list := footer[t.Indirect(field(t, footerBatches)):]
	batches := make([]place, little.Uint32(list))
	_, err := binary.Decode(list[4:], little, batches)
	return batches, err
}
