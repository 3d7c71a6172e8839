package ida

import (
	"context"
	"fmt"

	"github.com/parlab/parlab/env/tiles/internal/pdb"
)

// The partitions by side. Compact patterns catch the most conflicts, and ones
// that differ from their mirror images gain the most from the second look-up.
var (
	smallPartitions = map[int]pdb.Partition{
		3: "aaa/abb/bb.",
		4: "aaab/aaab/ccbb/cbb.",
		5: "aaabb/aacbb/dcccb/ddcee/ddee.",
	}
	largePartitions = map[int]pdb.Partition{
		4: "aaaa/aaaa/bbbb/bbb.",
		5: "aaabb/aaabb/ccdbb/ccddd/ccdd.",
	}
)

const (
	maxSide  = 8
	maxCells = maxSide * maxSide
)

// Tables is all that searches on boards of one side share. It is read-only.
type Tables struct {
	side      int
	automaton automaton
	// open[gap] has a bit for each legal slide.
	open    [maxCells]uint16
	strides [4]uint8
	// mirror flips cells about the diagonal through the gap's own cell.
	mirror [maxCells]uint8
	// patterns is empty for sides above five, which go by linear conflicts.
	patterns []*pdb.Table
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

// HasLarge reports whether boards of that side have a large tier.
func HasLarge(side int) bool { return largePartitions[side] != "" }

// What this process has opened.
var (
	openedTables    [maxSide + 1][2]lazy[*Tables] // by side and tier
	openedAutomaton lazy[automaton]
)

// Open returns the tables for boards of that side, and builds what is not cached.
func Open(ctx context.Context, side int, large bool) (*Tables, error) {
	slot, partition, tier := &openedTables[side][0], smallPartitions[side], "small"
	if large && HasLarge(side) {
		slot, partition, tier = &openedTables[side][1], largePartitions[side], "large"
	}
	return slot.get(ctx, func(ctx context.Context) (*Tables, error) {
		return newTables(ctx, side, partition, fmt.Sprintf("tiles-%dx%d-%s", side, side, tier))
	})
}

func newTables(ctx context.Context, side int, partition pdb.Partition, label string) (t *Tables, err error) {
	t = &Tables{side: side}
	for slide := range t.strides {
		t.strides[slide] = uint8(stride(side, uint8(slide)))
	}
	for cell := range side * side {
		row, column := cell/side, cell%side
		t.mirror[cell] = uint8(column*side + row)
		for slide, legal := range []bool{row < side-1, row > 0, column < side-1, column > 0} {
			if legal {
				t.open[cell] |= 1 << slide
			}
		}
	}
	if t.automaton, err = openedAutomaton.get(ctx, openAutomaton); err != nil {
		return nil, err
	}
	if partition == "" {
		return t, nil
	}
	if t.patterns, err = partition.Open(ctx, label); err != nil {
		return nil, err
	}
	t.indexPatterns()
	return t, nil
}

func (t *Tables) indexPatterns() {
	for gap := range uint8(t.side * t.side) {
		for slide, stride := range t.strides {
			if t.open[gap]>>slide&1 != 0 {
				views := [2]pdb.Slide{pdb.NewSlide(gap+stride, gap), pdb.NewSlide(t.mirror[gap+stride], t.mirror[gap])}
				t.moves[gap][slide] = move{views[slide/2], views[slide/2^1]}
			}
		}
	}
	for i, table := range t.patterns {
		for _, tile := range table.Pattern() {
			t.parts[tile][0] = part{table, uint8(2 * i)}
			t.parts[t.mirror[tile-1]+1][1] = part{table, uint8(2*i + 1)}
		}
	}
}

// Place readies a solvable board, given as its tiles in reading order.
func (t *Tables) Place(board []uint8) Position {
	if len(t.patterns) == 0 {
		return Position{newConflictCursor(t, board), t.automaton}
	}
	return Position{newPatternCursor(t, board), t.automaton}
}
