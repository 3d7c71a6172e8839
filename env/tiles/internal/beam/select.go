package beam

import (
	"math"
	"slices"
)

// keepLowest keeps the width children with the lowest guesses, by counting instead of
// sorting. Guesses far above the lowest count as equal. The kept stay in their parents'
// order, so neighbours are near kin and read the same weights.
func (s *search) keepLowest(width int) {
	least, all := int32(math.MaxInt32), 0
	for _, c := range s.chunks {
		least, all = min(least, c.least), all+len(c.children)
	}
	s.nodes += int64(all)
	kept := resized(s.kept, min(all, width)+1)
	const buckets = 1024
	bucket := func(c *candidate) int32 { return int32(min(uint32(c.guess-least)/2, buckets-1)) }
	last, room := int32(buckets), int32(0)
	if all > width {
		var counts [buckets]int32
		for _, c := range s.chunks {
			for i := range c.children {
				counts[bucket(&c.children[i])]++
			}
		}
		for last, room = 0, int32(width); counts[last] < room; last++ {
			room -= counts[last]
		}
	}
	n := 0
	for _, c := range s.chunks {
		for i := range c.children { // whether a child is kept cannot be predicted, so each is written, and then counted or not
			b := bucket(&c.children[i])
			if b == last && room > 0 {
				room, b = room-1, -1
			}
			kept[n] = c.children[i]
			n += int(uint32(b-last) >> 31)
		}
	}
	s.kept = kept[:n]
}

// dropSeen leaves one of the kept candidates that agree in the gap and the
// stage's tiles: the earliest, or within a layer the best.
func (s *search) dropSeen() {
	const ahead = 32
	seen, mask, kept := s.seen, uint64(len(s.seen)-1), s.kept[:0]
	for part := range slices.Chunk(s.kept, ahead) {
		for i := range part { // the slots are far apart, and are fetched sooner together than one by one
			s.fetched += seen[part[i].key>>32&mask].hash
		}
		for _, c := range part {
			slot := &seen[c.key>>32&mask]
			if slot.hash != uint32(c.key) {
				*slot = seenEntry{uint32(c.key), s.serial + uint32(len(kept))}
				kept = append(kept, c)
			} else if twin := int(slot.serial) - int(s.serial); twin >= 0 && c.guess < kept[twin].guess {
				kept[twin] = c
			}
		}
	}
	s.kept, s.serial = kept, s.serial+uint32(len(kept))
}
