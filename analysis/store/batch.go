package store

import (
	"errors"

	"github.com/parlab/parlab/internal/arrowtable"
)

// A Batch gathers rows of all three tables as bytes, so that many goroutines can
// make rows for one [Writer].
type Batch struct {
	// Encoded holds the rows so far. It may be cut back to any length that it has
	// had. Only the same build of a program can read it.
	Encoded []byte

	puzzles  rowEncoder[Puzzle]
	episodes rowEncoder[Episode]
	steps    rowEncoder[Step]
}

// Each encoded row starts with its table's tag.
const (
	puzzleTag = iota
	episodeTag
	stepTag
)

type rowEncoder[R any] struct {
	columns []arrowtable.Column[R]
	row     R // a copy, or the caller's would have to be on the heap
}

func (e *rowEncoder[R]) append(dst []byte, tag byte, row *R) []byte {
	e.row = *row
	return arrowtable.Encode(append(dst, tag), e.columns, &e.row)
}

// NewBatch returns an empty batch of the run's rows.
func (m *Manifest) NewBatch() *Batch {
	b := new(Batch)
	b.puzzles.columns, b.episodes.columns = m.puzzleColumns(), episodeColumns()
	if m.HasSteps {
		b.steps.columns = m.stepColumns()
	}
	return b
}

// Puzzle adds a row of the puzzles table.
func (b *Batch) Puzzle(row *Puzzle) { b.Encoded = b.puzzles.append(b.Encoded, puzzleTag, row) }

// Episode adds a row of the episodes table.
func (b *Batch) Episode(row *Episode) { b.Encoded = b.episodes.append(b.Encoded, episodeTag, row) }

// Step adds a row of the steps table, if the run has one.
func (b *Batch) Step(row *Step) {
	if b.steps.columns != nil {
		b.Encoded = b.steps.append(b.Encoded, stepTag, row)
	}
}

// Batch adds the rows that a [Batch] of the same run has encoded.
func (w *Writer) Batch(encoded []byte) (err error) {
	for len(encoded) > 0 && err == nil {
		switch tag, row := encoded[0], encoded[1:]; {
		case tag == stepTag && w.steps != nil:
			encoded, err = w.steps.AddEncoded(row)
		case tag == episodeTag:
			encoded, err = w.episodes.AddEncoded(row)
		case tag == puzzleTag:
			encoded, err = w.puzzles.AddEncoded(row)
		default:
			err = errors.New("an encoded row is of no table of the run")
		}
	}
	return err
}
