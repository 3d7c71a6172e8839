package puzzlefile

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/bad"
	"github.com/parlab/parlab/internal/textfile"
)

// knownFields are the columns that mean something to the reader.
var knownFields = []string{"puzzle", "id", "game", "capacity", "level", "route", "two_stars", "three_stars"}

// record reads one row or object, whose field at that index holds the puzzle.
func (r *reader) record(line int, fields []value, puzzle int) Entry {
	e := Entry{Line: line}
	c := r.recogniser
	var fault error
	for i, field := range fields {
		if i == puzzle || field.key == "" {
			continue
		}
		taken, err := e.take(&c, textfile.Fold(field.key), textfile.Trim(field.text))
		if err != nil {
			fault = bad.Errorf("%s: %w", textfile.Fold(field.key), err)
		} else if !taken {
			e.Extra = append(e.Extra, Field{field.key, field.text})
		}
	}
	if stars := e.Stars; fault == nil && stars != (env.StarTimes{}) && (stars.Three <= 0 || stars.Three > stars.Two) {
		fault = bad.Errorf("two stars take %g seconds and three %g; give both, with three_stars the smaller", stars.Two, stars.Three)
	}
	found := c.value(fields[puzzle])
	found.err = cmp.Or(found.err, fault)
	e.fill(found, fields[puzzle].text, c.frame)
	return e
}

// take uses a field, if it is one of knownFields with a value of the right sort.
// People also use the names game and level for labels, which stay extra.
func (e *Entry) take(c *recogniser, name, text string) (taken bool, err error) {
	if text == "" {
		return slices.Contains(knownFields, name), nil
	}
	switch name {
	case "id":
		e.ID = text
	case "route":
		e.Route = text
	case "two_stars":
		e.Stars.Two, err = textfile.Number(text)
	case "three_stars":
		e.Stars.Three, err = textfile.Number(text)
	case "level":
		e.Level = count(text)
		return e.Level > 0, nil
	case "capacity":
		c.frame.Capacity = cmp.Or(c.frame.Capacity, count(text))
		return count(text) > 0, nil
	case "game":
		i := slices.IndexFunc(c.games, func(g *env.Game) bool { return strings.EqualFold(g.Name, text) })
		if i >= 0 {
			c.games = c.games[i : i+1]
		}
		return i >= 0, nil
	default:
		return false, nil
	}
	return true, err
}

// count returns the whole number above zero that text holds, or else zero.
func count(text string) int {
	n, err := textfile.Number(text)
	if err != nil || n < 1 || n > math.MaxInt32 || n != math.Trunc(n) {
		return 0
	}
	return int(n)
}

func (e *Entry) fill(found reading, text string, frame env.Frame) {
	e.Game, e.Err, e.frame = found.game, found.err, frame
	e.ID = cmp.Or(e.ID, found.label)
	if e.Err != nil {
		e.Text = text
		return
	}
	e.State = e.View().State(found.state)
}

func fieldNamed(fields []value, name string) int {
	return slices.IndexFunc(fields, func(f value) bool { return textfile.Fold(f.key) == name })
}

// object reads a record, or a wrapper round one list.
func (r *reader) object(line int, v value) {
	puzzle := fieldNamed(v.items, "puzzle")
	if puzzle >= 0 && fieldNamed(v.items[puzzle+1:], "puzzle") >= 0 {
		r.refuse(line+v.line, v.text, bad.Errorf("two fields are named puzzle; rename one"))
		return
	}
	if puzzle < 0 {
		nested := func(f value) bool { return f.kind != word }
		if puzzle = max(fieldNamed(v.items, "levels"), fieldNamed(v.items, "puzzles")); puzzle < 0 {
			puzzle = slices.IndexFunc(v.items, nested)
			if puzzle < 0 || slices.ContainsFunc(v.items[puzzle+1:], nested) {
				r.refuse(line+v.line, v.text, bad.Errorf("it is not clear which field of %s is the puzzle; name it puzzle", bad.Quote(v.text)))
				return
			}
		}
	}
	if inner := v.items[puzzle]; inner.kind == object || r.holdsSeveral(inner) {
		r.value(line, "", inner)
		return
	}
	r.emit(r.record(line+v.line, v.items, puzzle))
}

// holdsSeveral tells a list of puzzles from a list of one puzzle's parts.
func (r *reader) holdsSeveral(v value) bool {
	groups, ok := groupsIn(v)
	if !ok {
		return v.kind == list
	}
	if len(groups) == 1 {
		return slices.ContainsFunc(groups[0], func(cell string) bool { return strings.Contains(cell, "/") || strings.Count(cell, " ") >= maxPartCells })
	}
	return slices.ContainsFunc(v.items, func(item value) bool {
		return len(item.items) > maxPartCells && r.recogniser.value(item).err == nil
	})
}
