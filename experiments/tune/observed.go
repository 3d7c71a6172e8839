package tune

import (
	"math"
	"slices"
	"strings"

	"github.com/parlab/parlab/env/puzzlefile"
	"github.com/parlab/parlab/internal/humanize"
	"github.com/parlab/parlab/internal/textio"
	"github.com/parlab/parlab/internal/usererr"
)

// The limits of observed results.
const (
	minObserved, maxObserved = 5, 5000 // levels
	maxAttempts              = 1e12
)

// An observation is what real players did on one level.
type observation struct {
	entry         *puzzlefile.Entry
	attempts, sum float64
}

// at returns the observation as a point to fit. Its weight grows with the
// attempts until, at some dozens, the model's error outweighs their noise.
func (o observation) at(x float64) point {
	return point{x, o.sum / o.attempts, o.attempts / (o.attempts + 50)}
}

var (
	levelColumns   = []string{"puzzle", "level_id", "id", "level"}
	attemptColumns = []string{"attempts", "plays", "players", "episodes"}
	// successColumns count a rate's successes, in place of the rate itself.
	successColumns = map[string][]string{"unaided_rate": {"unaided", "successes"}, "win_rate": {"wins", "won", "solved", "successes"}}
)

func (s *Spec) readObserved() (err error) {
	if s.keys.Observed == "" {
		return nil
	}
	if s.metric.of == nil {
		return s.table.Errorf("observed", "par is proved, not observed; use another metric, or leave observed out")
	}
	s.observed, err = s.readResults(s.keys.Observed)
	return s.table.At("observed", err)
}

// readResults sums up a table with a row for each attempt or group of attempts.
func (s *Spec) readResults(path string) (levels []observation, err error) {
	known, err := s.catalogue()
	if err != nil {
		return nil, err
	}
	byCell, byPuzzle := map[string]int{}, map[uint64]int{} // indices of levels
	var columns *resultColumns
	err = s.readTable(path, levelColumns, func(t *textio.Table, cells []string) (err error) {
		if columns == nil {
			if columns, err = findResultColumns(t, s.metric); err != nil {
				return err
			}
		}
		attempts, sum, err := columns.read(cells)
		if err != nil || attempts == 0 {
			return err
		}
		i, seen := byCell[cells[columns.level]]
		if !seen {
			entry, err := s.findLevel(known, t, cells)
			if err != nil {
				return err
			}
			identity := s.game.Identity(entry.State)
			i, seen = byPuzzle[identity]
			if !seen {
				i, levels = len(levels), append(levels, observation{entry: entry})
			}
			byCell[cells[columns.level]], byPuzzle[identity] = i, i
		}
		if len(levels) > maxObserved {
			return usererr.Errorf("there are results for over %d levels, which is the limit; give fewer", maxObserved)
		}
		levels[i].attempts += attempts
		levels[i].sum += sum
		return nil
	})
	if err == nil && len(levels) < minObserved {
		err = usererr.Errorf("%s has results for %s; a fit needs at least %d, and some dozens to be of use", path, humanize.Count(len(levels), "level"), minObserved)
	}
	return levels, err
}

// findLevel returns the puzzle that a row is about.
func (s *Spec) findLevel(known catalogue, t *textio.Table, cells []string) (entry *puzzlefile.Entry, err error) {
	switch column, level := firstColumn(t, levelColumns...), t.Column("level"); {
	case column == t.Column("puzzle"):
		entry, err = s.parse(cells[column])
	case column == level:
		entry, err = known.atLevel(cells[level])
	default:
		entry, err = known.byID.find("id", cells[column])
		if err == nil && level >= 0 {
			if other, _ := known.atLevel(cells[level]); other != nil && other.State.String() != entry.State.String() && column == t.Column("id") {
				err = usererr.Errorf("the id and the level name different puzzles; if id numbers the rows, rename that column")
			}
		}
	}
	if err != nil {
		return nil, err
	}
	return entry, s.sameGame(entry.Game, "the level")
}

// resultColumns are the indices of a table's columns, or -1.
type resultColumns struct {
	metric                 *metric
	level, attempts, value int
	// counted tells that value counts successes; otherwise it is a mean.
	counted bool
}

func findResultColumns(t *textio.Table, m *metric) (*resultColumns, error) {
	c := &resultColumns{metric: m, level: firstColumn(t, levelColumns...), attempts: firstColumn(t, attemptColumns...)}
	names := append(slices.Clone(successColumns[m.name]), m.name)
	c.value = firstColumn(t, names...)
	if c.value < 0 {
		return nil, usererr.Errorf("no column holds the metric; name one %s", strings.Join(names, " or "))
	}
	c.counted = c.value != t.Column(m.name)
	return c, nil
}

// read returns how many attempts a row stands for, and the sum of their values.
func (c *resultColumns) read(cells []string) (attempts, sum float64, err error) {
	attempts = 1
	if c.attempts >= 0 {
		if attempts, err = wholeNumber(cells[c.attempts]); err != nil {
			return 0, 0, err
		}
	}
	cell := cells[c.value]
	if attempts == 0 || cell == "" && c.metric.name == "excess" { // an unsolved attempt has no excess
		return 0, 0, nil
	}
	if yes, isWord := yesOrNo[strings.ToLower(cell)]; isWord && c.metric.rate {
		return attempts, attempts * indicator(yes), nil
	}
	if c.counted {
		sum, err = wholeNumber(cell)
		if err == nil && sum > attempts {
			err = usererr.Errorf("%.0f of %.0f attempts cannot succeed; give each row's count in a column named attempts", sum, attempts)
		}
		return attempts, sum, err
	}
	mean, err := textio.Number(cell)
	if err != nil {
		return 0, 0, err
	}
	return attempts, attempts * mean, c.metric.check(mean)
}

var yesOrNo = map[string]bool{"true": true, "yes": true, "y": true, "false": false, "no": false, "n": false}

// wholeNumber reads a count. "1.000" is refused, since it may be one or a thousand.
func wholeNumber(cell string) (float64, error) {
	n, err := textio.Number(cell)
	_, decimals, _ := strings.Cut(cell, ".")
	if err != nil || n != math.Trunc(n) || n < 0 || n > maxAttempts || len(decimals) == 3 || strings.HasSuffix(cell, "%") {
		return 0, usererr.Errorf("%s is no count; write a whole number such as 1200, with no other mark", usererr.Quote(cell))
	}
	return n, nil
}
