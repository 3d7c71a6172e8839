package search

// The table starts small enough to stay in the fastest cache, and doubles when
// it is half full. At its largest it takes 128 MiB, and fills further.
const (
	firstBits  = 9
	pooledBits = 17
	lastBits   = 23
	maxEntries = 3 << lastBits / 4
)

// A table maps the 64-bit hashes of nodes to proved lower bounds. It forgets
// nothing within a search, and all between two, so its layout never shows.
type table struct {
	slots   []entry
	entries int
	// stamp marks the entries of this search; any other slot is free.
	stamp uint32
	// pooled holds the smaller arrays, by the log of their size, for later searches.
	pooled [pooledBits + 1][]entry
	bits   int
}

type entry struct {
	key   uint64
	stamp uint32
	bound int32
}

// reset forgets all entries, in constant time.
func (t *table) reset() {
	t.stamp++
	if t.stamp == 0 {
		*t = table{stamp: 1}
	}
	t.entries = 0
	t.resize(firstBits)
}

func (t *table) resize(bits int) {
	t.bits = bits
	if bits > pooledBits {
		t.slots = make([]entry, 1<<bits)
		return
	}
	if t.pooled[bits] == nil {
		t.pooled[bits] = make([]entry, 1<<bits)
	}
	t.slots = t.pooled[bits]
}

// slot returns the key's entry, or the free slot where it belongs.
func (t *table) slot(key uint64) *entry {
	for i := key; ; i++ {
		if e := &t.slots[i&uint64(len(t.slots)-1)]; e.stamp != t.stamp || e.key == key {
			return e
		}
	}
}

// bound returns what is known for the key, or zero.
func (t *table) bound(key uint64) int {
	if e := t.slot(key); e.stamp == t.stamp {
		return int(e.bound)
	}
	return 0
}

// store records a bound. The caller stops before maxEntries are exceeded.
func (t *table) store(key uint64, bound int) {
	e := t.slot(key)
	if e.stamp != t.stamp {
		t.entries++
	}
	*e = entry{key, t.stamp, int32(bound)}
	if 2*t.entries > len(t.slots) && t.bits < lastBits {
		old := t.slots
		t.resize(t.bits + 1)
		for _, e := range old {
			if e.stamp == t.stamp {
				*t.slot(e.key) = e
			}
		}
	}
}
