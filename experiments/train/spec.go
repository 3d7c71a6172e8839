package train

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/env/puzzlefile"
	"github.com/parlab/parlab/internal/learn"
	"github.com/parlab/parlab/internal/specfile"
	"github.com/parlab/parlab/internal/version"
)

// A Spec is a training job, checked and with its files read. Make it with
// [Load] or [Parse].
type Spec struct {
	// Seed starts as the spec gives it, and may be changed.
	Seed uint64

	text     string
	keys     keys
	preset   *env.Preset
	excluded []puzzlefile.Entry
}

// keys are those of the table [train].
type keys struct {
	Preset   string   `toml:"preset"`
	Capacity int      `toml:"capacity" range:"1,1000"`
	Exclude  []string `toml:"exclude"`

	Updates   int64   `toml:"updates" range:"1,100000000000"`
	Depth     int     `toml:"depth" range:"1,10000"`
	Lookahead int     `toml:"lookahead" range:"1,6"`
	Rate      float64 `toml:"rate" range:"0.00001,1"`
	Explore   float64 `toml:"explore" range:"0,1"`
	Ceiling   int     `toml:"ceiling" range:"1,1000"`

	TestPuzzles int   `toml:"test_puzzles" range:"1,100000"`
	TestBeams   []int `toml:"test_beams" range:"1,50000"`
	Tests       int   `toml:"tests" range:"1,1000"`
}

const maxTestBeams = 8

// Load reads the spec that name refers to: a TOML file, or else a built-in.
func Load(name string) (*Spec, error) {
	file, err := specfile.Open(name, specfile.Train)
	if err != nil {
		return nil, err
	}
	return decode(file)
}

// Parse reads a spec from TOML text. Its relative paths start at the working folder.
func Parse(text string) (*Spec, error) {
	file, err := specfile.Parse("spec", ".", text)
	if err != nil {
		return nil, err
	}
	return decode(file)
}

func decode(file *specfile.File) (*Spec, error) {
	top := struct {
		Seed  uint64         `toml:"seed"`
		Train specfile.Table `toml:"train"`
	}{Seed: 1}
	if err := file.Decode(&top); err != nil {
		return nil, err
	}
	if !top.Train.Given() {
		return nil, file.Errorf("", "the spec has no table [train]; 'parlab init learn-tidy' writes an example")
	}
	s := &Spec{Seed: top.Seed, text: file.Text, keys: keys{
		Updates: 2_000_000, Depth: 150, Lookahead: 3, Rate: 0.003, Ceiling: 100,
		TestPuzzles: 200, TestBeams: []int{1, 100}, Tests: 10,
	}}
	table := top.Train
	if err := table.Decode(&s.keys); err != nil {
		return nil, err
	}
	s.keys.TestBeams = slices.Compact(slices.Sorted(slices.Values(s.keys.TestBeams)))
	if n := len(s.keys.TestBeams); n == 0 || n > maxTestBeams {
		return nil, table.Errorf("test_beams", "test_beams has %d widths; give 1 to %d", n, maxTestBeams)
	}
	if err := s.readPreset(table); err != nil {
		return nil, err
	}
	return s, table.At("exclude", s.readExcluded(file))
}

func (s *Spec) readPreset(table specfile.Table) (err error) {
	if !table.Has("preset") {
		return table.Errorf("", `[train] names no preset; add a line such as preset = "tidy-daily"`)
	}
	if s.preset, err = env.FindPreset(s.keys.Preset); err != nil {
		return table.At("preset", err)
	}
	if s.preset, err = s.preset.Resize(s.keys.Capacity); err != nil {
		return table.At("capacity", err)
	}
	_, err = learn.Trainable(s.preset.Game(), s.preset.Goal)
	return table.At("preset", err)
}

func (s *Spec) readExcluded(file *specfile.File) error {
	for _, path := range s.keys.Exclude {
		entries, err := puzzlefile.Load(file.Path(path), puzzlefile.Options{Frame: env.Frame{Capacity: s.keys.Capacity}})
		if err != nil {
			return err
		}
		s.excluded = append(s.excluded, entries...)
	}
	return nil
}

// barred returns a new set of the puzzles that the spec excludes.
func (s *Spec) barred() *env.Barred {
	barred := new(env.Barred)
	for _, e := range s.excluded {
		barred.Add(e.Game, e.State)
	}
	return barred
}

func (s *Spec) recipe(exclude *env.Barred) learn.Recipe {
	k := &s.keys
	return learn.Recipe{
		Seed: s.Seed, Updates: k.Updates, Depth: k.Depth, Lookahead: k.Lookahead,
		Rate: k.Rate, Explore: k.Explore, Ceiling: k.Ceiling, Exclude: exclude,
	}
}

// identity is equal for specs that give the same results, however they are spelt.
func (s *Spec) identity() string {
	hash, settled := sha256.New(), s.keys
	settled.Exclude = nil
	fmt.Fprintf(hash, "%s %d %+v", version.Number, s.Seed, settled)
	for _, e := range s.excluded {
		fmt.Fprintln(hash, e.State)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}
