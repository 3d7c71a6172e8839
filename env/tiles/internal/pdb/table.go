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
}

// An Entry is one placement of a pattern, less the gap, with its distance.
type Entry struct {
	taken    uint32
	order    uint16
	Distance uint8
}

// Sideways returns e after one of its tiles slides along a row into the gap.
func (t *Table) Sideways(e Entry, from, to uint8) Entry {
	e.taken ^= 1<<(from&31) | 1<<(to&31)
	e.Distance = t.next(e, t.cohort(e.taken, from))
	return e
}

// Upright returns e after one of its tiles slides along a column into the gap.
// It is right for a sideways slide too, at the price of one more look-up.
func (t *Table) Upright(e Entry, from, to uint8) Entry {
	e.taken ^= 1<<(from&31) | 1<<(to&31)
	e.order = t.shifts[e.order][shift(e.taken, from, to)]
	e.Distance = t.next(e, t.cohort(e.taken, from))
	return e
}

// next returns whichever of e.Distance±1 has the second bit that is stored for
// the placement. It does not branch, so the loads of several calls overlap.
func (t *Table) next(e Entry, cohort uint64) uint8 {
	i := uint64(e.order)*t.rowBits + cohort
	return e.Distance + 1 - (t.bits[i/8]>>(i%8)<<1^(e.Distance+1))&2
}

// Lookup returns the entry of a board, given as its tiles in reading order. It
// finds the distance by walking downhill to the goal, so it costs as much as
// some dozens of slides.
func (t *Table) Lookup(board []uint8) Entry {
	var (
		e     Entry
		gap   uint8
		found [maxTiles]uint8
	)
	tiles := found[:0]
	for cell, tile := range board {
		if tile == 0 {
			gap = uint8(cell)
		} else if slices.Contains(t.pattern, tile) {
			e.taken |= 1 << cell
			tiles = append(tiles, tile)
		}
	}
	e.order = uint16(rank(tiles))

	// The walk needs the distance only modulo four: the parity, and the stored bit.
	g, at := newGrid(t.side), e
	at.Distance = g.parity(e.taken^t.home) + 1
	at.Distance = t.next(at, t.cohort(at.taken, gap))
	for {
		region := g.flood(1<<gap, g.all&^at.taken)
		if at.taken == t.home && at.order == 0 && bits.Len32(region) == len(board) {
			return e
		}
		at, gap = t.downhill(g, at, region)
		e.Distance++
	}
}

// downhill makes a slide that lowers the distance, and returns the gap's new cell.
func (t *Table) downhill(g grid, e Entry, region uint32) (Entry, uint8) {
	for from, to := range g.slides(e.taken, region) {
		if next := t.Upright(e, from, to); next.Distance == e.Distance-1 {
			return next, from
		}
	}
	panic("pdb: a table with a sound checksum has a local minimum")
}

func (t *Table) size() int { return len(t.shifts) * int(t.rowBits/8) }
