package beam

import "sync"

// The largest board, and the largest that has a weight for every two placements.
const (
	maxSide   = 8
	maxCells  = maxSide * maxSide
	pairSide  = 5
	pairCells = pairSide * pairSide
)

// Cells holds a board's tiles in reading order: 0 for the gap, and zeros after the last cell.
type Cells = [maxCells]uint8

// The slides are numbered as package tiles numbers them, so slide^1 undoes slide.
const (
	up = iota
	down
	left
	right
	noSlide
)

// A grid is the geometry of a board.
type grid struct{ rows, columns int }

func (g grid) cells() int { return g.rows * g.columns }

// isSmallSquare reports whether the grid is searched whole at every width.
func (g grid) isSmallSquare() bool { return g.rows == g.columns && g.rows >= 3 && g.rows <= pairSide }

// home returns the cell where the tile belongs. The gap's is the last.
func (g grid) home(tile int) int { return (tile + g.cells() - 1) % g.cells() }

// owner is the inverse of home.
func (g grid) owner(cell int) int { return (cell + 1) % g.cells() }

// mirror reflects a cell in the diagonal through the gap's home.
func (g grid) mirror(cell int) int { return cell%g.columns*g.rows + cell/g.columns }

// apart returns the rows and the columns between two cells.
func (g grid) apart(a, b int) (rows, columns int) {
	rows, columns = a/g.columns-b/g.columns, a%g.columns-b%g.columns
	return max(rows, -rows), max(columns, -columns)
}

func (g grid) distance(a, b int) int {
	rows, columns := g.apart(a, b)
	return rows + columns
}

// strides returns how far each slide moves the gap, in cells.
func (g grid) strides() [4]int { return [4]int{up: g.columns, down: -g.columns, left: 1, right: -1} }

// A legalSlide is a slide, with the cell whose tile it moves.
type legalSlide struct{ slide, from uint8 }

// legalSlides lists the legal slides for each cell of the gap, in ascending order.
func (g grid) legalSlides() (all [maxCells][]legalSlide) {
	for gap := range g.cells() {
		for slide := range uint8(noSlide) {
			if from := gap + g.strides()[slide]; from >= 0 && from < g.cells() && g.distance(gap, from) == 1 {
				all[gap] = append(all[gap], legalSlide{slide, uint8(from)})
			}
		}
	}
	return all
}

// perGrid puts off building each grid's value until it is first wanted.
func perGrid[T any](build func(grid) T) func(grid) T {
	var lazy [maxSide + 1][maxSide + 1]func() T
	for rows := range lazy {
		for columns := range lazy[rows] {
			lazy[rows][columns] = sync.OnceValue(func() T { return build(grid{rows, columns}) })
		}
	}
	return func(g grid) T { return lazy[g.rows][g.columns]() }
}
