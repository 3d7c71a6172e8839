package beam

// A ring guides the tiles outside the next smaller grid into place. Its guess has three
// parts: how far the ring's tiles are from home; with less weight, how far the
// other tiles are, so that they drift the right way meanwhile; and how far the
// gap is from the nearest ring tile that is misplaced.
type ring struct {
	grid
	legalSlides [maxCells][]legalSlide
	tiles       uint64                        // the set of the ring's tiles
	cost        [maxCells][maxCells]int32     // by tile and cell
	near        [maxCells][2 * maxSide]uint64 // by cell and distance: the set of cells within it
}

// A price makes a tile's cost of the rows and columns to its home. The squares
// put far tiles first, which would otherwise be left to fetch one by one.
type price struct{ linear, square int }

// The prices, and that of a cell's walk by the gap, were chosen on random 8×8 boards.
var ringPrice, innerPrice = price{96, 16}, price{24, 6}

const gapPrice = 96

var rings = perGrid(newRing)

func newRing(g grid) *ring {
	r := &ring{grid: g, legalSlides: g.legalSlides()}
	for cell := range g.cells() {
		for other := range g.cells() {
			for d := g.distance(cell, other); d < len(r.near[cell]); d++ {
				r.near[cell][d] |= 1 << other
			}
		}
	}
	for tile := 1; tile < g.cells(); tile++ {
		home := g.home(tile)
		p, small := innerPrice, g.smaller()
		if home/g.columns < g.rows-small.rows || home%g.columns < g.columns-small.columns {
			r.tiles |= 1 << tile
			p = ringPrice
		}
		for cell := range g.cells() {
			rows, columns := g.apart(cell, home)
			r.cost[tile][cell] = int32(p.linear*(rows+columns) + p.square*(rows*rows+columns*columns))
		}
	}
	return r
}

// gapCost returns the cost of bringing the gap to the nearest of the cells.
func (r *ring) gapCost(gap uint8, cells uint64) int32 {
	for d, near := range &r.near[gap] {
		if near&cells != 0 {
			return int32(gapPrice * d)
		}
	}
	return 0
}

func (r *ring) rate(n *node, index int, out []candidate) []candidate {
	placed := n.guess - r.gapCost(n.gap, n.misplaced)
	for _, e := range r.legalSlides[n.gap] {
		if e.slide != n.last^1 {
			tile := n.cells[e.from]
			guess := placed + r.cost[tile][n.gap] - r.cost[tile][e.from] + r.gapCost(e.from, n.misplacedAfter(e.from, r.tiles))
			out = append(out, n.child(index, e, guess, r.tiles))
		}
	}
	return out
}

// smaller returns what is left inside the ring. An oblong loses a line off its longer side,
// and a square its top row and left column.
func (g grid) smaller() grid {
	switch {
	case g.rows > g.columns:
		return grid{g.rows - 1, g.columns}
	case g.rows < g.columns:
		return grid{g.rows, g.columns - 1}
	}
	return grid{g.rows - 1, g.columns - 1}
}

// inner returns the board inside a finished ring, renumbered as a board of its own.
func (g grid) inner(cells *Cells) (inside Cells) {
	small := g.smaller()
	top, left := g.rows-small.rows, g.columns-small.columns
	for cell := range small.cells() {
		home := g.home(int(cells[(cell/small.columns+top)*g.columns+cell%small.columns+left]))
		inside[cell] = uint8(small.owner((home/g.columns-top)*small.columns + home%g.columns - left))
	}
	return inside
}
