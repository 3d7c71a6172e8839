package search

// The table starts small enough to stay in the fastest cache, and doubles when
// it is half full. At its largest it takes 128 MiB, and fills further.
const (
	firstBits  = 9
	pooledBits = 17
	lastBits   = 23
	maxFacts   = 3 << lastBits / 4
)

// A table maps the 64-bit hashes of nodes to proved lower bounds. It forgets
// nothing within a search, and all between two, so its layout never shows.
type table struct {
	slots []fact
	facts int
	// stamp marks the facts of this search; any other slot is free.
	stamp uint32
	// pooled holds the smaller arrays, by the log of their size, for later searches.
	pooled [pooledBits + 1][]fact
	bits   int
}

type fact struct {
	key   uint64
	stamp uint32
	bound int32
}

// reset forgets all facts, in constant time.
func (t *table) reset() {
	t.stamp++
	if t.stamp == 0 {
		*t = table{stamp: 1}
	}
	t.facts = 0
	t.resize(firstBits)
}

func (t *table) resize(bits int) {
	t.bits = bits
	if bits > pooledBits {
		t.slots = make([]fact, 1<<bits)
		return
	}
	if t.pooled[bits] == nil {
		t.pooled[bits] = make([]fact, 1<<bits)
	}
	t.slots = t.pooled[bits]
}

// slot returns the key's fact, or the free slot where it belongs.
func (t *table) slot(key uint64) *fact {
	for i := key; ; i++ {
		if f := &t.slots[i&uint64(len(t.slots)-1)]; f.stamp != t.stamp || f.key == key {
			return f
		}
	}
}

// bound returns what is known for the key, or zero.
func (t *table) bound(key uint64) int {
	if f := t.slot(key); f.stamp == t.stamp {
		return int(f.bound)
	}
	return 0
}

// store records a bound. The caller stops before maxFacts are exceeded.
func (t *table) store(key uint64, bound int) {
	f := t.slot(key)
	if f.stamp != t.stamp {
		t.facts++
	}
	*f = fact{key, t.stamp, int32(bound)}
	if 2*t.facts > len(t.slots) && t.bits < lastBits {
		old := t.slots
		t.resize(t.bits + 1)
		for _, f := range old {
			if f.stamp == t.stamp {
				*t.slot(f.key) = f
			}
		}
	}
}
