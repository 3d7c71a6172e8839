package beam

import (
	"context"
	"math/bits"
	"slices"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/seed"
)

// A stage is one search's job: to bring a set of tiles home.
type stage struct {
	grid
	tiles uint64
	// rate appends the children of a part of a layer, which starts at index
	// first. Only the differences between guesses matter.
	rate func(layer []node, first int, out []candidate) []candidate
}

// A node is a board in the beam.
type node struct {
	cells     Cells
	hash      uint64 // of where the stage's tiles are
	misplaced uint64 // the cells where one of those is not at home
	guess     int32
	gap, last uint8
}

// misplacedAfter returns n.misplaced after the tile on that cell slides into the gap.
func (n *node) misplacedAfter(from uint8, tiles uint64) uint64 {
	tile := n.cells[from%maxCells]
	counts := tiles >> (tile % maxCells) & 1
	if tile == n.gap+1 {
		counts = 0
	}
	return n.misplaced&^(1<<(from%maxCells)) | counts<<(n.gap%maxCells)
}

// A link is a parent's index in its layer, and the slide from there.
type link uint32

func newLink(parent int, slide uint8) link { return link(parent)<<2 | link(slide) }
func (l link) parent() int                 { return int(l >> 2) }
func (l link) slide() uint8                { return uint8(l & 3) }

// A candidate is a child that has a guess, but no board unless it is kept.
type candidate struct {
	guess int32
	link  link
}

// A seenEntry tells that a board with that hash became the search's serial-th node.
type seenEntry struct{ hash, serial uint32 }

// A search holds the memory of a beam, for reuse.
type search struct {
	stage
	layer, next []node
	candidates  []candidate
	trail       [][]link // by depth: how each node of that layer was reached
	// seen forgets a board when another takes its slot, and may mistake one
	// for another. Neither can make a route wrong.
	seen     []seenEntry
	serial   uint32 // of the first node of next
	finished bool   // some node of the layer ends the stage
	nodes    int64
}

const (
	chunk    = 4096    // nodes between two looks at the context
	maxDepth = 600     // over twice what a stage needs, unless its beam is lost
	maxKept  = 1 << 26 // nodes in a stage, each of which leaves a link in the trail
)

// run returns the slides that finish the stage, and leaves cells as they end. It
// fails if ctx is cancelled, or the beam dies out or loses its way.
func (s *search) run(ctx context.Context, st stage, cells *Cells, width int) (slides []env.Action, ok bool) {
	s.begin(st, cells, width)
	for depth := 0; depth < maxDepth && len(s.layer) > 0 && s.serial < maxKept; depth++ {
		if s.finished {
			end := s.bestFinished()
			*cells = s.layer[end].cells
			return s.retrace(end, depth), true
		}
		if depth == len(s.trail) {
			s.trail = append(s.trail, nil)
		}
		if !s.advance(ctx, &s.trail[depth], width) {
			break
		}
	}
	return nil, false
}

func (s *search) begin(st stage, cells *Cells, width int) {
	root := node{cells: *cells, last: noSlide}
	for cell, tile := range cells[:st.cells()] {
		if tile == 0 {
			root.gap = uint8(cell)
		} else if st.tiles>>tile&1 != 0 && st.home(int(tile)) != cell {
			root.misplaced |= 1 << cell
		}
	}
	s.stage, s.serial, s.finished = st, 1, root.misplaced == 0
	s.layer, s.next = append(slices.Grow(s.layer[:0], width), root), slices.Grow(s.next[:0], width)
	s.candidates = slices.Grow(s.candidates[:0], 3*width)
	slots := max(1<<13, 4<<bits.Len(uint(width)))
	s.seen = slices.Grow(s.seen[:0], slots)[:slots]
	clear(s.seen)
}

// bestFinished returns the index of the best node that ends the stage.
func (s *search) bestFinished() int {
	best := -1
	for i := range s.layer {
		if n := &s.layer[i]; n.misplaced == 0 && (best < 0 || n.guess < s.layer[best].guess) {
			best = i
		}
	}
	return best
}

func (s *search) retrace(index, depth int) []env.Action {
	slides := make([]env.Action, depth)
	for d := depth - 1; d >= 0; d-- {
		l := s.trail[d][index]
		slides[d], index = env.Action(l.slide()), l.parent()
	}
	return slides
}

// advance replaces the layer by its best children. They stay in their parents'
// order, so neighbours are near kin and read the same weights.
func (s *search) advance(ctx context.Context, links *[]link, width int) bool {
	s.candidates = s.candidates[:0]
	for first := 0; first < len(s.layer); first += chunk {
		if ctx.Err() != nil {
			return false
		}
		s.candidates = s.rate(s.layer[first:min(first+chunk, len(s.layer))], first, s.candidates)
	}
	s.nodes += int64(len(s.candidates))
	kept := lowest(s.candidates, width)
	s.next, *links = s.next[:0], slices.Grow((*links)[:0], len(kept))
	for part := range slices.Chunk(kept, chunk) {
		if ctx.Err() != nil {
			return false
		}
		*links = s.build(part, *links)
	}
	s.serial += uint32(len(s.next))
	s.layer, s.next = s.next, s.layer
	return true
}

// lowest moves the width lowest guesses to the front, in their order, by counting
// instead of sorting. Guesses far above the lowest count as equal.
func lowest(all []candidate, width int) []candidate {
	if len(all) <= width {
		return all
	}
	least := all[0].guess
	for _, c := range all {
		least = min(least, c.guess)
	}
	var counts [1024]int32
	bucket := func(c candidate) int { return int(min(uint32(c.guess-least)/2, uint32(len(counts)-1))) }
	for _, c := range all {
		counts[bucket(c)]++
	}
	last, room := 0, int32(width)
	for ; counts[last] < room; last++ {
		room -= counts[last]
	}
	n := 0
	for _, c := range all {
		b := bucket(c)
		if b == last {
			room--
			if room < 0 {
				continue
			}
		}
		all[n] = c
		if b <= last {
			n++
		}
	}
	return all[:n]
}

// build adds the candidates' boards to the next layer. Boards that agree in the
// gap and the stage's tiles are one: the earliest stays, or in a layer the best.
func (s *search) build(kept []candidate, links []link) []link {
	for _, c := range kept {
		parent, slide := &s.layer[c.link.parent()], c.link.slide()
		from := uint8(int(parent.gap)+s.stride(slide)) % maxCells
		tile, to := parent.cells[from]%maxCells, parent.gap%maxCells
		hash := parent.hash ^ (zobrist[tile][from]^zobrist[tile][to])*(s.tiles>>tile&1)
		key := hash ^ zobrist[0][from]
		slot, index := &s.seen[key>>32&uint64(len(s.seen)-1)], len(s.next)
		if slot.hash != uint32(key) {
			*slot = seenEntry{uint32(key), s.serial + uint32(index)}
			s.next, links = s.next[:index+1], links[:index+1]
		} else {
			index = int(slot.serial) - int(s.serial)
			if index < 0 || s.next[index].guess <= c.guess {
				continue
			}
		}
		child := &s.next[index]
		child.cells = parent.cells
		child.cells[to], child.cells[from] = tile, 0
		child.hash, child.misplaced = hash, parent.misplacedAfter(from, s.tiles)
		child.guess, child.gap, child.last = c.guess, from, slide
		links[index], s.finished = c.link, s.finished || child.misplaced == 0
	}
	return links
}

var zobrist = func() (keys [maxCells][maxCells]uint64) {
	for i := range maxCells * maxCells {
		keys[i/maxCells][i%maxCells] = seed.Mix(uint64(i))
	}
	return keys
}()
