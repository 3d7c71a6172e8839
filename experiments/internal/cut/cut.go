// Package cut divides a run into pieces and deals them to shards.
//
// A run is a row of units, in the order of its tables: each set in turn, puzzle
// by puzzle, one unit for each episode on the puzzle (or one, if nobody plays
// it). A piece is a stretch of units. The pieces depend on the sets' sizes
// alone, and each belongs to exactly one shard.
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
	sets []Set
	ends []int64 // the unit after each set
}

// New lays out the sets.
func New(sets []Set) *Run {
	r, end := &Run{sets: sets}, int64(0)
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
}

const (
	// Every set is cut into fewestPieces if it can be, so that even a set far
	// costlier than the rest is spread over all workers and shards.
	fewestPieces = 256
	// Puzzles are bundled only once a set has manyPieces.
	manyPieces = 16384
	mostUnits  = 1024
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
// Each set's bundles are dealt like cards, so every shard has the same share of
// every set. Each round starts at a random shard: otherwise a ladder of ten
// levels, dealt to ten shards, would give one of them all the hardest rooms.
func (r *Run) Deal(shards int) iter.Seq2[Piece, int] {
	return func(yield func(Piece, int) bool) {
		n, first := int64(shards), int64(0)
		for i, s := range r.sets {
			each := s.unitsEach()
			bundle, slices := s.shape()
			bundles := ceilDiv(s.Puzzles, bundle)
			// Shards that share a puzzle must each prove it, so slices stay
			// together unless that would leave the shards uneven.
			spread := slices > 1 && (s.Puzzles < n || s.Puzzles < 8*n && each >= 16)
			cards := bundles
			if spread {
				cards *= slices
			}
			for b := range bundles {
				from := r.start(i) + b*bundle*each
				units := min(bundle*each, r.ends[i]-from)
				for slice := range slices {
					card := b
					if spread {
						card = slice*bundles + b // like slices, which cost alike, go round together
					}
					piece := Piece{from + units*slice/slices, from + units*(slice+1)/slices, slices > 1}
					if !yield(piece, int((first+turn(card, cards, n))%n)) {
						return
					}
				}
			}
			first += cards % n // the next set's odd cards go to those who had none of these
		}
	}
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
