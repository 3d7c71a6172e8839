// Package pdb builds and reads additive pattern databases for sliding tiles.
//
// A pattern is a few of the tiles. Its table tells, for each placement of those
// tiles and of the gap, the fewest slides of those tiles that bring them home.
// No slide counts in two patterns, so the tables of a partition add up to a
// lower bound on par (Korf and Felner 2002).
//
// Because a table knows which region of free cells holds the gap, a slide of
// one of its tiles changes its distance by exactly one, up or down. Those two
// results differ in their second bit, so that bit is all that a table stores
// (Clausecker and Reinefeld 2019). A search carries the distance along.
//
// Tables are read-only, and goroutines may share them.
package pdb

import (
	"math/bits"
	"slices"
)

// A Table holds the distances of one pattern.
type Table struct {
	*layout
	// bits has a row of rowBits for each order, with a bit for each cohort.
	bits    []byte
	rowBits uint64
	pattern []uint8 // ascending
	home    uint32  // the cells that the pattern takes in the goal
	gapHome uint8
}

// An Entry is one placement of a pattern, less the gap, with its distance. It
// is one word, so that a search moves it in one instruction: from the lowest
// bit, 32 for the cells taken, 16 for the order, and 8 at the top for the distance.
type Entry uint64

func newEntry(taken uint32, order uint16, distance uint8) Entry {
	return Entry(taken) | Entry(order)<<32 | Entry(distance)<<56
}

func (e Entry) taken() uint32 { return uint32(e) }
func (e Entry) order() uint16 { return uint16(e >> 32) }

// Distance returns the fewest slides of the pattern's tiles that bring them home.
func (e Entry) Distance() int { return int(e >> 56) }

// A Slide is a tile's step from one cell into the gap, ready for look-ups.
type Slide struct {
	cells uint32 // the two
	// belowFrom and belowTo are the other cells that come before each.
	belowFrom, belowTo uint32
	from               uint8
}

// NewSlide returns the slide between two neighbouring cells.
func NewSlide(from, to uint8) Slide {
	cells := uint32(1)<<from | 1<<to
	return Slide{cells, (1<<from - 1) &^ cells, (1<<to - 1) &^ cells, from}
}

// shift returns the slide's index into a row of a layout's shifts.
func (s *Slide) shift(taken uint32) int {
	return (bits.OnesCount32(taken&s.belowFrom)*maxTiles + bits.OnesCount32(taken&s.belowTo)) % (maxTiles * maxTiles)
}

// Reorder is the first half of a slide along a column, and Step the second.
// Along a row it would change nothing.
func (t *Table) Reorder(e Entry, s *Slide) Entry {
	return e ^ Entry(e.order()^t.shifts[e.order()][s.shift(e.taken())])<<32
}

// Step returns e after one of its tiles makes the slide. Of the distances one
// more and one less, it takes that whose second bit is stored for the new
// placement. It does not branch, so the loads of several calls overlap.
func (t *Table) Step(e Entry, s *Slide) Entry {
	e = e ^ Entry(s.cells) + 1<<56
	i := uint64(e.order())*t.rowBits + t.cohort(e.taken(), s.from)
	return e - (Entry(t.bits[i/8]>>(i%8))<<57^e)&(1<<57)
}

// A Probe is a Step that has yet to read the table. Many can be aimed first and
// then read together, so that their cache misses overlap.
type Probe struct {
	entry Entry
	at    *byte
	bit   uint8
}

// Aim makes p the probe of a Step.
func (t *Table) Aim(p *Probe, e Entry, s *Slide) {
	e = e ^ Entry(s.cells) + 1<<56
	i := uint64(e.order())*t.rowBits + t.cohort(e.taken(), s.from)
	p.entry, p.at, p.bit = e, &t.bits[i/8], uint8(i)
}

// Read returns what the Step would.
func (p *Probe) Read() Entry {
	return p.entry - (Entry(*p.at>>(p.bit%8))<<57^p.entry)&(1<<57)
}

// Lookup returns the entry of a board, given as its tiles in reading order. It
// finds the distance by walking downhill to the goal, so it costs as much as
// some dozens of slides.
func (t *Table) Lookup(board []uint8) Entry {
	var (
		taken uint32
		gap   uint8
		found [maxTiles]uint8
	)
	tiles := found[:0]
	for cell, tile := range board {
		if tile == 0 {
			gap = uint8(cell)
		} else if slices.Contains(t.pattern, tile) {
			taken |= 1 << cell
			tiles = append(tiles, tile)
		}
	}
	// The walk needs the distance only modulo four. Parity gives one bit, and a
	// step that moves nothing reads the other.
	g, order := t.grid, uint16(rank(tiles))
	const headroom = 128 // a multiple of four, above any distance
	at := t.Step(newEntry(taken, order, headroom+g.parity(taken^t.home)+1), &Slide{from: gap})
	for distance := uint8(0); ; distance++ {
		region := g.flood(1<<gap, g.all&^at.taken())
		if at.taken() == t.home && at.order() == 0 && region>>t.gapHome&1 != 0 {
			return newEntry(taken, order, distance)
		}
		at, gap = t.downhill(g, at, region)
	}
}

// downhill makes a slide that lowers the distance, and returns the gap's new cell.
func (t *Table) downhill(g grid, e Entry, region uint32) (Entry, uint8) {
	for from, to := range g.slides(e.taken(), region) {
		s := NewSlide(from, to)
		if next := t.Step(t.Reorder(e, &s), &s); next.Distance() < e.Distance() {
			return next, from
		}
	}
	panic("pdb: a table with a sound checksum has a local minimum")
}

func (t *Table) size() int { return len(t.shifts) * int(t.rowBits/8) }
