package bulk

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/env/puzzlefile"
	"github.com/parlab/parlab/internal/usererr"
)

// Verifying is the job of replaying someone's route.
type Verifying struct {
	Options puzzlefile.Options
	// Convention names one of the game's Conventions; empty for its own.
	Convention string
	// Search is the budget for proving par.
	Search env.Search
}

// A Verdict tells whether a route solves its puzzle, and says more in Lines.
type Verdict struct {
	Solves bool
	Lines  []string
}

// Run replays route on puzzle. Both are text in any form that can be read.
func (job Verifying) Run(ctx context.Context, puzzle, route string) (Verdict, error) {
	e, err := puzzlefile.Parse(puzzle, job.Options)
	if err != nil {
		return Verdict{}, err
	}
	convention, err := findConvention(&e, job.Convention)
	if err != nil {
		return Verdict{}, err
	}
	replay, err := e.Replay(route, convention)
	if err != nil {
		return Verdict{}, err
	}
	if replay.Solves() {
		e.Route = e.Game.FormatRoute(e.View().Route(replay.Made))
		p, err := e.Prove(ctx, job.Search)
		return Verdict{Solves: true, Lines: []string{againstPar(len(replay.Made), p.Solution)}}, err
	}
	lines := []string{failure(&e, replay)}
	if remedy := job.remedy(puzzle, route, e.Game, convention); remedy != "" {
		return Verdict{Lines: append(lines, remedy)}, nil
	}
	p, err := e.Prove(ctx, env.Search{Bounded: true, Tables: job.Search.Tables, Time: min(job.Search.Time, glance)})
	if p.Status == env.Unsolvable {
		lines = append(lines, "no route solves this puzzle")
	}
	return Verdict{Lines: lines}, err
}

// glance is the time for seeing whether a puzzle that a route fails is unsolvable.
const glance = 100 * time.Millisecond

func findConvention(e *puzzlefile.Entry, name string) (int, error) {
	var known []string
	for i, c := range e.Conventions() {
		if known = append(known, c.Name); c.Name == name {
			return i, nil
		}
	}
	switch {
	case name == "":
		return 0, nil
	case known == nil:
		return 0, e.Game.Missing("second way to write moves", "--moves")
	}
	return 0, usererr.Unknown("way to write the moves of "+e.Game.Name, name, known)
}

func moves(n int) string {
	if n == 1 {
		return "1 move"
	}
	return fmt.Sprintf("%d moves", n)
}

func againstPar(length int, best env.Solution) string {
	solved := "solved in " + moves(length)
	switch par, proved := best.Par(); {
	case proved && length == par:
		return solved + ", which is par"
	case proved:
		return fmt.Sprintf("%s, %d over par %d", solved, length-par, par)
	}
	return fmt.Sprintf("%s, from %d to %d over par, which is not proved but lies from %d to %d",
		solved, length-len(best.Route), length-best.LowerBound, best.LowerBound, len(best.Route))
}

func failure(e *puzzlefile.Entry, replay puzzlefile.Replay) string {
	position, made := e.View().State(replay.End).String(), len(replay.Made)
	text := fmt.Sprintf("not solved: the route ends after %s, at %s", moves(made), position)
	if replay.Illegal != "" {
		text = fmt.Sprintf("not solved: move %d, %s, is illegal at %s", made+1, usererr.Quote(replay.Illegal), position)
	}
	along := e.State.Clone()
	for i, move := range replay.Made {
		if along.Apply(move); along.Solved() {
			return fmt.Sprintf("%s; it was solved after move %d", text, i+1)
		}
	}
	return text
}

// remedy looks for other flags with which the route does solve the puzzle, the
// fewest changes first.
func (job Verifying) remedy(puzzle, route string, g *env.Game, convention int) string {
	for _, frame := range otherFrames(g, job.Options) {
		e, err := puzzlefile.Parse(puzzle, frame.options)
		if err != nil {
			continue
		}
		for i := range max(len(e.Conventions()), 1) {
			i = (convention + i) % max(len(e.Conventions()), 1)
			if replay, err := e.Replay(route, i); err != nil || !replay.Solves() {
				continue
			}
			ifs, flags := frame.about, frame.flag
			if c := e.Conventions(); i != convention {
				ifs, flags = append(ifs, c[i].About), append(flags, "--moves "+c[i].Name)
			}
			return fmt.Sprintf("it works if %s; use %s", strings.Join(ifs, " and "), strings.Join(flags, " "))
		}
	}
	return ""
}

// A frameChange is a way to read the puzzle, and how it differs from the one asked for.
type frameChange struct {
	options     puzzlefile.Options
	about, flag []string
}

func otherFrames(g *env.Game, asked puzzlefile.Options) []frameChange {
	flipped, end := asked, "top"
	if flipped.TopFirst = !asked.TopFirst; asked.TopFirst {
		end = "bottom"
	}
	frames := []frameChange{
		{options: asked},
		{flipped, []string{"shelves are listed " + end + " first"}, []string{strings.TrimSuffix(fmt.Sprint("--top-first=", flipped.TopFirst), "=true")}},
	}
	if g.Input != nil && g.Input.Goal != nil {
		turned := asked
		if turned.Goal = g.Input.Goal.Name; asked.Goal == turned.Goal {
			turned.Goal = g.Input.Goal.Usual
		}
		frames = append(frames, frameChange{turned, []string{"the goal is " + turned.Goal}, []string{"--goal " + turned.Goal}})
	}
	return frames
}
