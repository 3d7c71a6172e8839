package ida

import (
	"math/bits"

	"github.com/parlab/parlab/env/tiles/internal/pdb"
)

// A patternCursor estimates by pattern databases in two views: the board, and
// its mirror image, which has the same par. The larger sum counts.
//
// Invariant: entries holds every pattern's entry in both views, and sums their
// totals. A slide changes one entry in each view, and is upright in exactly one.
type patternCursor struct {
	tables  *Tables
	board   [32]uint8
	gap     uint8
	sums    [2]uint8
	entries [16]pdb.Entry
}

func newPatternCursor(t *Tables, board []uint8) *patternCursor {
	c := &patternCursor{tables: t}
	var mirrored [32]uint8
	for cell, tile := range board {
		if c.board[cell] = tile; tile == 0 {
			c.gap = uint8(cell)
		} else {
			mirrored[t.mirror[cell]] = t.mirror[tile-1] + 1
		}
	}
	for i, table := range t.patterns {
		for view, tiles := range [2][]uint8{board, mirrored[:len(board)]} {
			c.entries[2*i+view] = table.Lookup(tiles)
			c.sums[view] += c.entries[2*i+view].Distance
		}
	}
	return c
}

func (c *patternCursor) estimate() int { return int(max(c.sums[0], c.sums[1])) }
func (c *patternCursor) open() uint16  { return c.tables.open[c.gap] }

func (c *patternCursor) clone() cursor {
	twin := *c
	return &twin
}

// A change is what one slide does to a patternCursor.
type change struct {
	entries [2]pdb.Entry
	slots   [2]uint8
	sums    [2]uint8
	gap     uint8
}

// look works out a slide without making it.
func (c *patternCursor) look(slide uint8, out *change) {
	t := c.tables
	from := (c.gap + t.strides[slide&3]) & 31
	tile := c.board[from] & 31
	froms, tos := [2]uint8{from, t.mirror[from]}, [2]uint8{c.gap, t.mirror[c.gap&31]}
	out.gap = from

	view := slide >> 1 & 1
	p := t.parts[view][tile]
	old := c.entries[p.slot&15]
	e := p.table.Upright(old, froms[view], tos[view])
	out.entries[view], out.slots[view], out.sums[view] = e, p.slot, c.sums[view]+e.Distance-old.Distance

	view ^= 1
	p = t.parts[view][tile]
	old = c.entries[p.slot&15]
	e = p.table.Sideways(old, froms[view], tos[view])
	out.entries[view], out.slots[view], out.sums[view] = e, p.slot, c.sums[view]+e.Distance-old.Distance
}

// swap makes a change, and turns it into the change that undoes it.
func (c *patternCursor) swap(ch *change) {
	c.board[c.gap&31] = c.board[ch.gap&31]
	c.gap, ch.gap = ch.gap, c.gap
	c.sums, ch.sums = ch.sums, c.sums
	a, b := &c.entries[ch.slots[0]&15], &c.entries[ch.slots[1]&15]
	*a, ch.entries[0] = ch.entries[0], *a
	*b, ch.entries[1] = ch.entries[1], *b
}

func (c *patternCursor) slide(slide uint8) {
	var ch change
	c.look(slide, &ch)
	c.swap(&ch)
}

// search looks up all of a node's children before it branches on any, so that
// their cache misses overlap.
func (c *patternCursor) search(p *probe, at uint16, left int) bool {
	if p.nodes >= p.pollAt && p.poll() {
		return false
	}
	var (
		children [4]change
		within   uint
	)
	state := &p.automaton[at]
	for open := uint(c.open() & state.allowed); open != 0; open &= open - 1 {
		slide := bits.TrailingZeros(open) & 3
		child := &children[slide]
		c.look(uint8(slide), child)
		within |= uint((int(child.sums[0])-left)&(int(child.sums[1])-left)) >> (bits.UintSize - 1) << slide // both sums < left
		p.nodes++
	}
	for ; within != 0; within &= within - 1 {
		slide := bits.TrailingZeros(within) & 3
		child := &children[slide]
		c.swap(child)
		found := c.sums[0] == 0 || c.search(p, state.next[slide], left-1)
		c.swap(child)
		if found {
			p.route = append(p.route, uint8(slide))
			return true
		}
	}
	return false
}
