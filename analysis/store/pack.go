package store

import (
	"path/filepath"

	"github.com/parlab/parlab/env"
)

// A Pack is a tuned pack of levels, with all that its report shows. Values are
// in the targets' units: the observed ones if there is a Fit, or else the agent's.
type Pack struct {
	// Spec is the text that, with Seed and Effort, makes the pack again.
	Spec   string  `json:"spec"`
	Seed   uint64  `json:"seed"`
	Effort float64 `json:"effort"`
	Game   string  `json:"game"`
	// Release is that of the program which measured it. Release 0.1.0 does not say.
	Release string `json:"release,omitempty"`
	// Agent played the episodes. Simulated tells that it stands in for a person.
	Agent     string `json:"agent"`
	Simulated bool   `json:"simulated"`
	// SeesSolver tells that it goes by a solver's answers.
	SeesSolver bool `json:"sees_solver,omitempty"`
	// Metric names what the curve is drawn in, and Meaning says it in words.
	Metric  string `json:"metric"`
	Meaning string `json:"meaning"`
	// Candidates were tried, in so many Episodes.
	Candidates int `json:"candidates"`
	Episodes   int `json:"episodes"`

	// Miss is the mean distance of the Levels' estimates from their targets, and
	// ParAloneMiss that of ParAlone. If Relative, both are shares of the targets.
	Miss         float64 `json:"miss"`
	ParAloneMiss float64 `json:"par_alone_miss"`
	Relative     bool    `json:"relative"`
	// Advice says in sentences what could not be met, and what to change.
	Advice []string `json:"advice"`

	// Levels are in order; those of a pool share a number. ParAlone holds what
	// sorting the same candidates by par would have put in their places.
	Levels   []Level `json:"levels"`
	ParAlone []Level `json:"par_alone"`
	// Curves are the agent's results on Levels, at each skill that it has.
	Curves []Curve `json:"curves"`
	// LeftOut holds the id of each of the designer's levels that is not used, and why.
	LeftOut [][2]string `json:"left_out"`
	// Source names the file or the earlier pack whose levels were its start, if any, and
	// Moves how it differs from that. Kept tells that it was a pack.
	Source string `json:"source,omitempty"`
	Kept   bool   `json:"kept,omitempty"`
	Moves  []Move `json:"moves,omitempty"`
	// Fit is nil unless the agent was fitted to observed results.
	Fit *Fit `json:"fit"`
}

// A Move is a puzzle's change of level. From is zero for one that was added, and To
// for one that was removed.
type Move struct {
	ID   string `json:"id"`
	From int    `json:"from"`
	To   int    `json:"to"`
}

// Change returns "added", "removed" or "moved".
func (m Move) Change() string {
	switch {
	case m.From == 0:
		return "added"
	case m.To == 0:
		return "removed"
	}
	return "moved"
}

// A Level is one puzzle of a pack.
type Level struct {
	ID     string `json:"id"`
	Level  int    `json:"level"`
	Date   string `json:"date,omitempty"`
	Puzzle string `json:"puzzle"`
	// Settings are its rules where they are not the game's usual, and Capacity is
	// the one of that name.
	Settings env.Settings `json:"settings,omitempty"`
	Capacity int          `json:"capacity,omitempty"`
	// Par is nil unless it is proved.
	Par   *int          `json:"par"`
	Route string        `json:"route"`
	Stars env.StarTimes `json:"stars,omitzero"`
	// StarExcess is nil unless it gives stars by moves. MoveLimit is zero unless it was tuned under one.
	StarExcess *env.StarExcess `json:"star_excess,omitempty"`
	MoveLimit  int             `json:"move_limit,omitempty"`
	// StarsByHand tells that its stars were written into the pack, and not set by simulation.
	StarsByHand bool `json:"stars_by_hand,omitempty"`
	// Origin is "pinned", "file", "dealt", "changed" for one that a search found, or
	// "edited" for one that was written into the pack.
	Origin string `json:"origin"`
	// Size is the game's measure of how large it looks, if it has one.
	Size int  `json:"size,omitempty"`
	Boss bool `json:"boss,omitempty"`
	// Extra holds the names and values of the designer's own columns.
	Extra [][2]string `json:"extra,omitempty"`

	Target float64 `json:"target"`
	// Estimate is nil if too few episodes gave the metric a value.
	Estimate *Estimate `json:"estimate"`
	Reached  bool      `json:"reached"`
	// Means is nil in a pack of release 0.1.0.
	Means *Means `json:"means,omitempty"`
	// Real players made ObservedAttempts at it, whose results have ObservedWeight,
	// from 0 to 1, in the Estimate.
	ObservedAttempts float64 `json:"observed_attempts,omitempty"`
	ObservedWeight   float64 `json:"observed_weight,omitempty"`
}

// Means are those of the agent's episodes on a level, whatever the pack's metric.
type Means struct {
	Completion float64 `json:"completion"`
	Hints      float64 `json:"hints"`
	// Seconds is zero for an agent with no clock.
	Seconds float64 `json:"seconds,omitempty"`
}

// An Estimate is a value with its 95% interval.
type Estimate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// A Curve is one agent's results on each of a pack's Levels.
type Curve struct {
	Name string `json:"name"`
	// Tuned tells that the pack was made for this agent.
	Tuned bool `json:"tuned"`
	// Episodes were played on each level, of which Solved were solved.
	Episodes  int         `json:"episodes"`
	Solved    []int       `json:"solved"`
	Estimates []*Estimate `json:"estimates"`
	// In a pack with stars, TwoStars episodes earned at least two and ThreeStars three.
	// Share is the agent's part in the mix of players that the stars are for.
	TwoStars   []int   `json:"two_stars,omitempty"`
	ThreeStars []int   `json:"three_stars,omitempty"`
	Share      float64 `json:"share,omitempty"`
}

// A Fit tells how well a simulated agent predicts observed results.
type Fit struct {
	// Tried names the agents that the pack's own was chosen from.
	Tried []string `json:"tried"`
	// Error is the mean absolute error on held-out levels, and ParError that of
	// par alone. Better tells that Error is the smaller beyond chance.
	Error    float64 `json:"error"`
	ParError float64 `json:"par_error"`
	Better   bool    `json:"better"`
	// SimulatedLog tells that the observed results were a campaign's, and not people's.
	SimulatedLog bool `json:"simulated_log,omitempty"`
	// These have a value for each observed level: the real players', the agent's,
	// the agent's after the map, and the two held-out predictions.
	Observed   []float64 `json:"observed"`
	Simulated  []float64 `json:"simulated"`
	Mapped     []float64 `json:"mapped"`
	HeldOut    []float64 `json:"held_out"`
	ParHeldOut []float64 `json:"par_held_out"`
}

const (
	packFile   = "tuning.json"
	packFormat = 1
)

// ReadPack returns the pack that was tuned into dir. If there is none, the error
// matches fs.ErrNotExist.
func ReadPack(dir string) (*Pack, error) {
	p := new(Pack)
	if err := readRecord(filepath.Join(dir, packFile), packFormat, p); err != nil {
		return nil, err
	}
	p.reconcile()
	return p, nil
}

// Write stores the pack in dir, as tuning.json.
func (p *Pack) Write(dir string) error {
	p.reconcile()
	return writeRecord(filepath.Join(dir, packFile), packFormat, p)
}
