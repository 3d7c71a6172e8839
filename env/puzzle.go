package env

import "maps"

// A Puzzle is a first position and what is known about it. It is read-only:
// clone Start before moving.
type Puzzle struct {
	Game  *Game
	Start State
	Solution
	// Level is the place in a ladder or pack, from 1; zero if there is none.
	Level int
	Stars StarTimes
}

// StarTimes are the most seconds in which a solved puzzle earns two and three
// stars. The zero value means that the puzzle gives none.
type StarTimes struct{ Two, Three float64 }

// Earned returns the stars, from one to three, for solving in that time, or
// zero if the puzzle gives none.
func (t StarTimes) Earned(seconds float64) int {
	switch {
	case t == StarTimes{}:
		return 0
	case seconds <= t.Three:
		return 3
	case seconds <= t.Two:
		return 2
	}
	return 1
}

// A Barred set holds puzzles, and with them their relabelled twins. The zero
// value is empty, and so is nil. Goroutines may share one that nobody adds to.
type Barred struct{ identities map[barredKey]struct{} }

type barredKey struct {
	game     *Game
	identity uint64
}

// Add bars s, a position of g.
func (b *Barred) Add(g *Game, s State) {
	if b.identities == nil {
		b.identities = make(map[barredKey]struct{})
	}
	b.identities[barredKey{g, g.Identity(s)}] = struct{}{}
}

// Clone returns a set that can be added to without changing b.
func (b *Barred) Clone() *Barred {
	if b == nil {
		return new(Barred)
	}
	return &Barred{maps.Clone(b.identities)}
}

// Has reports whether s or a twin of it was added.
func (b *Barred) Has(g *Game, s State) bool {
	if b == nil || len(b.identities) == 0 {
		return false
	}
	_, ok := b.identities[barredKey{g, g.Identity(s)}]
	return ok
}
