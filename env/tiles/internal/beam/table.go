package beam

import (
	"slices"

	"github.com/parlab/parlab/env"
)

// A Table guesses the slides left, in units of env.GuessUnit, as Manhattan
// distance plus the weights of the features present. It is read-only.
//
// A slide changes two placements, and so four features for each other cell. The
// table holds those four already summed, in one row for each tile and edge:
//
//	guess(after) − guess(before) = ± Σ row[cell][tile on that cell before]
//
// The sign is + for up and left; the opposite slides read the same row. What
// depends on the moving tile alone is kept at that tile's own two entries.
type Table struct {
	grid
	features Features
	weights  []int16
	// onward[gap][last] lists the legal slides that do not undo last.
	onward [maxCells][noSlide + 1][]legalSlide
	// rows[gap][slide] is where the rows of that edge start in changes.
	rows [maxCells][4]int
	// A row is indexed by stride·cell + tile.
	stride, rowLength int
	changes           []int16
}

// The type of a row, or of a part of one, has room for any byte as the
// tile, which spares the bounds checks; the excess overlaps what follows.
type (
	row  [pairCells*pairCells + 256]int16
	part [4*maxCells + 256]int16
)

// Compile returns the table of the weights, one for each feature, and keeps them.
func Compile(side int, weights []int16) *Table {
	g, n := grid{side, side}, side*side
	t := &Table{grid: g, features: features(g), weights: weights, stride: pairCells}
	if n > pairCells {
		t.stride = maxCells
	}
	t.rowLength = n * t.stride
	edges := 2 * (n - side)
	t.changes = make([]int16, edges*n*t.rowLength+len(row{}))
	square, start := t.features.square(weights, t.stride), 0
	for gap, slides := range g.legalSlides() {
		for last := range uint8(noSlide + 1) {
			t.onward[gap][last] = slices.DeleteFunc(slices.Clone(slides), func(e legalSlide) bool { return e.slide == last^1 })
		}
		for _, e := range slides {
			if e.slide == up || e.slide == left {
				t.rows[gap][e.slide], t.rows[e.from][e.slide^1] = start, start
				t.fillEdge(t.changes[start:], square, int(e.from), gap)
				start += n * t.rowLength
			}
		}
	}
	return t
}

// fillEdge writes the rows of every tile's slide between two cells.
func (t *Table) fillEdge(rows []int16, square [][]int16, from, to int) {
	gapBefore, gapAfter := square[t.placement(0, to)], square[t.placement(0, from)]
	for tile := 1; tile < t.cells(); tile++ {
		before, after := square[t.placement(tile, from)], square[t.placement(tile, to)]
		row := rows[tile*t.rowLength:][:t.rowLength]
		for i := range row {
			row[i] = after[i] - before[i] + gapAfter[i] - gapBefore[i]
		}
		source, target := from*t.stride, to*t.stride
		own := int16(env.GuessUnit*(t.distance(to, t.home(tile))-t.distance(from, t.home(tile)))) +
			after[target+tile] + after[source] + gapAfter[source] -
			before[source+tile] - before[target] - gapBefore[target]
		row[source+tile], row[target+tile], row[source], row[target] = own, own, 0, 0
	}
}

// Guess returns the guess for a board, from scratch. It is zero at the goal alone.
func (t *Table) Guess(cells *Cells) (guess int32) {
	var buf [pairCells * (pairCells + 1) / 2]int32
	for _, feature := range t.features.Present(cells, buf[:0]) {
		guess += int32(t.weights[feature])
	}
	for cell, tile := range cells[:t.cells()] {
		if tile != 0 {
			guess += env.GuessUnit * int32(t.distance(cell, t.home(int(tile))))
		}
	}
	return guess
}

// Options appends the slides that do not undo last, given the board's own guess.
func (t *Table) Options(cells *Cells, gap uint8, guess int32, last env.Action, buf []env.Option) []env.Option {
	for _, e := range t.onward[gap][noSlide] {
		if env.Action(e.slide) != last^1 {
			buf = append(buf, env.Option{Move: env.Action(e.slide), Guess: guess + t.change(cells, gap, e)})
		}
	}
	return buf
}

// change returns what a slide adds to the guess. Searches spend most of their
// time here, so the sum is written out: two loads and an add for each cell.
func (t *Table) change(c *Cells, gap uint8, e legalSlide) int32 {
	changes, sign := t.changes[t.rows[gap%maxCells][e.slide&3]+int(c[e.from%maxCells])*t.rowLength:], 1-2*int32(e.slide&1)
	if t.stride == maxCells {
		return sign * sumRow(changes, c[:t.cells()])
	}
	r := (*row)(changes)
	at := func(cell int) int32 { return int32(r[cell*pairCells+int(c[cell])]) }
	sum := at(0) + at(1) + at(2) + at(3) + at(4) + at(5) + at(6) + at(7) + at(8)
	if t.columns > 3 {
		sum += at(9) + at(10) + at(11) + at(12) + at(13) + at(14) + at(15)
	}
	if t.columns > 4 {
		sum += at(16) + at(17) + at(18) + at(19) + at(20) + at(21) + at(22) + at(23) + at(24)
	}
	return sign * sum
}

// sumRow is that sum for a large board, four cells at a time.
func sumRow(row []int16, cells []uint8) (sum int32) {
	for ; len(cells) >= 4; row, cells = row[4*maxCells:], cells[4:] {
		p := (*part)(row)
		sum += int32(p[cells[0]]) + int32(p[maxCells+int(cells[1])]) + int32(p[2*maxCells+int(cells[2])]) + int32(p[3*maxCells+int(cells[3])])
	}
	for cell, tile := range cells {
		sum += int32(row[cell*maxCells+int(tile)])
	}
	return sum
}

func (t *Table) rate(n *node, index int, out []candidate) []candidate {
	for _, e := range t.onward[n.gap%maxCells][n.last] {
		out = append(out, n.child(index, e, n.guess+t.change(&n.cells, n.gap, e), everyTile))
	}
	return out
}
