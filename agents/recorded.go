package agents

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/recording"
	"github.com/parlab/parlab/internal/usererr"
)

func init() {
	Register(&Kind{
		Name:     "recorded",
		About:    "replays a file of puzzles and actions, from a person or from any program",
		Defaults: func() Options { return &recordedOptions{} },
	})
}

type recordedOptions struct {
	File string `toml:"file" help:"the recording, as JSON Lines, relative to the spec"`
}

func (o *recordedOptions) Plan(dir string) (*Plan, error) {
	if o.File == "" {
		return nil, &OptionError{"file", usererr.Errorf(`a recorded agent needs its recording; add file = "NAME.jsonl"`)}
	}
	all := attempts{}
	plan := &Plan{
		New:     func(*env.Game) (Agent, error) { return &recorded{all: all}, nil },
		Rules:   env.Rules{Taps: true},
		Clock:   true,
		prepare: all.prepare,
	}
	err := plan.ReadFile(dir, o.File, func(r io.Reader) error { return all.read(r, plan) })
	if err != nil {
		return nil, &OptionError{"file", err}
	}
	return plan, nil
}

// An attempt is one recorded episode.
type attempt struct {
	start   env.State
	shipped []env.Action // the puzzle's route, if the recording gives it
	actions []string
	times   []float64
}

// attempts holds a recording by game and by the key of the first position, in the file's order.
type attempts map[startKey][]*attempt

type startKey struct {
	game *env.Game
	key  uint64
}

// read adds a recording's episodes, and fits the plan to them. Only the controls
// that they use are turned on, so an agent that cannot undo gets stuck as ours do.
func (all attempts) read(r io.Reader, plan *Plan) error {
	err := recording.Read(r, func(e recording.Episode) error {
		g, t, err := parseAttempt(e)
		if err != nil {
			return err
		}
		key := startKey{g, t.start.Key()}
		all[key] = append(all[key], t)
		plan.Clock = plan.Clock && len(t.times) == len(t.actions)
		rules := &plan.Rules
		for control, on := range map[env.Action]*bool{
			env.Undo: &rules.Undo, env.Restart: &rules.Restart, env.Hint: &rules.Hints, env.Assist: &rules.Assist,
		} {
			*on = *on || slices.Contains(t.actions, g.FormatAction(t.start, control))
		}
		return nil
	})
	if err == nil && len(all) == 0 {
		return errors.New("the recording holds no episode; write one a line")
	}
	return err
}

func parseAttempt(e recording.Episode) (*env.Game, *attempt, error) {
	g, start, err := parseStart(e)
	if err != nil {
		return nil, nil, err
	}
	t := &attempt{start: start, actions: e.Actions, times: e.Times}
	if e.Route != "" {
		if t.shipped, err = g.ParseRoute(e.Route); err != nil {
			return nil, nil, err
		}
		if end, _, err := g.Replay(start, t.shipped); err != nil || !end.Solved() {
			return nil, nil, usererr.Errorf("the route %s does not solve the puzzle; mend it or leave it out", usererr.Quote(e.Route))
		}
	}
	for i, text := range e.Actions {
		// The spelling is checked now. The meaning, as of "tap 7", waits for the position.
		if _, err := g.ParseAction(start, text); err != nil {
			return nil, nil, usererr.Errorf("action %d: %w", i+1, err)
		}
	}
	return g, t, nil
}

// parseStart reads the puzzle as the named game's, or else as that of the one game that can.
func parseStart(e recording.Episode) (game *env.Game, start env.State, err error) {
	if e.Game != "" {
		game, err = env.FindGame(e.Game)
		if err == nil {
			start, err = game.Parse(e.Puzzle)
		}
		return game, start, err
	}
	for _, g := range env.Games() {
		if s, err := g.Parse(e.Puzzle); err == nil {
			if game != nil {
				return nil, nil, usererr.Errorf(`%s could be %s or %s; add "game"`, usererr.Quote(e.Puzzle), game.Name, g.Name)
			}
			game, start = g, s
		}
	}
	if game == nil {
		return nil, nil, usererr.Errorf(`%s is no puzzle of any game; add "game" to learn why`, usererr.Quote(e.Puzzle))
	}
	return game, start, nil
}

// find returns the attempt for a repeat of a puzzle, or nil. Repeats go round the puzzle's attempts.
func (all attempts) find(g *env.Game, start env.State, repeat int) *attempt {
	same := slices.DeleteFunc(slices.Clone(all[startKey{g, start.Key()}]), func(t *attempt) bool { return !t.start.Equal(start) })
	if len(same) == 0 {
		return nil
	}
	return same[repeat%len(same)]
}

// prepare gives the puzzle the route that it had when it was recorded, so that a
// hint which follows the route does again what it did then.
func (all attempts) prepare(p env.Puzzle, repeat int) env.Puzzle {
	if t := all.find(p.Game, p.Start, repeat); t != nil && t.shipped != nil && !slices.Equal(t.shipped, p.Route) {
		p.Solution = env.Solution{Status: env.Bounded, Route: t.shipped}
	}
	return p
}

// recorded quits where its attempt ends, and at once if the puzzle has none.
type recorded struct {
	all     attempts
	screen  env.Screen
	attempt *attempt
}

func (r *recorded) Begin(seat Seat) {
	r.screen = seat.Screen
	r.attempt = r.all.find(r.screen.Game(), r.screen.State(), seat.Repeat)
}

func (r *recorded) Act(context.Context) Choice {
	i := r.screen.Counts().Actions
	if r.attempt == nil || i == len(r.attempt.actions) {
		return Choice{Quit: true}
	}
	action, err := r.screen.Game().ParseAction(r.screen.State(), r.attempt.actions[i])
	if err != nil { // a move that names nothing here is an illegal one
		action = env.NoMove
	}
	choice := Choice{Action: action}
	if times := r.attempt.times; len(times) > 0 {
		choice.Seconds = times[i]
		if i > 0 {
			choice.Seconds -= times[i-1]
		}
	}
	return choice
}
