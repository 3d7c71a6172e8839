package env

import "slices"

// A Screen is the part of an episode that a player can see. It gives no route
// and no distance, and par only in a game that shows it. Nothing that is done
// with it changes the episode.
type Screen struct{ episode *Episode }

// Screen returns a view that follows the episode.
func (e *Episode) Screen() Screen {
	if e.shown == nil {
		e.shown = &shown{state: e.state.Clone()}
	}
	return Screen{e}
}

// shown holds the copies that a screen hands out.
type shown struct {
	state State
	kept  []Action // nil until it is asked for
}

// show brings the screen's copies up to date, if there is a screen. It must
// follow every action, each of which either adds moves or takes some back.
func (e *Episode) show() {
	s := e.shown
	if s == nil {
		return
	}
	s.state.Set(e.state)
	if s.kept != nil {
		same := min(len(s.kept), len(e.kept))
		s.kept = append(s.kept[:same], e.kept[same:]...)
	}
}

// Game returns the game that is being played.
func (s Screen) Game() *Game { return s.episode.puzzle.Game }

// State returns a copy of the position, which follows the episode. A move that is
// made on it lasts only until the next action or the next call, so Clone it to
// look ahead or to keep it.
func (s Screen) State() State {
	e := s.episode
	if !e.shown.state.Equal(e.state) {
		e.show()
	}
	return e.shown.state
}

// Par returns par, if it is proved and the game shows it.
func (s Screen) Par() (par int, shown bool) {
	if !s.Game().ShowsPar {
		return 0, false
	}
	return s.episode.puzzle.Par()
}

// Counts returns the player's own tallies.
func (s Screen) Counts() Counts { return s.episode.counts }

// Kept returns a copy of the player's moves so far, as [Episode.Kept] gives them.
func (s Screen) Kept() []Action {
	e := s.episode
	if e.shown.kept == nil {
		e.shown.kept = append([]Action{}, e.kept...)
	}
	return slices.Clip(e.shown.kept)
}

// Legal reports whether the action would be accepted.
func (s Screen) Legal(a Action) bool { return s.episode.Legal(a) }

// Advice returns what the latest hint said.
func (s Screen) Advice() Advice { return s.episode.advice }

// StepsLeft returns how many more actions the cap allows, or NoStepLimit.
func (s Screen) StepsLeft() int {
	if s.episode.maxSteps == NoStepLimit {
		return NoStepLimit
	}
	return s.episode.maxSteps - s.episode.counts.Actions
}
