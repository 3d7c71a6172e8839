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

func (sp *space) Observe(s env.State, obs []uint8) {
	r := s.(*Room)
	absent := pile(sp.High(), maxCapacity)
	above := absent &^ absent.lowest(r.Capacity())
	for i, items := range r.shelves[:sp.shelves] {
		if items |= above; i >= r.Shelves() {
			items = absent
		}
		row := obs[i*sp.capacity:]
		if sp.capacity == usualCapacity {
			binary.LittleEndian.PutUint32(row, uint32(items))
			continue
		}
		for place := range row[:sp.capacity] {
			row[place], items = uint8(items), items>>8
		}
	}
}

func (sp *space) Mask(s env.State, mask []bool) {
	r := s.(*Room)
	clear(mask)
	var o openings
	r.find(&o)
	for sources := r.liftable(); sources != 0; sources &= sources - 1 {
		from := sources.first()
		for set := r.targets(&o, from); set != 0; set &= set - 1 {
			mask[from*sp.shelves+set.first()] = true
		}
	}
}
