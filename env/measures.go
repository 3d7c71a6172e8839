package env

import (
	"cmp"
	"context"
	"strings"
)

// Measures are a game's numbers about what makes a puzzle hard.
type Measures struct {
	List []Measure
	// Take measures p, whose Solution is filled in, and skips the costly measures
	// unless asked. Goroutines may call it at once.
	Take func(ctx context.Context, p Puzzle, costly bool) (Readings, error)
}

// A Measure is one column of the puzzles table.
type Measure struct {
	// Name is in snake case and differs from every other game's measures.
	Name string `json:"name"`
	// Label names it in a few words, for plots and findings: "kinds of item". It may be left out.
	Label string `json:"label,omitempty"`
	About string `json:"about"`
	// Whole tells that the values are integers.
	Whole bool `json:"whole"`
	// Costly tells that it needs much more than a solve: a whole state graph.
	Costly bool `json:"costly"`
}

// Words returns the measure's Label, or else its name with spaces.
func (m Measure) Words() string { return cmp.Or(m.Label, strings.ReplaceAll(m.Name, "_", " ")) }

// Readings are one puzzle's measures.
type Readings struct {
	// Values follows Measures.List, with NaN where a measure is not known.
	Values []float64
	// Note says why measures that were asked for are not known.
	Note string
}
