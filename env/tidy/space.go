package tidy

import (
	"encoding/binary"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/bad"
)

// A space observes a room as shelves×capacity places, each shelf from the bottom
// up: 0 is vacant, 1 to kinds are the kinds, and kinds+1 is a place that a
// smaller room lacks. Action number from·shelves+to moves between those shelves.
type space struct {
	shelves, capacity, kinds int
	moves                    []env.Action
}

func newSpace(samples []env.State, _ bool) (env.Space, error) {
	sp := &space{}
	for _, s := range samples {
		r := s.(*Room)
		sp.shelves, sp.capacity, sp.kinds = max(sp.shelves, r.Shelves()), max(sp.capacity, r.Capacity()), max(sp.kinds, r.Kinds())
	}
	for number := range sp.shelves * sp.shelves {
		sp.moves = append(sp.moves, Move(number/sp.shelves, number%sp.shelves))
	}
	return sp, nil
}

func (sp *space) Moves() []env.Action { return sp.moves }
func (sp *space) Shape() []int        { return []int{sp.shelves, sp.capacity} }
func (sp *space) High() uint8         { return uint8(sp.kinds + 1) }

func (sp *space) Fits(s env.State) error {
	if r := s.(*Room); r.Shelves() > sp.shelves || r.Capacity() > sp.capacity || r.Kinds() > sp.kinds {
		return bad.Errorf("a room of %d kinds on %d shelves of capacity %d does not fit an environment of "+
			"%d kinds on %d shelves of capacity %d; make one from a larger preset, or from a pool that holds the room",
			r.Kinds(), r.Shelves(), r.Capacity(), sp.kinds, sp.shelves, sp.capacity)
	}
	return nil
}

func (sp *space) Observe(s env.State, obs []uint8) { sp.observe(s.(*Room), obs) }
func (sp *space) Mask(s env.State, mask []bool)    { sp.mask(s.(*Room), mask) }

func (sp *space) Advance(s env.State, move env.Action, obs []uint8, mask []bool) (cost int, ended bool) {
	r := s.(*Room)
	cost = r.Apply(move)
	movable := sp.mask(r, mask)
	sp.observe(r, obs)
	return cost, !movable
}

func (sp *space) observe(r *Room, obs []uint8) {
	if sp.capacity == usualCapacity && r.capacity == usualCapacity {
		for i, items := range r.shelves[:r.count] {
			binary.LittleEndian.PutUint32(obs[usualCapacity*i:usualCapacity*i+4], uint32(items))
		}
		for i := usualCapacity * r.Shelves(); i < len(obs); i++ {
			obs[i] = sp.High()
		}
		return
	}
	for i := range obs {
		shelf, place := i/sp.capacity, i%sp.capacity
		if obs[i] = sp.High(); shelf < r.Shelves() && place < r.Capacity() {
			obs[i] = r.shelves[shelf].at(place)
		}
	}
}

// spread turns eight bits into as many bools.
var spread = func() (bools [256][8]bool) {
	for i := range 256 * 8 {
		bools[i/8][i%8] = i/8>>(i%8)&1 == 1
	}
	return bools
}()

// mask reports whether any move is legal. For the usual sizes its loops have a
// fixed length: rooms differ from call to call, so a branch on one is mispredicted.
func (sp *space) mask(r *Room, mask []bool) (movable bool) {
	var o openings
	tops, open, bit := r.tops[:sp.shelves], r.open, shelfSet(1)
	for _, kind := range tops {
		o[kind%maxShelves] |= open & bit
		bit <<= 1
	}
	if n := len(tops); n < 8 || n > 16 {
		clear(mask)
		for sources := r.liftable(); sources != 0; sources &= sources - 1 {
			from := sources.first()
			for set := r.targets(&o, from); set != 0; set &= set - 1 {
				mask[from*n+set.first()], movable = true, true
			}
		}
		return movable
	}
	var all shelfSet
	liftable, empty, others, tail := r.liftable(), r.empty, ^shelfSet(1), uint(len(tops)-8)%32
	for _, kind := range tops {
		row, out := (o[kind%maxShelves]|empty)&others&-(liftable&1), mask[:tail+8]
		*(*[8]bool)(out), *(*[8]bool)(out[tail:]) = spread[uint8(row)], spread[uint8(row>>tail)] // they overlap
		all, liftable, others, mask = all|row, liftable>>1, others<<1|1, mask[len(out):]
	}
	return all != 0
}
