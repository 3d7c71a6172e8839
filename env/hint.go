package env

import (
	"cmp"
	"context"
	"sort"
	"strconv"
)

// A HintStyle is how a game's hint works. The zero value searches and shows.
type HintStyle struct {
	Source HintSource
	// Plays makes the hint carry out its advice, instead of only showing it.
	Plays bool
}

// A HintSource is where a hint gets its advice.
type HintSource string

// The sources.
const (
	// FromRoute follows the puzzle's own route, and off it takes back one tap.
	FromRoute HintSource = "route"
	// FromSearch solves afresh, and in a dead end counts the undos that leave it.
	FromSearch HintSource = "search"
)

// Advice is what a hint says.
type Advice struct {
	Kind AdviceKind
	// Move is the move to make, for Forward. Shortest tells that it is proved
	// to begin a shortest route.
	Move     Action
	Shortest bool
	// Undos is how many moves or taps to take back, for TakeBack and DeadEnd.
	Undos int
	// Played tells that the hint has already done what it says.
	Played bool
}

// An AdviceKind sorts hints by what they say. It is empty before the first.
type AdviceKind string

// The kinds of advice.
const (
	Forward  AdviceKind = "forward"   // make Move
	TakeBack AdviceKind = "take-back" // the position is off the route: undo one
	DeadEnd  AdviceKind = "dead-end"  // nothing solves the position: undo Undos
	NoWay    AdviceKind = "no-way"    // it is proved that no undo helps either
	NoAdvice AdviceKind = "no-advice" // the search spent its budget
)

// Text spells the advice for programs: a move, "undo 2", or else its kind.
func (a Advice) Text(g *Game) string {
	switch a.Kind {
	case Forward:
		return g.FormatRoute([]Action{a.Move})
	case TakeBack, DeadEnd:
		return "undo " + strconv.Itoa(a.Undos)
	}
	return string(a.Kind)
}

// Message words the advice for people.
func (a Advice) Message(g *Game) string {
	switch {
	case a.Kind == Forward && a.Shortest:
		return a.Text(g) + " is the next move on the shortest way"
	case a.Kind == Forward:
		return a.Text(g) + " is the next move on a way through"
	case a.Kind == TakeBack && a.Played:
		return "off the route: one tap taken back"
	case a.Kind == TakeBack:
		return "off the route: " + a.Text(g)
	case a.Kind == DeadEnd:
		return "a dead end: " + a.Text(g)
	case a.Kind == NoWay:
		return "this puzzle cannot be solved"
	case a.Kind == NoAdvice:
		return "no way was found within the hint's budget"
	}
	return ""
}

// hintNodes is the budget of each search that a hint makes.
const hintNodes = 2_000_000

func (e *Episode) hint() {
	style := e.puzzle.Game.Hints
	if cmp.Or(e.rules.HintSource, style.Source) == FromRoute {
		e.advice = e.adviseFromRoute()
	} else {
		e.advice = e.adviseFromSearch()
	}
	if !style.Plays {
		return
	}
	switch e.advice.Kind {
	case Forward:
		e.advice.Played = e.move(e.advice.Move)
	case TakeBack, DeadEnd:
		e.rewind(len(e.kept) - e.advice.Undos)
		e.advice.Played = true
	}
}

func (e *Episode) adviseFromRoute() Advice {
	if e.puzzle.Status == "" { // a scramble ships no route until one is needed
		e.puzzle.Solution = e.search(e.puzzle.Start)
	}
	if e.puzzle.Status == Unsolvable && !e.counts.Assisted {
		return Advice{Kind: NoWay}
	}
	if !e.puzzle.HasRoute() {
		return Advice{Kind: NoAdvice}
	}
	// The last match wins, so a route that loops is still followed to its end.
	advice := Advice{Kind: TakeBack, Undos: 1}
	along := e.spare()
	e.replay(along, 0)
	for _, move := range e.puzzle.Route {
		if along.Equal(e.state) {
			advice = Advice{Kind: Forward, Move: move, Shortest: e.puzzle.Status == Optimal && !e.counts.Assisted}
		}
		along.Apply(move)
	}
	return advice
}

func (e *Episode) adviseFromSearch() Advice {
	here := e.search(e.state)
	if here.HasRoute() {
		return Advice{Kind: Forward, Move: here.Route[0], Shortest: here.Status == Optimal}
	}
	if here.Status != Unsolvable {
		return Advice{Kind: NoAdvice}
	}
	// Whatever follows a dead end is one, so the first along the kept moves can be bisected.
	unsure := false
	firstDead := sort.Search(len(e.kept), func(n int) bool {
		e.replay(e.spare(), n)
		status := e.searchAny(e.spare()).Status
		unsure = unsure || status == Unknown
		return status == Unsolvable
	})
	switch {
	case unsure:
		return Advice{Kind: NoAdvice}
	case firstDead == 0:
		return Advice{Kind: NoWay}
	}
	return Advice{Kind: DeadEnd, Undos: len(e.kept) - firstDead + 1}
}

// search looks for a shortest route from s, and searchAny for any at all.
func (e *Episode) search(s State) Solution    { return e.solve(s, Search{Nodes: hintNodes}) }
func (e *Episode) searchAny(s State) Solution { return e.solve(s, Search{Bounded: true}) }

func (e *Episode) solve(s State, search Search) Solution {
	search.Tables = e.rules.Tables
	solution, err := e.puzzle.Game.Solve(context.Background(), s, search)
	if err != nil {
		return Solution{Status: Unknown}
	}
	return solution
}
