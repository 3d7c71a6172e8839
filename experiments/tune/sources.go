package tune

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/env/puzzlefile"
	"github.com/parlab/parlab/internal/textio"
	"github.com/parlab/parlab/internal/usererr"
)

// sources are the puzzles that a spec names, all of one game.
type sources struct {
	game     *env.Game
	presets  []*env.Preset
	own      []puzzlefile.Entry // the designer's levels
	shipped  []puzzlefile.Entry
	pins     []pin
	observed []observation
	inputs   []string // the paths of the files read
}

// A pin holds a puzzle at a level.
type pin struct {
	level int
	entry *puzzlefile.Entry
}

// input returns the path of a file that the spec names, and notes that the pack depends on it.
func (s *Spec) input(name string) string {
	s.inputs = append(s.inputs, s.file.Path(name))
	return s.file.Path(name)
}

// frame says how the designer writes puzzles.
func (s *Spec) frame() puzzlefile.Options {
	k := &s.keys
	return puzzlefile.Options{Game: k.Game, Frame: env.Frame{Goal: k.Goal, TopFirst: k.TopFirst, Capacity: k.Capacity, Zero: k.Zero}}
}

// frameOf says how to read a file of levels. An earlier pack, known by its
// columns, is in the game's own notation whatever the designer's is.
func (s *Spec) frameOf(path string) puzzlefile.Options {
	for first := range puzzlefile.ReadFile(path, puzzlefile.Options{}) {
		has := func(name string) bool {
			return slices.ContainsFunc(first.Extra, func(f puzzlefile.Field) bool { return f.Name == name })
		}
		if has("estimate") && has("reached") {
			return puzzlefile.Options{Game: s.keys.Game}
		}
		break
	}
	return s.frame()
}

func (s *Spec) readSources() error {
	if err := s.readPresets(); err != nil {
		return s.table.At("presets", err)
	}
	if err := s.readOwn(); err != nil {
		return s.table.At("file", err)
	}
	if s.game == nil {
		return s.table.Errorf("", `the spec has no candidates; add a line such as presets = ["tidy-7"] or file = "levels.csv"`)
	}
	for _, name := range s.keys.Exclude {
		path := s.input(name)
		entries, err := puzzlefile.Load(path, s.frameOf(path))
		if err != nil {
			return s.table.At("exclude", err)
		}
		s.shipped = append(s.shipped, entries...)
	}
	return nil
}

// sameGame makes g the pack's game, or says that it already has another.
func (s *Spec) sameGame(g *env.Game, what string) error {
	if s.game = cmp.Or(s.game, g); s.game != g {
		return usererr.Errorf("%s is of the game %s, and the rest of %s; a pack is of one game", what, g.Name, s.game.Name)
	}
	return nil
}

func (s *Spec) readPresets() error {
	for i, name := range s.keys.Presets {
		if slices.Contains(s.keys.Presets[:i], name) {
			return usererr.Errorf("the preset %s is named twice; name it once", usererr.Quote(name))
		}
		preset, err := env.FindPreset(name)
		if err != nil {
			return err
		}
		if preset, err = preset.Resize(s.keys.Capacity); err != nil {
			return err
		}
		if err := s.sameGame(preset.Game(), "the preset "+name); err != nil {
			return err
		}
		s.presets = append(s.presets, preset)
	}
	return nil
}

func (s *Spec) readOwn() error {
	if s.keys.File == "" {
		return nil
	}
	path := s.input(s.keys.File)
	for entry, err := range puzzlefile.ReadFile(path, s.frameOf(path)) {
		if err := cmp.Or(err, entry.Err); err != nil {
			return err
		}
		if err := s.sameGame(entry.Game, "the puzzle"); err != nil {
			return textio.At(path, entry.Line, err)
		}
		if s.own = append(s.own, entry); len(s.own) > maxCandidates {
			return usererr.Errorf("%s holds over %d levels, which is the limit; give fewer", path, maxCandidates)
		}
	}
	if len(s.own) == 0 {
		return usererr.Errorf("%s holds no level; write one a line, or a table with a column named puzzle", path)
	}
	return nil
}

// parse reads a puzzle of the pack's game.
func (s *Spec) parse(text string) (*puzzlefile.Entry, error) {
	options := s.frame()
	options.Game = s.game.Name
	entry, err := puzzlefile.Parse(text, options)
	return &entry, err
}

func (s *Spec) readPins() error {
	known := newCatalogue(s.own, s.shipped)
	for _, table := range s.keys.Pins {
		var keys struct {
			Level  int    `toml:"level" range:"1,5000"`
			ID     any    `toml:"id"` // text or a number
			Puzzle string `toml:"puzzle"`
		}
		err := table.Decode(&keys)
		if err != nil {
			return err
		}
		p := pin{level: keys.Level}
		switch {
		case keys.Level == 0 || table.Has("id") == table.Has("puzzle"):
			err = usererr.Errorf(`a pin is a level and either an id or a puzzle; write it as {level = 1, id = "intro"}`)
		case table.Has("id"):
			p.entry, err = known.byID.find("id", fmt.Sprint(keys.ID))
		default:
			p.entry, err = s.parse(keys.Puzzle)
		}
		if err != nil {
			return table.At("", err)
		}
		s.pins = append(s.pins, p)
	}
	return nil
}

// A catalogue finds levels of the spec's files by what other files call them.
type catalogue struct{ byID, byLevel index }

// An index holds nil for a name that different puzzles share.
type index map[string]*puzzlefile.Entry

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
