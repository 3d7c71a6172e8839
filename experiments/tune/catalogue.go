package tune

import (
	"cmp"
	"context"
	"strconv"

	"github.com/parlab/parlab/env/puzzlefile"
	"github.com/parlab/parlab/internal/textio"
	"github.com/parlab/parlab/internal/usererr"
)

// A catalogue finds levels of the spec's files by what other files call them.
type catalogue struct{ byID, byLevel index }

// An index holds nil for a name that different puzzles share.
type index map[string]*puzzlefile.Entry

// catalogue indexes the designer's levels, and those that were shipped.
func (s *Spec) catalogue() (catalogue, error) {
	var shipped []puzzlefile.Entry
	for _, name := range s.puzzles.Excluded {
		for entry, err := range s.puzzles.Read(context.Background(), s.puzzles.Source(name)) { // any notes were made before
			if err := cmp.Or(err, entry.Err); err != nil {
				return catalogue{}, err
			}
			shipped = append(shipped, entry)
		}
	}
	return newCatalogue(s.own, shipped), nil
}

func newCatalogue(files ...[]puzzlefile.Entry) catalogue {
	c := catalogue{index{}, index{}}
	for _, entries := range files {
		for i := range entries {
			e := &entries[i]
			c.byID.add(e.ID, e)
			if e.Level > 0 {
				c.byLevel.add(strconv.Itoa(e.Level), e)
			}
		}
	}
	if len(c.byLevel) == 0 {
		c.byLevel = c.byID // which are positions in a file with no ids
	}
	return c
}

// atLevel finds a level by its number, or by its id if the text is no number.
func (c catalogue) atLevel(text string) (*puzzlefile.Entry, error) {
	if number, err := textio.Number(text); err == nil {
		return c.byLevel.find("level", strconv.FormatFloat(number, 'f', -1, 64))
	}
	return c.byID.find("id", text)
}

func (x index) add(name string, e *puzzlefile.Entry) {
	if first, taken := x[name]; !taken {
		x[name] = e
	} else if first != nil && (first.Game != e.Game || !first.State.Equal(e.State)) {
		x[name] = nil
	}
}

func (x index) find(what, name string) (*puzzlefile.Entry, error) {
	switch e, known := x[name]; {
	case !known:
		return nil, usererr.Errorf("no puzzle in file or exclude has the %s %s; check it, or give the puzzle itself", what, usererr.Quote(name))
	case e == nil:
		return nil, usererr.Errorf("several puzzles in file and exclude have the %s %s; use ids that differ, or give the puzzle itself",
			what, usererr.Quote(name))
	default:
		return e, nil
	}
}
