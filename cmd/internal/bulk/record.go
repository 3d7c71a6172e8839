// Package bulk solves, measures and generates puzzles in bulk, and writes the
// records. Work runs on many cores and in bounded memory, yet records come in
// the input's order, each soon after it is known.
package bulk

import (
	"math"
	"slices"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/env/puzzlefile"
)

// Invalid is the status of a puzzle that could not be read.
const Invalid env.Status = "invalid"

// A Record is the answer for one puzzle.
type Record struct {
	ID   string
	Game *env.Game // nil if an invalid puzzle is like no game
	// Puzzle and Route are text, in the user's frame.
	Puzzle, Route string
	Status        env.Status
	// LowerBound and Length are read according to Status.
	LowerBound, Length int
	// Level and Capacity are zero unless they were given.
	Level, Capacity int
	// Error says why the puzzle is invalid. Note is any other remark.
	Error, Note string
	// More holds the values of the job's own columns, with NaN for null.
	More       []float64
	Date       string
	LargeHelps bool
}

func newRecord(id string, p *env.Puzzle, view puzzlefile.View) Record {
	r := Record{
		ID: id, Game: p.Game, Puzzle: view.State(p.Start).String(), Status: p.Status,
		LowerBound: p.LowerBound, Length: len(p.Route), Level: p.Level, LargeHelps: p.LargeHelps,
	}
	if len(p.Route) > 0 {
		r.Route = p.Game.FormatRoute(view.Route(p.Route))
	}
	return r
}

// A Layout names the columns that a job adds to those of every record.
type Layout struct {
	dated bool
	more  []string
}

var commonColumns = []string{"id", "game", "puzzle", "status", "par", "lower_bound", "route", "length", "level", "capacity"}

func (l Layout) columns() []string {
	var date []string
	if l.dated {
		date = []string{"date"}
	}
	return slices.Concat(commonColumns, date, l.more, []string{"error", "note"})
}

// A cell is text, a number, or null.
type cell struct {
	kind   cellKind
	text   string
	number float64
}

type cellKind uint8

const (
	null cellKind = iota
	text
	number
)

func textIf(known bool, s string) cell {
	if !known {
		return cell{}
	}
	return cell{kind: text, text: s}
}

func numberIf(known bool, n float64) cell {
	if !known || math.IsNaN(n) || math.IsInf(n, 0) {
		return cell{}
	}
	return cell{kind: number, number: n}
}

// cells appends the record's values, in the order of columns.
func (l Layout) cells(row []cell, r *Record) []cell {
	game := cell{}
	if r.Game != nil {
		game = textIf(true, r.Game.Name)
	}
	hasRoute := r.Status == env.Optimal || r.Status == env.Bounded
	row = append(row,
		textIf(true, r.ID), game, textIf(true, r.Puzzle), textIf(true, string(r.Status)),
		numberIf(r.Status == env.Optimal, float64(r.Length)),
		numberIf(hasRoute || r.Status == env.Unknown, float64(r.LowerBound)),
		textIf(hasRoute, r.Route), numberIf(hasRoute, float64(r.Length)),
		numberIf(r.Level > 0, float64(r.Level)), numberIf(r.Capacity > 0, float64(r.Capacity)))
	if l.dated {
		row = append(row, textIf(true, r.Date))
	}
	for i := range l.more {
		if i < len(r.More) {
			row = append(row, numberIf(true, r.More[i]))
		} else {
			row = append(row, cell{})
		}
	}
	return append(row, textIf(r.Error != "", r.Error), textIf(r.Note != "", r.Note))
}
