package store

import (
	"strconv"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/seed"
)

// An Optional is a cell that may be null. The zero value is null.
type Optional[T any] struct {
	Value T
	Valid bool
}

// Some returns a cell that holds the value.
func Some[T any](value T) Optional[T] { return Optional[T]{value, true} }

// A Puzzle is a row of the puzzles table.
type Puzzle struct {
	PuzzleID string
	Set      string
	Index    int // the place in the set, from 0
	Level    int // zero if there is none

	// The solved record.
	ID, Game, Puzzle string
	Status           env.Status
	Par, LowerBound  Optional[int]
	Route            Optional[string]
	Length           Optional[int]
	Error            string

	Stars env.StarTimes
	// Measures follows the manifest's Measures. NaN, or a short slice, is null.
	Measures     []float64
	MeasuresNote string
}

// PuzzleOf returns the row for p, lacking its ids, its place and its measures.
func PuzzleOf(p env.Puzzle) Puzzle {
	row := Puzzle{Level: p.Level, Game: p.Game.Name, Puzzle: p.Start.String(), Status: p.Status, Stars: p.Stars}
	row.Par.Value, row.Par.Valid = p.Par()
	if p.Status != env.Unsolvable {
		row.LowerBound = Some(p.LowerBound)
	}
	if p.HasRoute() {
		row.Route, row.Length = Some(p.Game.FormatRoute(p.Route)), Some(len(p.Route))
	}
	return row
}

// An Outcome is how an episode ended.
type Outcome string

// The outcomes.
const (
	Solved    Outcome = "solved"
	Stuck     Outcome = "stuck"     // no action was left
	Quit      Outcome = "quit"      // the agent gave up
	Truncated Outcome = "truncated" // the cap on steps was reached
)

// An Episode is a row of the episodes table.
type Episode struct {
	EpisodeID, PuzzleID string
	Set, Agent          string
	Repeat              int // from 0
	Outcome             Outcome

	// Moves and Route are those kept, after undos and restarts.
	Moves int
	Route string
	// Excess is Moves less par, where the puzzle was solved and par is proved.
	Excess Optional[int]

	Actions, Taps, Hints, Undos, Restarts int
	// HintLog has one entry for each of Hints. All but the first are paid.
	HintLog    []Hint
	ExtraShelf bool
	Effort     int
	Seconds    Optional[float64]
	Stars      Optional[int]
}

// A Hint tells at which step of an episode a hint was taken, and what it said.
type Hint struct {
	Step int
	Kind env.AdviceKind
}

// A Step is a row of the steps table.
type Step struct {
	EpisodeID string
	Step      int    // from 0
	State     string // before the action
	Action    string
	Legal     bool
	Reward    float64

	Terminated, Truncated bool

	// The labels are stored only where the manifest HasLabels.
	Distance       Optional[int]
	DistanceStatus env.Status
	Regret         Optional[int]
	BestActions    Optional[string] // split by spaces
}

// PuzzleID returns the id of the set's index-th puzzle, from 0.
//
// An id is a letter, a 60-bit hash of the seed and the names, and then the
// numbers in full. So ids stay distinct however many rows there are, and no
// reader of CSV or JSON mistakes one for a number.
func PuzzleID(runSeed uint64, set string, index int) string {
	return formatID('p', seed.Seed(runSeed).Name(set), index)
}

// EpisodeID returns the id of the agent's repeat-th episode, from 0, on that puzzle.
func EpisodeID(runSeed uint64, set string, index int, agent string, repeat int) string {
	return formatID('e', seed.Seed(runSeed).Name(set).Name(agent), index, repeat)
}

func formatID(letter byte, hash seed.Seed, numbers ...int) string {
	const digits = "0123456789abcdefghjkmnpqrstvwxyz"
	id := append(make([]byte, 0, 64), letter)
	for range 12 {
		id = append(id, digits[hash%32])
		hash /= 32
	}
	for _, n := range numbers {
		id = strconv.AppendInt(append(id, '-'), int64(n), 10)
	}
	return string(id)
}
