package experiments

import (
	"cmp"
	"encoding/binary"
	"time"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/experiments/internal/journal"
	"github.com/parlab/parlab/internal/arrowtable"
)

// A saver takes one worker's rows to the journal. A record there is a row of items: a tag, a
// length of four bytes, and the bytes. The tag is a table's number, with sealedTag if the
// bytes are a finished batch; or it is timeTag, for how long the rows took to make.
type saver struct {
	*store.Writer
	builders []*arrowtable.Builder
	journal  *journal.Journal
	items    []byte
	parts    []journal.Part
	marks    [3]int64 // each table's rows at the last mark
}

const (
	sealedTag = 4
	timeTag   = 8
	itemHead  = 5
	// partBytes is about the most that a saver holds, however long an episode is.
	partBytes = 1 << 20
)

func newSaver(m *store.Manifest, j *journal.Journal) *saver {
	s := &saver{journal: j}
	s.Writer = batches.NewWriter(m, s.take)
	s.builders = batches.Builders(s.Writer)
	return s
}

// seal tells whether the rows to come are compressed here, which is right only while
// the batches are those of the tables: from the start of a block, up to its end.
func (s *saver) seal(on bool) {
	for _, b := range s.builders {
		b.Loose = !on
	}
}

func (s *saver) take(table int, piece arrowtable.Piece) error {
	if piece.Sealed {
		table |= sealedTag
	}
	s.add(byte(table), piece.Data)
	if len(s.items) < partBytes {
		return nil
	}
	part, err := s.journal.SavePart(s.items)
	s.items, s.parts = s.items[:0], append(s.parts, part)
	return err
}

func (s *saver) add(tag byte, data []byte) {
	s.items = append(binary.LittleEndian.AppendUint32(append(s.items, tag), uint32(len(data))), data...)
}

func (s *saver) mark() {
	for i, b := range s.builders {
		s.marks[i] = b.Rows()
	}
}

// rewind drops the rows since the mark. It fails if a batch has ended since then.
func (s *saver) rewind() (ok bool) {
	for i, b := range s.builders {
		if !b.Rewind(s.marks[i]) {
			return false
		}
	}
	return true
}

// save makes the rows since the last save the record of those units.
func (s *saver) save(from, to int64, began time.Time) (err error) {
	for _, b := range s.builders {
		err = cmp.Or(err, b.EndBatch())
	}
	if err == nil {
		s.add(timeTag, binary.LittleEndian.AppendUint64(nil, uint64(time.Since(began))))
		err = s.journal.Save(from, to, s.parts, s.items)
	}
	s.items, s.parts = s.items[:0], s.parts[:0]
	return err
}

// copyItems adds saved items to the tables, and returns the time that they note.
func copyItems(items []byte, tables []*arrowtable.Builder) (took time.Duration, err error) {
	for len(items) > 0 && err == nil {
		tag, end := items[0], itemHead+binary.LittleEndian.Uint32(items[1:])
		if data := items[itemHead:end]; tag == timeTag {
			took += time.Duration(binary.LittleEndian.Uint64(data))
		} else {
			err = tables[tag&^sealedTag].AddPiece(arrowtable.Piece{Sealed: tag&sealedTag != 0, Data: data})
		}
		items = items[end:]
	}
	return took, err
}
