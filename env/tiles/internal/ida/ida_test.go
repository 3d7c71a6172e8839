package ida

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/parlab/parlab/env/tiles/internal/pdb"
)

func goal(side int) []uint8 {
	board := make([]uint8, side*side)
	for cell := range len(board) - 1 {
		board[cell] = uint8(cell + 1)
	}
	return board
}

func mustOpen(t *testing.T, side int) *Tables {
	t.Helper()
	tables, err := Open(t.Context(), Shape{side, side, side*side - 1}, false)
	if err != nil {
		t.Fatal(err)
	}
	return tables
}

// slideOn makes a slide if it is legal.
func (t *Tables) slideOn(board []uint8, slide uint8) bool {
	gap := slices.Index(board, 0)
	if t.open[gap]>>slide&1 == 0 {
		return false
	}
	from := gap + stride(t.Columns, slide)
	board[gap], board[from] = board[from], 0
	return true
}

func TestPartitionsCoverTheirBoards(t *testing.T) {
	for rows := 2; rows <= maxSide; rows++ {
		for columns := 2; columns <= maxSide; columns++ {
			for home := range rows * columns {
				s := Shape{rows, columns, home}
				for _, p := range []pdb.Partition{s.partitions(false)[0], largePartitions[s]} {
					lines := strings.Split(string(p), "/")
					if cells := strings.Join(lines, ""); p != "" && (len(lines) != rows || len(cells) != rows*columns || strings.Index(cells, ".") != home) {
						t.Errorf("%s is no goal of the shape %v", p, s)
					}
				}
			}
		}
	}
}

func TestSlidingAgreesWithPlacing(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for side := 3; side <= maxSide; side++ {
		tables, board := mustOpen(t, side), goal(side)
		position := tables.Place(board)
		for range 2000 {
			slide := uint8(rng.IntN(4))
			if tables.slideOn(board, slide) {
				position.Slide(slide)
			}
			if got, want := position.Estimate(), tables.Place(board).Estimate(); got != want {
				t.Fatalf("the estimate of %v is %d after slides, and %d afresh", board, got, want)
			}
		}
	}
}

// The automaton must leave a shortest way to every board, wherever the gap starts.
func TestAutomatonKeepsEveryDistance(t *testing.T) {
	const depth = longestRefused + 1
	tables := mustOpen(t, 4)
	type node struct {
		board [16]uint8
		at    uint16
	}
	reach := func(start node, obey bool) (distances map[[16]uint8]int, paths int) {
		distances = map[[16]uint8]int{start.board: 0}
		for d, layer := 1, []node{start}; d <= depth; d++ {
			var deeper []node
			for _, n := range layer {
				for slide := range uint8(4) {
					next := node{n.board, tables.automaton[n.at].next[slide]}
					if obey && tables.automaton[n.at].allowed>>slide&1 == 0 || !tables.slideOn(next.board[:], slide) {
						continue
					}
					_, seen := distances[next.board]
					if !seen {
						distances[next.board] = d
					}
					if !seen || obey {
						deeper = append(deeper, next)
					}
				}
			}
			layer, paths = deeper, paths+len(deeper)
		}
		return distances, paths
	}
	for _, gap := range []int{0, 2, 5, 7, 10, 15} {
		start := node{board: [16]uint8(goal(4))}
		start.board[15], start.board[gap] = start.board[gap], 0
		want, boards := reach(start, false)
		got, paths := reach(start, true)
		for board, d := range want {
			if got[board] != d {
				t.Fatalf("from gap %d, %v is %d slides away, but %d under the automaton", gap, board, d, got[board])
			}
		}
		if paths > boards*102/100 {
			t.Errorf("from gap %d the automaton allows %d paths to %d boards; it should refuse nearly all repeats", gap, paths, boards)
		}
	}
}

func TestConflicts(t *testing.T) {
	for _, tc := range []struct {
		name  string
		board []uint8
		want  int
	}{
		{"the goal has none", goal(3), 0},
		{"a reversed row needs two tiles out, not three", []uint8{3, 2, 1, 4, 5, 6, 7, 8, 0}, 2},
		{"one tile blocks two", []uint8{3, 1, 2, 4, 5, 6, 7, 8, 0}, 1},
		{"columns count too", []uint8{4, 2, 3, 1, 5, 6, 8, 7, 0}, 2},
	} {
		if got := Conflicts(tc.board, 3); got != tc.want {
			t.Errorf("%s: Conflicts = %d, want %d", tc.name, got, tc.want)
		}
	}
}

// Tables and conflicts, one thread and three, must all find the same par.
func TestEverySearchFindsTheSamePar(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, side := range []int{4, 5} {
		tables := mustOpen(t, side)
		for walk := 0; walk < 160; walk += 8 {
			board := goal(side)
			for range walk {
				tables.slideOn(board, uint8(rng.IntN(4)))
			}
			want := -1
			for _, p := range []Position{tables.Place(board), {newConflictCursor(tables, board), tables.automaton}} {
				for _, threads := range []int{1, 3} {
					var result Result
					for bound := p.Estimate(); !result.Found; bound += 2 {
						result = p.Search(t.Context(), bound, NoLimit, threads)
					}
					end := slices.Clone(board)
					for _, slide := range result.Route {
						tables.slideOn(end, slide)
					}
					if want < 0 {
						want = len(result.Route)
					}
					if len(result.Route) != want || !slices.Equal(end, goal(side)) {
						t.Fatalf("%v with %T on %d threads: %v ends at %v; want the goal in %d", board, p.cursor, threads, result.Route, end, want)
					}
				}
			}
		}
	}
}

func TestASearchCutShortSaysSo(t *testing.T) {
	par80 := mustOpen(t, 4).Place([]uint8{0, 12, 9, 13, 15, 11, 10, 14, 3, 7, 2, 5, 4, 8, 6, 1})
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, threads := range []int{1, 2} {
		for _, result := range []Result{par80.Search(t.Context(), 78, 10_000, threads), par80.Search(cancelled, 78, NoLimit, threads)} {
			if result.Found || !result.Stopped || result.Nodes > 20_000 {
				t.Errorf("on %d threads: %+v; want it stopped soon", threads, result)
			}
		}
	}
}

// The large tables take too long to build here, and a sweep works on the small ones too.
func TestASweepVisitsWhatAPlainSearchDoes(t *testing.T) {
	rng, plain := rand.New(rand.NewPCG(2, 2)), mustOpen(t, 4)
	sweeping := *plain
	sweeping.large = true
	for range 30 {
		board := goal(4)
		for range 300 {
			plain.slideOn(board, uint8(rng.IntN(4)))
		}
		for bound, found := plain.Place(board).Estimate(), false; !found; bound += 2 {
			want, got := plain.Place(board).Search(t.Context(), bound, NoLimit, 1), sweeping.Place(board).Search(t.Context(), bound, NoLimit, 1)
			if found = want.Found; got.Found != found || len(got.Route) != len(want.Route) || !found && got.Nodes != want.Nodes {
				t.Fatalf("%v within %d gives %+v, want %+v", board, bound, got, want)
			}
			end := slices.Clone(board)
			for _, slide := range got.Route {
				plain.slideOn(end, slide)
			}
			if found && !slices.Equal(end, goal(4)) {
				t.Fatalf("%v leads %v to %v", got.Route, board, end)
			}
		}
	}
}
