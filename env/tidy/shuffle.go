package tidy

import (
	"math/rand/v2"

	"github.com/parlab/parlab/env"
)

// goal returns the solved room of a generated size.
func goal(kinds, spare, capacity int) *Room {
	r := &Room{count: uint8(kinds + spare), capacity: uint8(capacity), kinds: uint8(kinds), names: letters[:2*kinds-1]}
	r.sort()
	return r
}

// sort puts each kind on a shelf of its own, and leaves the last shelves empty.
func (r *Room) sort() {
	for i := range r.Shelves() {
		if i < r.Kinds() {
			r.put(i, pile(uint8(i+1), r.Capacity()))
		} else {
			r.put(i, 0)
		}
	}
}

// shuffle deals the items uniformly onto the first shelves, which it fills.
// The other shelves must be empty.
func (r *Room) shuffle(rng *rand.Rand) {
	var items [maxKinds * maxCapacity]uint8
	n := 0
	for kind := range r.kinds {
		for range r.capacity {
			j := rng.IntN(n + 1)
			items[n] = items[j]
			items[j] = kind + 1
			n++
		}
	}
	for i := range r.Kinds() {
		var s shelf
		for _, kind := range items[i*r.Capacity():][:r.capacity] {
			s = s<<8 | shelf(kind)
		}
		r.put(i, s)
	}
}

// scramble takes back up to depth moves from the goal, so par is at most depth.
// It ends early in a room that no move leads to.
func scramble(s env.State, depth int, rng *rand.Rand) {
	r := s.(*Room)
	r.sort()
	rng.Shuffle(r.Shelves(), func(i, j int) {
		a, b := r.shelves[i], r.shelves[j]
		r.put(i, b)
		r.put(j, a)
	})
	for depth > 0 && r.unmove(rng) {
		depth--
	}
}

// unmove takes back a random move, and reports whether there was one. It puts
// items on another kind or on an empty shelf, from where a move lifts just them,
// and leaves their own kind or nothing behind, so that the move is legal.
func (r *Room) unmove(rng *rand.Rand) bool {
	type choice struct{ from, to, most uint8 }
	choices := make([]choice, 0, 64)
	for from := range r.Shelves() {
		kind, group := r.Top(from)
		for set := r.open | r.empty; set != 0 && group > 0; set &= set - 1 {
			to, most := set.first(), group-1
			if group == r.Height(from) && r.tops[to] != 0 {
				most = group
			}
			if most > 0 && int(r.tops[to]) != kind {
				choices = append(choices, choice{uint8(from), uint8(to), uint8(min(most, r.Capacity()-r.Height(to)))})
			}
		}
	}
	if len(choices) == 0 {
		return false
	}
	c := choices[rng.IntN(len(choices))]
	r.carry(uint(c.from), uint(c.to), 1+rng.IntN(int(c.most)))
	return true
}

// mutate swaps two items of different kinds, and finishes no shelf by it.
func mutate(s env.State, rng *rand.Rand) {
	r := s.(*Room)
	const tries = 100 // a room of one kind has nothing to swap
	for range tries {
		i, j := rng.IntN(r.Shelves()), rng.IntN(r.Shelves())
		p, q := rng.IntN(r.Capacity()), rng.IntN(r.Capacity())
		a, b := r.shelves[i].at(p), r.shelves[j].at(q)
		if a == 0 || b == 0 || a == b {
			continue
		}
		next := *r
		next.put(i, next.shelves[i]^shelf(a^b)<<(8*p))
		next.put(j, next.shelves[j]^shelf(a^b)<<(8*q))
		if next.finished&^r.finished == 0 {
			*r = next
			return
		}
	}
}
