// Package seed derives independent random streams from one seed and a path of
// names and numbers. A stream depends on its own path alone, so work can be
// added, reordered or spread over machines without changing any other's draws.
// Stored runs and the daily room depend on these values: they never change.
package seed

import "math/rand/v2"

// A Seed is a node in the tree of streams.
type Seed uint64

// Index returns the seed's i-th child.
func (s Seed) Index(i int) Seed {
	return Seed(Mix(Mix(uint64(s)) + uint64(i)*golden))
}

// Name returns the seed's child of that name.
func (s Seed) Name(name string) Seed {
	h := Mix(^uint64(s))
	for i := range len(name) {
		h = Mix(h ^ uint64(name[i]))
	}
	return Seed(h)
}

// Rand returns a new generator at the start of the seed's stream.
func (s Seed) Rand() *rand.Rand {
	source := new(rand.PCG)
	s.Reset(source)
	return rand.New(source)
}

// Reset puts source at the start of the seed's stream, without allocating.
func (s Seed) Reset(source *rand.PCG) {
	source.Seed(Mix(uint64(s)), Mix(uint64(s)+golden))
}

const golden = 0x9e3779b97f4a7c15

// Mix is SplitMix64's step: a bijection in which every bit depends on every other.
func Mix(x uint64) uint64 {
	x += golden
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
