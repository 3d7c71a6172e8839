package beam

import (
	"context"
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/job"
	"github.com/parlab/parlab/internal/seed"
)

// A stage is one search's job: to bring a set of tiles home.
type stage struct {
	grid
	tiles uint64
	// rate appends the children of a layer's index-th node. Only the differences between guesses matter.
	rate func(n *node, index int, out []candidate) []candidate
}

// maxDepth is more slides than the stage needs, unless its beam is lost.
func (st stage) maxDepth() int {
	if st.tiles == everyTile {
		return 900
	}
	return 600
}

// A node is a board in the beam.
type node struct {
	cells     Cells
	key       uint64
	misplaced uint64 // the cells where one of the stage's tiles is not at home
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
	key   uint64 // a hash of where the gap and the stage's tiles are
}

// child returns the candidate of a slide from the layer's index-th node.
func (n *node) child(index int, e legalSlide, guess int32, tiles uint64) candidate {
	from, to := e.from%maxCells, n.gap%maxCells
	tile := n.cells[from] % maxCells
	moved := (zobrist[tile][from] ^ zobrist[tile][to]) & -(tiles >> tile & 1)
	return candidate{guess, newLink(index, e.slide), n.key ^ moved ^ zobrist[0][from] ^ zobrist[0][to]}
}

// A seenEntry tells that a board with that hash became the search's serial-th node.
type seenEntry struct{ hash, serial uint32 }

// A search holds the memory of a beam, for reuse. Each depth has two steps. Goroutines build
// the kept boards and rate their children, a chunk each. Then one of them selects among all
// the children, in order, so the route does not depend on how many goroutines there are.
type search struct {
	stage
	threads        int
	pace           pace
	layer, parents []node
	chunks         []chunk
	kept           []candidate
	trail          [][]link // by depth: how each node of that layer was reached
	// seen forgets a board when another takes its slot, and may mistake one
	// for another. Neither can make a route wrong.
	seen    []seenEntry
	serial  uint32 // of the first node that is kept next
	fetched uint32 // only keeps the compiler from dropping loads
	nodes   int64
}

// A chunk is what comes of chunkSize neighbours in a layer.
type chunk struct {
	children []candidate
	least    int32 // of their guesses
	finished bool  // one of the nodes ends the stage
}

const (
	chunkSize = 512
	// sharedChunks is the fewest that are worth waking other goroutines for.
	sharedChunks = 4
	maxKept      = 1 << 26 // nodes in a stage, each of which leaves a link in the trail
)

// run returns the slides that finish the stage, and leaves cells as they end. It
// fails if ctx is cancelled, or the beam dies out or loses its way.
func (s *search) run(ctx context.Context, st stage, cells *Cells, width int) (slides []env.Action, ok bool) {
	if ctx.Err() != nil {
		return nil, false
	}
	s.begin(st, cells, width)
	for depth := 0; depth < st.maxDepth() && len(s.layer) > 0 && s.serial < maxKept; depth++ {
		if slices.ContainsFunc(s.chunks, func(c chunk) bool { return c.finished }) {
			end := s.bestFinished()
			*cells = s.layer[end].cells
			return s.retrace(end, depth), true
		}
		s.keepLowest(s.pace.width(width, len(s.layer)))
		s.dropSeen()
		if depth == len(s.trail) {
			s.trail = append(s.trail, nil)
		}
		s.trail[depth] = resized(s.trail[depth], len(s.kept))
		if !s.expand(ctx, s.trail[depth]) {
			break
		}
	}
	return nil, false
}

// resized returns a slice of that length, in the same memory if it fits.
func resized[T any](s []T, n int) []T {
	return slices.Grow(s[:cap(s)], max(n-cap(s), 0))[:n]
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
	s.stage, s.serial, s.pace.lastLayer = st, 1, time.Time{}
	s.layer, s.parents = append(slices.Grow(s.layer[:0], width), root), slices.Grow(s.parents[:0], width)
	s.chunks = resized(s.chunks, 1)
	s.chunks[0] = newChunk(st.rate(&root, 0, s.chunks[0].children[:0]), root.misplaced == 0)
	s.seen = resized(s.seen, max(1<<13, 4<<bits.Len(uint(width))))
	clear(s.seen)
}

func newChunk(children []candidate, finished bool) chunk {
	least := int32(math.MaxInt32)
	for i := range children {
		least = min(least, children[i].guess)
	}
	return chunk{children, least, finished}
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

// expand makes the kept candidates the layer, and rates their children. It fails if ctx is cancelled.
func (s *search) expand(ctx context.Context, links []link) bool {
	s.layer, s.parents = s.parents[:len(s.kept)], s.layer
	s.chunks = resized(s.chunks, (len(s.kept)+chunkSize-1)/chunkSize)
	if s.threads > 1 && len(s.chunks) >= sharedChunks {
		return job.Each(ctx, s.threads, len(s.chunks), func(_ context.Context, _, i int) error {
			s.expandChunk(i, links)
			return nil
		}) == nil
	}
	for i := 0; i < len(s.chunks) && ctx.Err() == nil; i++ {
		s.expandChunk(i, links)
	}
	return ctx.Err() == nil
}

func (s *search) expandChunk(chunk int, links []link) {
	first, end := chunk*chunkSize, min((chunk+1)*chunkSize, len(s.kept))
	finished, strides := false, s.strides()
	for i := first; i < end; i++ {
		c, n := &s.kept[i], &s.layer[i]
		parent, slide := &s.parents[c.link.parent()], c.link.slide()
		from := uint8(int(parent.gap)+strides[slide]) % maxCells
		n.cells = parent.cells
		n.cells[parent.gap%maxCells], n.cells[from] = parent.cells[from], 0
		n.key, n.misplaced, n.guess, n.gap, n.last = c.key, parent.misplacedAfter(from, s.tiles), c.guess, from, slide
		links[i], finished = c.link, finished || n.misplaced == 0
	}
	children := s.chunks[chunk].children[:0]
	for i := first; i < end; i++ {
		children = s.rate(&s.layer[i], i, children)
	}
	s.chunks[chunk] = newChunk(children, finished)
}

var zobrist = func() (keys [maxCells][maxCells]uint64) {
	for i := range maxCells * maxCells {
		keys[i/maxCells][i%maxCells] = seed.Mix(uint64(i))
	}
	return keys
}()
