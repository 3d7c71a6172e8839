// Package puzzlefile is the one reader of puzzles as people bring them: lines,
// grids, spreadsheets, JSON and what programs print, for every registered game.
// It streams in bounded memory, a bad puzzle costs no other, and where two
// readings are valid it refuses both.
package puzzlefile

import (
	"context"
	"errors"
	"io"
	"iter"
	"strings"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/textio"
	"github.com/parlab/parlab/internal/usererr"
)

// MaxLoaded is the most puzzles that Load holds. Read has no limit.
const MaxLoaded = 10_000_000

// Options say what a file cannot. The zero value reads each game's own notation.
type Options struct {
	// Game names the game of every puzzle. Without it, each is recognised.
	Game string
	env.Frame
}

// An Entry is one puzzle of a file.
type Entry struct {
	// ID is the input's own id, or else the position from 1. HasID tells which.
	ID    string
	HasID bool
	// Line is where the puzzle starts.
	Line int
	// State aims at the game's own goal, whichever the user wrote it for.
	Game  *env.Game
	State env.State
	// Err says why the puzzle is invalid, and where. State is then nil, Game may
	// be, and Text holds what was written.
	Err  error
	Text string

	// Level, Stars and Route are zero unless the file gives them. Route is as
	// written, and not checked yet.
	Level int
	Stars env.StarTimes
	Route string
	// Note tells of a field that looks meant for the reader, and was not used.
	Note string
	// Extra holds the other named columns or fields, in the file's order.
	Extra []Field

	frame env.Frame
}

// A Field is a column's name as written, and one cell of it.
type Field struct{ Name, Value string }

// Read yields the puzzles of r in order, each as soon as its end has arrived.
// An error, which calls the input name, concerns the whole input and comes last.
func Read(name string, r io.Reader, options Options) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		games, err := options.games()
		if err == nil {
			err = (&reader{
				name: name, lines: textio.NewLines(name, r), recogniser: recogniser{games, options.Frame},
				yield: func(e Entry) bool { return yield(e, nil) },
			}).run()
		}
		if err != nil {
			yield(Entry{}, err)
		}
	}
}

// ReadFile is Read on the file at path.
func ReadFile(path string, options Options) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		file, err := textio.Open(path)
		if err != nil {
			yield(Entry{}, err)
			return
		}
		defer func() { _ = file.Close() }()
		Read(path, file, options)(yield)
	}
}

// Load returns all the puzzles of a file, for jobs that need every one. It is an
// error if any is invalid, or if there is none.
func Load(path string, options Options) ([]Entry, error) {
	return Collect(path, ReadFile(path, options))
}

// Collect is Load for any source of entries.
func Collect(name string, source iter.Seq2[Entry, error]) (entries []Entry, err error) {
	for e, err := range source {
		if err := errors.Join(err, e.Err); err != nil {
			return nil, err
		}
		if entries = append(entries, e); len(entries) > MaxLoaded {
			return nil, usererr.Errorf("%s holds over %d puzzles; split it", name, MaxLoaded)
		}
	}
	if len(entries) == 0 {
		return nil, usererr.Errorf("%s holds no puzzle; write one a line, or a table with a column named puzzle", name)
	}
	return entries, nil
}

// Parse reads a text that holds exactly one puzzle, in any form that a file may have.
func Parse(text string, options Options) (Entry, error) {
	var entries []Entry
	for e, err := range Read("", strings.NewReader(text), options) {
		if err := errors.Join(err, e.Err); err != nil {
			return Entry{}, err
		}
		if entries = append(entries, e); len(entries) > 1 {
			return Entry{}, usererr.Errorf("%s holds several puzzles; give one", usererr.Quote(text))
		}
	}
	if len(entries) == 0 {
		return Entry{}, usererr.Errorf("%s holds no puzzle; write one such as ABB/BAAA/B/-", usererr.Quote(text))
	}
	return entries[0], nil
}

// Capacity returns the capacity that the options or the entry's row gave, or zero.
func (e *Entry) Capacity() int { return e.frame.Capacity }

// Puzzle returns the entry with its level and star times, and no search made.
func (e *Entry) Puzzle() env.Puzzle {
	return env.Puzzle{Game: e.Game, Start: e.State, Level: e.Level, Stars: e.Stars}
}

// Prove searches the puzzle afresh. The file's own route is kept if it solves
// the puzzle and the search finds none shorter. In a game with no solver, the
// status is Bounded with such a route and Unknown without.
func (e *Entry) Prove(ctx context.Context, search env.Search) (p env.Puzzle, err error) {
	if e.Err != nil {
		return p, e.Err
	}
	p = e.Puzzle()
	p.Status = env.Unknown
	if e.Game.Solve != nil {
		if p.Solution, err = e.Game.Solve(ctx, e.State, search); err != nil {
			return p, err
		}
	}
	if e.Route == "" || p.HasRoute() && e.Route == e.Game.FormatRoute(e.View().Route(p.Route)) {
		return p, nil
	}
	if given, ok := e.givenRoute(); ok && (!p.HasRoute() || len(given) <= len(p.Route)) {
		p.Route, p.Status = given, env.Bounded
		if len(given) == p.LowerBound {
			p.Status = env.Optimal
		}
	}
	return p, nil
}

// Doubt returns a remark on a puzzle that is proved unsolvable, if another flag
// would make it solvable.
func (e *Entry) Doubt(ctx context.Context) string {
	if input := e.Game.Input; input != nil && input.Doubt != nil {
		return input.Doubt(ctx, e.State, e.frame)
	}
	return ""
}

// games checks the options, and returns the games that a puzzle may be of.
func (o Options) games() ([]*env.Game, error) {
	games := env.Games()
	var goals []string
	known := o.Goal == ""
	for _, g := range games {
		if g.Input != nil && g.Input.Goal != nil {
			goals = append(goals, g.Input.Goal.Usual, g.Input.Goal.Name)
			known = known || o.Goal == g.Input.Goal.Usual || o.Goal == g.Input.Goal.Name
		}
	}
	switch {
	case !known:
		return nil, usererr.Unknown("goal", o.Goal, goals)
	case o.Zero != "" && o.Zero != env.ZeroIsEmpty && o.Zero != env.ZeroIsKind:
		return nil, usererr.Unknown("meaning of zero", o.Zero, []string{env.ZeroIsEmpty, env.ZeroIsKind})
	case o.Capacity < 0:
		return nil, usererr.Errorf("the capacity is %d; give the number of items that a shelf holds", o.Capacity)
	case o.Game != "":
		game, err := env.FindGame(o.Game)
		return []*env.Game{game}, err
	}
	return games, nil
}
