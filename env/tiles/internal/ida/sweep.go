package ida

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/parlab/parlab/env/tiles/internal/pdb"
)

// A sweep is the search of a patternCursor, for tables that are far larger than the processor's
// caches. It goes depth first too, but with a batch of boards at each depth. All their look-ups are
// aimed before any is read, so the memory works on many at once. It visits the same boards, in another order.
type sweep struct {
	*worker
	tables *Tables
	// batches[left] holds boards from which that many slides are left.
	batches [][]swept
	tries   [4 * sweepBatch]try
}

var sweeps = sync.Pool{New: func() any { return new(sweep) }}

// sweepBatch is how many boards are expanded together.
const sweepBatch = 32

// A swept board is a compact patternCursor, with the way that led to it.
type swept struct {
	entries [8]pdb.Entry
	board   [pdb.MaxCells + 7]uint8
	sums    [2]uint8
	gap     uint8
	slide   uint8
	at      uint16
	parent  uint16 // in the batch of the depth above
}

// A try is one slide from a board of the batch, in the view where it is upright and in the other.
type try struct {
	move    *move
	tables  [2]*pdb.Table
	probes  [2]pdb.Probe
	entries [2]pdb.Entry
	slots   [2]uint8
	slide   uint8
	parent  uint16
}

func (c *patternCursor) sweep(w *worker, at uint16, left int) bool {
	s := sweeps.Get().(*sweep)
	defer sweeps.Put(s)
	s.worker, s.tables = w, c.tables
	for len(s.batches) <= left {
		s.batches = append(s.batches, nil)
	}
	s.batches[left] = append(s.batches[left][:0], swept{
		entries: [8]pdb.Entry(c.entries[:]), board: c.board, sums: [2]uint8{uint8(c.sums[0]), uint8(c.sums[1])}, gap: c.gap, at: at,
	})
	_, found := s.descend(left)
	return found
}

// descend searches below a batch, and tells from which of its boards the goal was reached.
func (s *sweep) descend(left int) (index uint16, found bool) {
	for first, batch := 0, s.batches[left]; first < len(batch); first += sweepBatch {
		if s.nodes >= s.pollAt && s.poll() {
			return 0, false
		}
		s.batches[left-1], index, found = s.keep(s.batches[left-1], batch, s.aim(batch, first, min(first+sweepBatch, len(batch))), left)
		if !found && len(s.batches[left-1]) > 0 {
			index, found = s.descend(left - 1)
		}
		if found {
			child := &s.batches[left-1][index]
			s.route = append(s.route, child.slide)
			return child.parent, true
		}
	}
	return 0, false
}

// aim lists the slides from some boards of a batch, and looks them up.
func (s *sweep) aim(batch []swept, first, end int) []try {
	t, n := s.tables, 0
	for i := first; i < end; i++ {
		b := &batch[i]
		for open := uint(t.open[b.gap%32] & s.automaton[b.at].allowed); open != 0; open &= open - 1 {
			slide, try := uint(bits.TrailingZeros(open))%4, &s.tries[n]
			m, parts := &t.moves[b.gap%32][slide], &t.parts[b.board[(b.gap+t.strides[slide])%32]%32]
			upright, sideways := &parts[slide>>1], &parts[slide>>1^1]
			try.move, try.tables = m, [2]*pdb.Table{upright.table, sideways.table}
			try.entries = [2]pdb.Entry{b.entries[upright.slot%8], b.entries[sideways.slot%8]}
			try.slots, try.slide, try.parent = [2]uint8{upright.slot, sideways.slot}, uint8(slide), uint16(i)
			n++
		}
	}
	tries := s.tries[:n]
	// Each of these loops waits on one table, and is short enough to wait for many tries at once.
	for i := range tries {
		try := &tries[i]
		try.entries[0] = try.tables[0].Reorder(try.entries[0], &try.move.upright)
	}
	for i := range tries {
		try := &tries[i]
		try.tables[0].Aim(&try.probes[0], try.entries[0], &try.move.upright)
		try.tables[1].Aim(&try.probes[1], try.entries[1], &try.move.sideways)
	}
	for i := range tries {
		tries[i].entries[0], tries[i].entries[1] = tries[i].probes[0].Read(), tries[i].probes[1].Read()
	}
	s.nodes += int64(n)
	return tries
}

// keep overwrites children with the boards that the tries lead to, if their estimates are under left, and tells if one is the goal.
func (s *sweep) keep(children, batch []swept, tries []try, left int) (_ []swept, goal uint16, found bool) {
	var within [len(s.tries)]uint8
	n := 0
	for i := range tries { // whether a try is kept cannot be predicted, so each is noted, and then counted or not
		upright, sideways := tries[i].sums(&batch[tries[i].parent])
		within[n%len(within)] = uint8(i)
		n += int(uint(max(upright, sideways)-left) >> (bits.UintSize - 1))
	}
	children = slices.Grow(children[:0], n)[:n]
	for k, i := range within[:n] {
		try, c := &tries[i], &children[k]
		b := &batch[try.parent]
		upright, sideways := try.sums(b)
		from := b.gap + s.tables.strides[try.slide%4]
		*c = *b
		c.entries[try.slots[0]%8], c.entries[try.slots[1]%8] = try.entries[0], try.entries[1]
		c.sums[try.slots[0]%2], c.sums[try.slots[1]%2] = uint8(upright), uint8(sideways)
		c.board[b.gap%32], c.gap, c.at = b.board[from%32], from, s.automaton[b.at].next[try.slide%4]
		if c.slide, c.parent = try.slide, try.parent; upright == 0 {
			goal, found = uint16(k), true
		}
	}
	return children, goal, found
}

// sums returns the estimates after the try, in its two views. A slot's lowest bit is its view.
func (try *try) sums(b *swept) (upright, sideways int) {
	return int(b.sums[try.slots[0]%2]) + try.entries[0].Distance() - b.entries[try.slots[0]%8].Distance(),
		int(b.sums[try.slots[1]%2]) + try.entries[1].Distance() - b.entries[try.slots[1]%8].Distance()
}
