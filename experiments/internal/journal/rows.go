package journal

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/parlab/parlab/analysis/store"
)

// Rows gathers rows of all three tables, encoded, in the order in which they
// come. The zero value is empty.
type Rows struct {
	data   []byte
	packed []byte // scratch, for compressing
}

// A Sink takes rows, each of which is valid during the call.
type Sink interface {
	Puzzle(*store.Puzzle) error
	Episode(*store.Episode) error
	Step(*store.Step) error
}

// Each row starts with its tag.
const (
	puzzleTag = iota
	episodeTag
	stepTag
	secondsTag
)

func (r *Rows) start(tag byte) coder { return coder{out: append(r.data, tag)} }

// Puzzle adds a row of the puzzles table.
func (r *Rows) Puzzle(row *store.Puzzle) { c := r.start(puzzleTag); c.puzzle(row); r.data = c.out }

// Episode adds a row of the episodes table.
func (r *Rows) Episode(row *store.Episode) { c := r.start(episodeTag); c.episode(row); r.data = c.out }

// Step adds a row of the steps table.
func (r *Rows) Step(row *store.Step) { c := r.start(stepTag); c.step(row); r.data = c.out }

// Took notes the seconds of work that rows have cost.
func (r *Rows) Took(seconds float64) { c := r.start(secondsTag); c.float(&seconds); r.data = c.out }

// Size returns the bytes gathered.
func (r *Rows) Size() int { return len(r.data) }

// Truncate drops what was added since Size returned size.
func (r *Rows) Truncate(size int) { r.data = r.data[:size] }

// Replay hands the rows to the sink, and returns the seconds noted.
func (r *Rows) Replay(sink Sink) (seconds float64, err error) {
	var (
		puzzle  store.Puzzle
		episode store.Episode
		step    store.Step
		took    float64
	)
	for c := (coder{in: string(r.data)}); c.in != "" && err == nil; {
		switch tag := c.take(); {
		case tag == stepTag && c.step(&step):
			err = sink.Step(&step)
		case tag == episodeTag && c.episode(&episode):
			err = sink.Episode(&episode)
		case tag == puzzleTag && c.puzzle(&puzzle):
			err = sink.Puzzle(&puzzle)
		case tag == secondsTag:
			c.float(&took)
			seconds += took
		default:
			err = errDamaged
		}
	}
	return seconds, err
}

// A coder appends fields to out, or, if out is nil, reads them from in. So each
// row's fields are listed once, and the two directions cannot disagree.
type coder struct {
	out   []byte
	in    string
	short bool // in ended within a field
}

func (c *coder) puzzle(p *store.Puzzle) bool {
	c.texts(&p.PuzzleID, &p.Set, &p.ID, &p.Game, &p.Puzzle, (*string)(&p.Status), &p.Route.Value, &p.Error, &p.MeasuresNote)
	c.ints(&p.Index, &p.Level, &p.Par.Value, &p.LowerBound.Value, &p.Length.Value)
	c.flags(&p.Par.Valid, &p.LowerBound.Valid, &p.Route.Valid, &p.Length.Valid)
	c.float(&p.Stars.Two)
	c.float(&p.Stars.Three)
	for i := range length(c, &p.Measures) {
		c.float(&p.Measures[i])
	}
	return !c.short
}

func (c *coder) episode(e *store.Episode) bool {
	c.texts(&e.EpisodeID, &e.PuzzleID, &e.Set, &e.Agent, (*string)(&e.Outcome), &e.Route)
	c.ints(&e.Repeat, &e.Moves, &e.Excess.Value, &e.Actions, &e.Taps, &e.Hints, &e.Undos, &e.Restarts, &e.Effort, &e.Stars.Value)
	c.flags(&e.Excess.Valid, &e.ExtraShelf, &e.Seconds.Valid, &e.Stars.Valid)
	c.float(&e.Seconds.Value)
	for i := range length(c, &e.HintLog) {
		c.ints(&e.HintLog[i].Step)
		c.texts((*string)(&e.HintLog[i].Kind))
	}
	return !c.short
}

func (c *coder) step(s *store.Step) bool {
	c.float(&s.Reward)
	c.flags(&s.Legal, &s.Terminated, &s.Truncated, &s.Distance.Valid, &s.Regret.Valid, &s.BestActions.Valid)
	c.texts((*string)(&s.DistanceStatus), &s.BestActions.Value, &s.EpisodeID, &s.State, &s.Action)
	c.ints(&s.Step, &s.Distance.Value, &s.Regret.Value)
	return !c.short
}

func (c *coder) take() byte {
	if c.in == "" {
		c.short = true
		return 0
	}
	b := c.in[0]
	c.in = c.in[1:]
	return b
}

// number writes n, or reads a number instead, as a varint.
func (c *coder) number(n uint64) uint64 {
	if c.out != nil {
		c.out = binary.AppendUvarint(c.out, n)
		return n
	}
	n = 0
	for shift := 0; ; shift += 7 {
		b := c.take()
		if n |= uint64(b&0x7f) << shift; b < 0x80 {
			return n
		}
	}
}

// count is number for the length of what follows, which cannot exceed the input.
func (c *coder) count(n int) int {
	count := c.number(uint64(n))
	if c.out == nil && count > uint64(len(c.in)) {
		c.short = true
		return 0
	}
	return int(count)
}

func length[T any](c *coder, list *[]T) int {
	n := c.count(len(*list))
	if c.out == nil {
		*list = slices.Grow((*list)[:0], n)[:n]
	}
	return n
}

func (c *coder) texts(fields ...*string) {
	for _, f := range fields {
		if n := c.count(len(*f)); c.out != nil {
			c.out = append(c.out, *f...)
		} else {
			*f, c.in = c.in[:n], c.in[n:]
		}
	}
}

func (c *coder) ints(fields ...*int) {
	for _, f := range fields {
		*f = int(c.number(uint64(*f)))
	}
}

// float reverses the bytes, so that round numbers are short.
func (c *coder) float(f *float64) {
	*f = math.Float64frombits(bits.ReverseBytes64(c.number(bits.ReverseBytes64(math.Float64bits(*f)))))
}

func (c *coder) flags(fields ...*bool) {
	var set uint64
	for i, f := range fields {
		if *f {
			set |= 1 << i
		}
	}
	set = c.number(set)
	for i, f := range fields {
		*f = set>>i&1 == 1
	}
}
