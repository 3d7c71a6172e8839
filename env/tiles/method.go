package tiles

import "github.com/parlab/parlab/env"

// The tips, by their place in the method.
const (
	tipTwoRows = iota
	tipTurnEnd
)

// The row and column method finishes the top row, then the left column, and
// repeats on what is left. A stage places one tile, or the last two of a line.
// It is read off the board alone, so it can be taken up again after any slip.
var method = &env.Method{
	Tips: []env.Tip{
		tipTwoRows: {Name: "two-rows", About: "on the last 4×4, finish the top two rows, then the rest column by column"},
		tipTurnEnd: {Name: "turn-end", About: "where it is shorter, bring a line's last tile below its cell and turn the line's end around it"},
	},
	Stage: func(s env.State, off env.TipSet, route []env.Action) []env.Action {
		h := newHand(s.(*Board))
		h.nextStage(off)
		return h.appendSlides(route)
	},
}

// methodRoute returns the method's whole route, with every tip on. It solves b
// if anything does.
func methodRoute(b *Board) []env.Action {
	var route []env.Action
	for h := newHand(b); ; h = newHand(&h.board) {
		h.nextStage(0)
		if h.made == 0 {
			return route
		}
		route = h.appendSlides(route)
	}
}

// A line is a row or a column that is being finished. Its fields are spots and
// steps between spots, so a column is a row turned sideways.
type line struct {
	first, length int
	along, below  int
}

// nextStage makes the slides that reach the first goal which is not yet met.
func (h *hand) nextStage(off env.TipSet) {
	side := h.board.Side()
	for top, left := 0, 0; left < side-2; {
		rows, columns := side-top, side-left
		next := line{first: spotAt(top, left), length: columns, along: 1, below: gridWidth}
		if rows >= columns || rows == 3 && !off.Has(tipTwoRows) {
			top++
		} else {
			next = line{first: next.first, length: rows, along: gridWidth, below: 1}
			left++
		}
		h.workOn(next, off)
		if h.made > 0 {
			return
		}
	}
	// Three tiles are left, and can only turn: if one is in place, so are all.
	corner := spotAt(side-2, side-2)
	h.place(h.owner(corner), corner)
	h.walk(only(spotAt(side-1, side-1)), h.free)
}

// workOn makes the line's next stage, or else locks the finished line.
func (h *hand) workOn(l line, off env.TipSet) {
	last := l.first + (l.length-1)*l.along
	for spot := l.first; spot < last-l.along; spot += l.along {
		h.place(h.owner(spot), spot)
		if h.made > 0 {
			return
		}
	}
	second := last - l.along
	switch tile := h.owner(last); {
	case h.at(second) != h.owner(second):
	case h.at(last) == tile:
		h.free &^= only(second) | only(last)
		return
	case h.at(last) == 0 && h.at(last+l.below) == tile:
		h.step(l.below)
		return
	}
	other := *h
	h.endTogether(l, last)
	if l.length > 2 && !off.Has(tipTurnEnd) {
		other.turnEnd(l, last)
		if other.made < h.made {
			*h = other
		}
	}
}

// endTogether puts a line's second-last tile A into its last cell, the last
// tile B beneath it, and turns both into place:
//
//	_ A      A B
//	. B  ->  . _
func (h *hand) endTogether(l line, last int) {
	second := last - l.along
	h.place(h.owner(second), last)
	if !h.place(h.owner(last), last+l.below) {
		// B has shut the gap in beside A. The way out needs three rows:
		//
		//	_ A      A B
		//	B .  ->  . _
		//	. .      . .
		h.trace(l, "rddlurulddrulurd")
		return
	}
	h.walk(only(second), h.free)
	h.trace(l, "rd")
}

// turnEnd places A, brings B below its cell, and turns the line's end around it.
// The placed tile P makes room and comes back:
//
//	P A .      P A B
//	_ . B  ->  _ . .
func (h *hand) turnEnd(l line, last int) {
	second := last - l.along
	h.place(h.owner(second), second)
	if h.at(last) == h.owner(last) {
		return
	}
	h.place(h.owner(last), last+l.below)
	if h.at(last) == 0 {
		h.trace(l, "d")
		return
	}
	h.walk(only(second-l.along+l.below), h.free)
	h.trace(l, "urrdluld")
}

// trace leads the gap up, down, left and right, as if the line were a row.
func (h *hand) trace(l line, path string) {
	for _, way := range path {
		switch way {
		case 'u':
			h.step(-l.below)
		case 'd':
			h.step(l.below)
		case 'l':
			h.step(-l.along)
		case 'r':
			h.step(l.along)
		}
	}
}
