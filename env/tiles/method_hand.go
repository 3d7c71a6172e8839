package tiles

import (
	"bytes"

	"github.com/parlab/parlab/env"
)

// A spot is a cell's place on a grid that is eight wide whatever the board's
// side, so that a set of spots is one word, and its neighbours are shifts.
const gridWidth = 8

func spotAt(row, column int) int { return row*gridWidth + column }

type spotSet uint64

// only returns the set of one spot, which is empty for a spot above or below the grid.
func only(spot int) spotSet { return 1 << uint(spot) }

// spread returns the set with all its neighbours.
func (s spotSet) spread() spotSet {
	const firstColumn, lastColumn = 0x0101010101010101, 0x8080808080808080
	return s | s<<gridWidth | s>>gridWidth | (s&^lastColumn)<<1 | (s&^firstColumn)>>1
}

// longestStage bounds a stage: two tiles each cross the largest board in 14
// steps of at most 7 slides, after a walk of 18, and then 16 slides turn them in.
const longestStage = 2*(14*7+18) + 16

// A hand moves tiles as a person does: one tile at a time, a step at a time,
// leading the gap round it. It is a value, so a copy can try another way.
type hand struct {
	board  Board
	gap    int     // a spot
	free   spotSet // where the gap may go
	made   int
	slides [longestStage]uint8
}

func newHand(b *Board) hand {
	h := hand{board: *b}
	h.gap = h.find(0)
	for row := range b.Side() {
		h.free |= (1<<b.side - 1) << spotAt(row, 0)
	}
	return h
}

func (h *hand) appendSlides(route []env.Action) []env.Action {
	for _, slide := range h.slides[:h.made] {
		route = append(route, env.Action(slide))
	}
	return route
}

// owner returns the tile that belongs on a spot.
func (h *hand) owner(spot int) uint8 {
	return uint8(spot/gridWidth)*h.board.side + uint8(spot%gridWidth) + 1
}

func (h *hand) at(spot int) uint8 { return h.board.cells[h.owner(spot)-1] }

func (h *hand) find(tile uint8) (spot int) {
	cell := uint8(bytes.IndexByte(h.board.tiles(), tile))
	return spotAt(int(cell/h.board.side), int(cell%h.board.side))
}

// step moves the gap to a neighbouring spot.
func (h *hand) step(by int) {
	slide := Up
	switch by {
	case -gridWidth:
		slide = Down
	case 1:
		slide = Left
	case -1:
		slide = Right
	}
	h.board.Apply(slide)
	h.gap += by
	h.slides[h.made] = uint8(slide)
	h.made++
}

// place brings a tile to a spot and locks it there. It reports false if the gap
// gets shut in on the way.
func (h *hand) place(tile uint8, target int) bool {
	if h.at(target) != tile {
		for spot := h.find(tile); spot != target; {
			if !h.walk(nearer(spot, target), h.free&^only(spot)) {
				return false
			}
			ahead := h.gap
			h.step(spot - ahead)
			spot = ahead
		}
	}
	h.free &^= only(target)
	return true
}

// nearer returns the neighbours of a spot that are nearer to the target.
func nearer(spot, target int) (set spotSet) {
	rows, columns := target/gridWidth-spot/gridWidth, target%gridWidth-spot%gridWidth
	sign := func(n int) int { return max(-1, min(n, 1)) }
	return (only(spot+sign(rows)*gridWidth) | only(spot+sign(columns))) &^ only(spot)
}

// walk leads the gap through open spots to the nearest of the goals, and reports
// whether there is a way. It floods outward from the goals, and then descends.
func (h *hand) walk(goals, open spotSet) bool {
	var within [4 * gridWidth]spotSet // within[n]: at most n steps from a goal
	within[0] = goals & open
	n := 0
	for ; within[n]&only(h.gap) == 0; n++ {
		within[n+1] = within[n].spread() & open
		if within[n+1] == within[n] {
			return false
		}
	}
	for by := 1; n > 0; n-- {
		next := only(h.gap).spread() & within[n-1]
		for _, by = range [...]int{by, 1, -1, gridWidth, -gridWidth} { // straight on if it can: that is one tap
			if next&only(h.gap+by) != 0 {
				break
			}
		}
		h.step(by)
	}
	return true
}
