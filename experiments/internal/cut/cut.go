// Package cut divides a run into pieces and deals them to shards.
//
// A run is a row of units, in the order of its tables: each set in turn, puzzle
// by puzzle, one unit for each episode on the puzzle (or one, if nobody plays
// it). A piece is a stretch of units, and belongs to exactly one shard.
//
// A block is a stretch whose rows fill whole batches of the tables, so that it can
// be compressed once, by the worker that plays it. The blocks depend on the sets'
// sizes alone. Where there are enough of them, each is one piece.
package cut

import (
	"iter"
	"sort"

	"github.com/parlab/parlab/internal/seed"
)

// A Set is the size of one set of puzzles.
type Set struct {
	Puzzles int64
	// Episodes is how many are played on each puzzle.
	Episodes int64
}

func (s Set) unitsEach() int64 { return max(s.Episodes, 1) }

// A Run is its sets, laid end to end.
type Run struct {
	sets       []Set
	ends       []int64 // the unit after each set
	blockUnits int64
}

// New lays out the sets, in blocks of about that many units, or without any if it is zero.
func New(sets []Set, blockUnits int64) *Run {
	r, end := &Run{sets: sets, blockUnits: blockUnits}, int64(0)
	for _, s := range sets {
		end += s.Puzzles * s.unitsEach()
		r.ends = append(r.ends, end)
	}
	return r
}

// A Place is where a unit lies, with everything counted from 0.
type Place struct {
	Set, Puzzle int
	// Episode is the place among all the puzzle's episodes.
	Episode int64
	// Unplayed tells that the puzzle has none.
	Unplayed bool
}

// Locate returns the place of a unit, in time logarithmic in the sets.
func (r *Run) Locate(unit int64) Place {
	i := sort.Search(len(r.ends), func(i int) bool { return unit < r.ends[i] })
	each := r.sets[i].unitsEach()
	inSet := unit - r.start(i)
	return Place{Set: i, Puzzle: int(inSet / each), Episode: inSet % each, Unplayed: r.sets[i].Episodes == 0}
}

func (r *Run) start(set int) int64 {
	if set == 0 {
		return 0
	}
	return r.ends[set-1]
}

// A Piece is the units From up to, but not including, To. It holds either whole
// puzzles or a slice of one puzzle's episodes.
type Piece struct {
	From, To int64
	// Sliced tells that other pieces have episodes of the same puzzle.
	Sliced bool
	// Opens and Closes tell that a block begins and ends with it.
	Opens, Closes bool
}

// IsBlock reports whether the piece is a whole block.
func (p Piece) IsBlock() bool { return p.Opens && p.Closes }

const (
	// Every set is cut into fewestPieces if it can be, so that even a set far
	// costlier than the rest is spread over all workers and shards.
	fewestPieces = 256
	// Puzzles are bundled only once a set has manyPieces.
	manyPieces = 16384
	mostUnits  = 1024
	// Shards get whole blocks only if each gets fewestBlocks, since a file may be sorted by cost.
	fewestBlocks = 4
	// A slice is a block of its own if it has this part of a block's units.
	largeSlice = 16
)

// shape returns how many puzzles make a bundle, and how many slices a bundle is
// cut into. One of the two is 1.
func (s Set) shape() (bundle, slices int64) {
	each := s.unitsEach()
	slices = min(each, max(ceilDiv(fewestPieces, s.Puzzles), ceilDiv(each, mostUnits)))
	return max(1, min(s.Puzzles/manyPieces, mostUnits/each)), slices
}

func ceilDiv(a, b int64) int64 { return (a + b - 1) / b }

// Deal yields every piece in order, with its shard, counted from 0.
//
// Each set is dealt like cards, so every shard has the same share of
// every set. Each round starts at a random shard: otherwise a ladder of ten
// levels, dealt to ten shards, would give one of them all the hardest rooms.
func (r *Run) Deal(shards int) iter.Seq2[Piece, int] {
	return func(yield func(Piece, int) bool) {
		d := dealer{Run: r, shards: int64(shards), yield: yield}
		for i, s := range r.sets {
			deal := d.bundles
			if _, slices := s.shape(); slices > 1 {
				deal = d.slices
			}
			if !deal(s, r.start(i), r.ends[i]) {
				return
			}
		}
	}
}

type dealer struct {
	*Run
	shards int64
	first  int64 // the shard whose turn is next
	yield  func(Piece, int) bool
}

func (d *dealer) give(piece Piece, card, cards int64) bool {
	return d.yield(piece, int((d.first+turn(card, cards, d.shards))%d.shards))
}

// bundles deals whole rounds of blocks, and the rest of the set bundle by bundle.
func (d *dealer) bundles(s Set, start, end int64) bool {
	puzzles, _ := s.shape()
	bundle := puzzles * s.unitsEach()
	block := max(1, d.blockUnits/bundle) * bundle
	var blocks int64
	switch rounds := (end - start) / block / d.shards; {
	case d.blockUnits == 0:
	case d.shards == 1:
		blocks = ceilDiv(end-start, block)
	case rounds >= fewestBlocks:
		blocks = rounds * d.shards
	}
	for card := range blocks {
		from := start + card*block
		if !d.give(Piece{From: from, To: min(from+block, end), Opens: true, Closes: true}, card, blocks) {
			return false
		}
	}
	start = min(start+blocks*block, end)
	cards := ceilDiv(end-start, bundle)
	for card := range cards {
		piece := Piece{From: start + card*bundle, To: min(start+(card+1)*bundle, end)}
		if d.blockUnits > 0 {
			piece.Opens, piece.Closes = (piece.From-start)%block == 0, (piece.To-start)%block == 0 || piece.To == end
		}
		if !d.give(piece, card, cards) {
			return false
		}
	}
	d.first += cards % d.shards // the next set's odd cards go to those who had none of these
	return true
}

// slices deals a set whose puzzles are each cut into several pieces.
func (d *dealer) slices(s Set, start, _ int64) bool {
	each := s.unitsEach()
	_, slices := s.shape()
	isBlock := d.blockUnits > 0 && each/slices*largeSlice >= d.blockUnits
	// Shards that share a puzzle must each prove it, so slices stay
	// together unless that would leave the shards uneven.
	spread, cards := s.Puzzles < d.shards || s.Puzzles < 8*d.shards && each >= 16, s.Puzzles
	if spread {
		cards *= slices
	}
	for puzzle := range s.Puzzles {
		from := start + puzzle*each
		for slice := range slices {
			card := puzzle
			if spread {
				card += slice * s.Puzzles // like slices, which cost alike, go round together
			}
			if !d.give(Piece{from + each*slice/slices, from + each*(slice+1)/slices, true, isBlock, isBlock}, card, cards) {
				return false
			}
		}
	}
	d.first += cards % d.shards
	return true
}

// turn returns which of n players gets the card.
func turn(card, cards, n int64) int64 {
	round := card / n
	if round == cards/n {
		return card % n
	}
	return (card + int64(seed.Mix(uint64(round))%uint64(n))) % n
}

// Share yields the pieces of one shard, in order.
func (r *Run) Share(shard, shards int) iter.Seq[Piece] {
	return func(yield func(Piece) bool) {
		for piece, owner := range r.Deal(shards) {
			if owner == shard && !yield(piece) {
				return
			}
		}
	}
}

// Units returns how many units each shard has.
func (r *Run) Units(shards int) []int64 {
	units := make([]int64, shards)
	for piece, shard := range r.Deal(shards) {
		units[shard] += piece.To - piece.From
	}
	return units
}
