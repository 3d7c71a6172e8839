package agents

import "math/bits"

// A keyTable maps the keys of positions to small numbers. Unlike a built-in map
// it empties in constant time, which matters when an episode takes microseconds.
// The zero value is empty.
//
// Invariant: a slot is in use if its era is the table's, and at most half are.
type keyTable struct {
	slots []keySlot // a power of two, probed linearly
	era   uint32
	used  int
	// Each era starts in the smallest array again, to stay in the processor's cache.
	levels [][]keySlot
	level  int // how many of them this era has used
}

type keySlot struct {
	key   uint64
	era   uint32
	value int32
}

func (t *keyTable) clear() {
	t.slots, t.used, t.level = nil, 0, 0
	t.era++
	if t.era == 0 {
		t.levels = nil
	}
}

// slot returns the key's slot, or the free one where it would go.
func (t *keyTable) slot(key uint64) *keySlot {
	const spread = 0x9e3779b97f4a7c15 // a game's keys may be small numbers
	for i, _ := bits.Mul64(key*spread, uint64(len(t.slots))); ; i++ {
		if s := &t.slots[i&uint64(len(t.slots)-1)]; s.era != t.era || s.key == key {
			return s
		}
	}
}

func (t *keyTable) get(key uint64) (value int32, ok bool) {
	if t.used == 0 {
		return 0, false
	}
	s := t.slot(key)
	return s.value, s.era == t.era
}

func (t *keyTable) has(key uint64) bool {
	_, ok := t.get(key)
	return ok
}

// add is put for a table that serves as a set.
func (t *keyTable) add(key uint64) { t.put(key, 0) }

func (t *keyTable) put(key uint64, value int32) {
	if 2*t.used >= len(t.slots) {
		t.grow()
	}
	s := t.slot(key)
	if s.era != t.era {
		t.used++
	}
	*s = keySlot{key, t.era, value}
}

// grow moves to the next larger array, which may be left from an earlier era.
func (t *keyTable) grow() {
	old := t.slots
	if t.level == len(t.levels) {
		t.levels = append(t.levels, make([]keySlot, 256<<t.level))
	}
	t.slots, t.used, t.era = t.levels[t.level], 0, max(t.era, 1)
	t.level++
	for _, s := range old {
		if s.era == t.era {
			t.put(s.key, s.value)
		}
	}
}
