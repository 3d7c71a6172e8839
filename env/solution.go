package env

import (
	"time"

	"github.com/parlab/parlab/internal/usererr"
)

// A Status says what a search proved. It is empty where none was made.
type Status string

// The answers of a search.
const (
	Optimal    Status = "optimal"    // the route is proved shortest
	Bounded    Status = "bounded"    // there is a route, not proved shortest
	Unsolvable Status = "unsolvable" // it is proved that no route exists
	Unknown    Status = "unknown"    // the budget was spent with no route found
)

// A Solution is what is known about the way from a position to the goal.
type Solution struct {
	Status Status
	// Route holds plain moves, which cost one each.
	Route []Action
	// LowerBound is proved: par is at least this. It is zero if Unsolvable.
	LowerBound int
	// Effort is the number of nodes that the search visited.
	Effort int64
	// LargeHelps tells that LargeTables would have made this search faster.
	LargeHelps bool
}

// Par returns the fewest moves that solve the puzzle, if that is proved.
func (s Solution) Par() (par int, proved bool) {
	if s.Status != Optimal {
		return 0, false
	}
	return len(s.Route), true
}

// HasRoute reports whether Route solves the puzzle.
func (s Solution) HasRoute() bool { return s.Status == Optimal || s.Status == Bounded }

// RulesOut reports whether it is proved that no route of so many moves solves the puzzle.
func (s Solution) RulesOut(moves int) bool {
	par, _ := s.Par()
	return s.Status == Unsolvable || moves < max(s.LowerBound, par)
}

// A Search is a solver's budget and means. The zero value searches on one
// thread until it has a proof or meets the solver's memory cap. With one thread
// and no Time, the same puzzle always gives the same Solution.
type Search struct {
	// Nodes and Time end the search when either is spent; zero is no limit.
	// Building tables counts towards neither.
	Nodes int64
	Time  time.Duration
	// Bounded asks for a short route rather than a proof: a good one at once,
	// or the best within the budget if there is one.
	Bounded bool
	// Threads is the most cores that this one search may use.
	Threads int
	Tables  Tables
}

// Tables names a tier of solver tables. The tier may change the route that is
// found, never par. The empty value means SmallTables.
type Tables string

// The tiers.
const (
	SmallTables Tables = "small" // built in seconds
	LargeTables Tables = "large" // built in under a minute, for long jobs
)

// ParseTables reads a tier's name.
func ParseTables(name string) (Tables, error) {
	switch t := Tables(name); t {
	case "", SmallTables:
		return SmallTables, nil
	case LargeTables:
		return t, nil
	}
	return "", usererr.Unknown("tier of tables", name, []string{string(SmallTables), string(LargeTables)})
}
