package agents

import (
	"context"
	"math/rand/v2"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/seed"
)

// An Outcome is how an episode ended.
type Outcome string

// The outcomes.
const (
	Solved    Outcome = "solved"
	Stuck     Outcome = "stuck"     // no action was left
	Quit      Outcome = "quit"      // the agent gave up
	Truncated Outcome = "truncated" // the cap on steps ended it
)

// A Result sums up an episode.
type Result struct {
	Outcome Outcome
	env.Counts
	// Route holds the moves and taps kept, and Taps is their number. The slice
	// is valid until the driver plays again.
	Route []env.Action
	Taps  int
	// Effort is the nodes or simulations of all the agent's choices.
	Effort int64
	// Seconds is zero unless the plan has a Clock. Stars is zero unless, besides,
	// the puzzle gives stars and was solved.
	Seconds float64
	Stars   int
}

// Unaided reports whether the puzzle was solved with no hint and without the game's aid.
func (r Result) Unaided() bool { return r.Outcome == Solved && r.Hints == 0 && !r.Assisted }

// A Turn is one action of an episode.
type Turn struct {
	// Before is the position in which the action was taken. It is valid during the call.
	Before env.State
	Action env.Action
	env.Step
	// Advice is what the hint said, if the action was a legal hint.
	Advice env.Advice
	// Seconds is the clock after the action.
	Seconds float64
}

// A Driver plays episodes, of any game, with one agent of a plan. It belongs to
// one goroutine. It reuses its memory, and allocates nothing once it is warm.
type Driver struct {
	// Watch, if set, is called after every action.
	Watch func(Turn)

	plan   *Plan
	tables map[*env.Game]*table
	source rand.PCG
	rng    *rand.Rand // draws from source
}

// A table is what a driver keeps for one game.
type table struct {
	agent   Agent
	episode *env.Episode
	before  env.State
}

// NewDriver returns a driver for the plan.
func (p *Plan) NewDriver() *Driver {
	d := &Driver{plan: p, tables: map[*env.Game]*table{}}
	d.rng = rand.New(&d.source)
	return d
}

// Check returns an error if the plan cannot play the game.
func (p *Plan) Check(g *env.Game) error {
	if _, err := p.New(g); err != nil {
		return err
	}
	return p.rulesFor(g).Check(g)
}

// rulesFor lets a simulated player do without hints in a game that cannot give any.
func (p *Plan) rulesFor(g *env.Game) env.Rules {
	rules := p.Rules
	if p.Simulated && g.Solve == nil {
		rules.Hints = false
	}
	return rules
}

// Play plays one episode of p. All chance comes from episodeSeed, so give each
// episode its own; repeat is passed on in the agent's [Seat].
func (d *Driver) Play(ctx context.Context, p env.Puzzle, episodeSeed uint64, repeat int) (Result, error) {
	if fits := d.plan.Fits; fits != nil {
		if err := fits(p.Game, p.Start); err != nil {
			return Result{}, err
		}
	}
	t, err := d.table(p)
	if err != nil {
		return Result{}, err
	}
	seed.Seed(episodeSeed).Reset(&d.source)
	seat := Seat{Screen: t.episode.Screen(), Rand: d.rng, Repeat: repeat}
	if d.plan.SeesSolution {
		seat.Solution = p.Solution
	}
	if d.plan.prepare != nil {
		p = d.plan.prepare(p, repeat)
	}
	t.episode.Begin(p)
	t.agent.Begin(seat)

	var r Result
	for !t.episode.Done() {
		choice := t.agent.Act(ctx)
		if err := ctx.Err(); err != nil {
			return Result{}, err
		}
		r.Effort += choice.Effort
		if d.plan.Clock {
			r.Seconds += choice.Seconds
		}
		if choice.Quit {
			break
		}
		d.take(t, choice.Action, r.Seconds)
	}
	r.Outcome, r.Counts = outcome(t.episode), t.episode.Counts()
	r.Route, r.Taps = t.episode.Kept(), len(t.episode.Kept())
	if d.plan.Clock && r.Outcome == Solved {
		r.Stars = p.Stars.Earned(r.Seconds)
	}
	return r, nil
}

func (d *Driver) table(p env.Puzzle) (*table, error) {
	if t := d.tables[p.Game]; t != nil {
		return t, nil
	}
	agent, err := d.plan.New(p.Game)
	if err != nil {
		return nil, err
	}
	episode, err := env.NewEpisode(p, d.plan.rulesFor(p.Game))
	if err != nil {
		return nil, err
	}
	d.tables[p.Game] = &table{agent, episode, p.Start.Clone()}
	return d.tables[p.Game], nil
}

func (d *Driver) take(t *table, action env.Action, seconds float64) {
	if d.Watch == nil {
		t.episode.Do(action)
		return
	}
	t.before.Set(t.episode.State())
	turn := Turn{Before: t.before, Action: action, Step: t.episode.Do(action), Seconds: seconds}
	if action == env.Hint && turn.Legal {
		turn.Advice = t.episode.Advice()
	}
	d.Watch(turn)
}

func outcome(e *env.Episode) Outcome {
	switch {
	case e.State().Solved():
		return Solved
	case e.Terminated():
		return Stuck
	case e.Done():
		return Truncated
	}
	return Quit
}
