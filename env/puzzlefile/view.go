package puzzlefile

import "github.com/parlab/parlab/env"

// A View converts between a game's own frame and the user's, who may have
// written the puzzle for another goal. The zero value changes nothing.
type View struct{ goal *env.Goal }

// View returns the frame that the entry was written in.
func (e *Entry) View() View { return viewOf(e.Game, e.frame) }

func viewOf(g *env.Game, frame env.Frame) View {
	if g == nil || g.Input == nil || g.Input.Goal == nil || g.Input.Goal.Name != frame.Goal {
		return View{}
	}
	return View{g.Input.Goal}
}

// State converts a position, in either direction.
func (v View) State(s env.State) env.State {
	if v.goal == nil {
		return s
	}
	return v.goal.Turn(s)
}

// Action converts an action, in either direction.
func (v View) Action(a env.Action) env.Action {
	if v.goal == nil || a < 0 {
		return a
	}
	return v.goal.TurnMove(a)
}

// Route converts a route, in either direction.
func (v View) Route(route []env.Action) []env.Action {
	if v.goal == nil {
		return route
	}
	turned := make([]env.Action, len(route))
	for i, move := range route {
		turned[i] = v.Action(move)
	}
	return turned
}

// Draw returns the user's picture of g's position s, if the game has pictures.
func (v View) Draw(g *env.Game, s env.State) (picture env.Picture, ok bool) {
	switch {
	case v.goal != nil && v.goal.Draw != nil:
		return v.goal.Draw(s), true
	case v.goal == nil && g.Draw != nil:
		return g.Draw(s), true
	}
	return env.Picture{}, false
}
