package ida

import (
	"context"
	"fmt"
	"slices"

	"github.com/parlab/parlab/env/tiles/internal/pdb"
)

// A Shape is all that boards must share to share tables. The tile whose own cell is c has
// the number c+1, wherever the gap's own cell is.
type Shape struct{ Rows, Columns, GapHome int }

const (
	maxSide  = 8
	maxCells = maxSide * maxSide
)

// Tables is all that searches on boards of one shape share. It is read-only.
type Tables struct {
	Shape
	large     bool
	automaton automaton
	// open[gap] has a bit for each legal slide.
	open    [maxCells]uint16
	strides [4]uint8
	// mirror exchanges each cell's row and column.
	mirror [maxCells]uint8
	// patterns holds those of each view. A shape with none goes by linear conflicts.
	patterns [2][]*pdb.Table
	// parts[tile][view] is where a tile counts: in view 0 as itself, in view 1 as its mirror image.
	parts [32][2]part
	// moves[gap][slide] is for boards that have patterns.
	moves [32][4]move
}

// A move is a slide as it looks in the view where it is upright, and in the other.
type move struct {
	upright, sideways pdb.Slide
}

// A part is one pattern in one view.
type part struct {
	table *pdb.Table
	slot  uint8 // in patternCursor.entries
}

// HasLarge reports whether boards of that shape have a large tier.
func HasLarge(shape Shape) bool { return largePartitions[shape] != "" }

// What this process has opened.
var (
	openedTables    [maxSide + 1][maxSide + 1][maxCells][2]lazy[*Tables] // by shape and tier
	openedAutomaton lazy[automaton]
)

// Open returns the tables for boards of that shape, and builds what is not cached.
func Open(ctx context.Context, shape Shape, large bool) (*Tables, error) {
	tier := 0
	if large && HasLarge(shape) {
		tier = 1
	}
	return openedTables[shape.Rows][shape.Columns][shape.GapHome][tier].get(ctx, func(ctx context.Context) (*Tables, error) {
		label := fmt.Sprintf("tiles-%dx%d-%s", shape.Rows, shape.Columns, [...]string{"small", "large"}[tier])
		return newTables(ctx, shape, tier == 1, label)
	})
}

func newTables(ctx context.Context, shape Shape, large bool, label string) (t *Tables, err error) {
	t = &Tables{Shape: shape, large: large}
	partitions := shape.partitions(large)
	for slide := range t.strides {
		t.strides[slide] = uint8(stride(t.Columns, uint8(slide)))
	}
	for cell := range t.Rows * t.Columns {
		row, column := cell/t.Columns, cell%t.Columns
		t.mirror[cell] = uint8(column*t.Rows + row)
		for slide, legal := range []bool{row < t.Rows-1, row > 0, column < t.Columns-1, column > 0} {
			if legal {
				t.open[cell] |= 1 << slide
			}
		}
	}
	if t.automaton, err = openedAutomaton.get(ctx, openAutomaton); err != nil {
		return nil, err
	}
	if partitions[0] == "" {
		return t, nil
	}
	if t.patterns[0], err = partitions[0].Open(ctx, label); err != nil {
		return nil, err
	}
	if t.patterns[1] = t.patterns[0]; partitions[1] != partitions[0] {
		if t.patterns[1], err = partitions[1].Open(ctx, label); err != nil {
			return nil, err
		}
	}
	t.indexPatterns()
	return t, nil
}

func (t *Tables) indexPatterns() {
	for gap := range uint8(t.Rows * t.Columns) {
		for slide, stride := range t.strides {
			if t.open[gap]>>slide&1 != 0 {
				views := [2]pdb.Slide{pdb.NewSlide(gap+stride, gap), pdb.NewSlide(t.mirror[gap+stride], t.mirror[gap])}
				t.moves[gap][slide] = move{views[slide/2], views[slide/2^1]}
			}
		}
	}
	for view, tables := range t.patterns {
		for i, table := range tables {
			for _, tile := range table.Pattern() {
				if view == 1 {
					tile = uint8(slices.Index(t.mirror[:], tile-1) + 1)
				}
				t.parts[tile][view] = part{table, uint8(2*i + view)}
			}
		}
	}
}

// Place readies a solvable board, given as its tiles in reading order.
func (t *Tables) Place(board []uint8) Position {
	if len(t.patterns[0]) == 0 {
		return Position{newConflictCursor(t, board), t.automaton}
	}
	return Position{newPatternCursor(t, board), t.automaton}
}
