package page

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/rivo/uniseg"

	"github.com/parlab/parlab/env"
)

// A Replay is a puzzle, drawn, with a route to step through.
type Replay struct {
	Title, Detail string
	// Puzzle is the notation, and Route that of the moves.
	Puzzle, Route string
	// Film is nil where the puzzle cannot be drawn.
	Film *Film
}

// A Film is a first picture and what each move changes in it.
type Film struct {
	Columns  int      `json:"-"`
	Captions []string `json:"-"`
	// Pieces are the distinct cells, and Start indexes them, row by row.
	Pieces []Piece  `json:"pieces"`
	Start  []int    `json:"start"`
	Moves  []string `json:"moves"`
	// Changes holds, for each move, pairs of a cell and its new piece.
	Changes [][]int `json:"changes"`
}

// A Piece is a label on a colour. A vacant cell has neither.
type Piece struct {
	Label string `json:"label"`
	Fill  string `json:"fill"`
}

// maxFrames is the longest route that a page replays.
const maxFrames = 1000

// NewReplay draws a puzzle of the named game along the route, which may be
// empty. If the game is not registered or has no pictures, the notation stands in.
func NewReplay(title, detail, game, puzzle, route string) Replay {
	return Replay{Title: title, Detail: detail, Puzzle: puzzle, Route: route, Film: shoot(game, puzzle, route)}
}

func shoot(name, puzzle, route string) *Film {
	game, err := env.FindGame(name)
	if err != nil || game.Draw == nil {
		return nil
	}
	state, err := game.Parse(puzzle)
	if err != nil {
		return nil
	}
	moves, err := game.ParseRoute(route)
	if err != nil || len(moves) > maxFrames {
		moves = nil
	}
	first := game.Draw(state)
	film := &Film{Columns: first.Columns, Captions: first.Captions}
	pieces := map[env.Cell]int{}
	film.Start = film.index(first, pieces)
	shown := film.Start
	for _, move := range moves {
		spelt := game.FormatMove(state, move)
		legal := state.Apply(move) > 0
		next := film.index(game.Draw(state), pieces)
		if !legal || len(next) != len(shown) {
			film.Moves, film.Changes = nil, nil
			break
		}
		film.Moves, film.Changes = append(film.Moves, spelt), append(film.Changes, changes(shown, next))
		shown = next
	}
	return film
}

// index returns the picture as pieces, adding those that are new.
func (f *Film) index(picture env.Picture, pieces map[env.Cell]int) []int {
	indices := make([]int, len(picture.Cells))
	for i, cell := range picture.Cells {
		if _, known := pieces[cell]; !known {
			pieces[cell] = len(f.Pieces)
			piece := Piece{Label: cell.Label}
			if cell.Label != "" {
				piece.Fill = fmt.Sprintf("#%02x%02x%02x", cell.Fill.R, cell.Fill.G, cell.Fill.B)
			}
			f.Pieces = append(f.Pieces, piece)
		}
		indices[i] = pieces[cell]
	}
	return indices
}

func changes(before, after []int) []int {
	pairs := []int{}
	for cell, piece := range after {
		if piece != before[cell] {
			pairs = append(pairs, cell, piece)
		}
	}
	return pairs
}

// Worded reports whether some label is a word, which needs smaller type.
func (f *Film) Worded() bool {
	return slices.ContainsFunc(f.Pieces, func(p Piece) bool { return uniseg.StringWidth(p.Label) > 2 })
}

// JSON returns the film as the page's script reads it.
func (f *Film) JSON() (string, error) {
	text, err := json.Marshal(f)
	return string(text), err
}
