package env

// A Screen is the part of an episode that a player can see. It gives no route
// and no distance, and par only in a game that shows it.
type Screen struct{ episode *Episode }

// Screen returns a live view of the episode.
func (e *Episode) Screen() Screen { return Screen{e} }

// Game returns the game that is being played.
func (s Screen) Game() *Game { return s.episode.puzzle.Game }

// State returns the live position. Clone it before moving or keeping it.
func (s Screen) State() State { return s.episode.state }

// Par returns par, if it is proved and the game shows it.
func (s Screen) Par() (par int, shown bool) {
	if !s.Game().ShowsPar {
		return 0, false
	}
	return s.episode.puzzle.Par()
}

// Counts returns the player's own tallies.
func (s Screen) Counts() Counts { return s.episode.counts }

// Kept returns the player's moves so far, as [Episode.Kept] does.
func (s Screen) Kept() []Action { return s.episode.kept }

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
