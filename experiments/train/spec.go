package train

import (
	"slices"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/experiments/internal/fromspec"
	"github.com/parlab/parlab/experiments/specs"
	"github.com/parlab/parlab/internal/learn"
	"github.com/parlab/parlab/internal/spec"
)

// A Spec is a training job, checked and with its files read. Make it with
// [Load] or [Parse].
type Spec struct {
	// Seed starts as the spec gives it, and may be changed.
	Seed uint64

	file     *spec.File
	keys     keys
	preset   *env.Preset
	puzzles  fromspec.Puzzles
	excluded *env.Barred
	beam     int
}

// keys are the table [train]'s own.
type keys struct {
	Preset string `toml:"preset"`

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
	file, err := spec.Open(name, spec.Train, specs.Files())
	if err != nil {
		return nil, err
	}
	return decode(file)
}

// Parse reads a spec from TOML text. Its relative paths start at the working folder.
func Parse(text string) (*Spec, error) {
	file, err := spec.Parse("spec", ".", text)
	if err != nil {
		return nil, err
	}
	return decode(file)
}

func decode(file *spec.File) (*Spec, error) {
	seed, table, err := file.DecodeJob(spec.Train)
	if err != nil {
		return nil, err
	}
	s := &Spec{Seed: seed, file: file, keys: keys{
		Updates: 2_000_000, Depth: 150, Lookahead: 3, Rate: 0.003, Ceiling: 100,
		TestPuzzles: 200, TestBeams: []int{1, 100}, Tests: 10,
	}}
	if err := s.puzzles.Decode(table, &s.keys); err != nil {
		return nil, err
	}
	s.keys.TestBeams = slices.Compact(slices.Sorted(slices.Values(s.keys.TestBeams)))
	if n := len(s.keys.TestBeams); n == 0 || n > maxTestBeams {
		return nil, table.Errorf("test_beams", "test_beams has %d widths; give 1 to %d", n, maxTestBeams)
	}
	if err := s.readPreset(table); err != nil {
		return nil, err
	}
	s.excluded, err = s.puzzles.Barred()
	return s, err
}

func (s *Spec) readPreset(table spec.Table) (err error) {
	if !table.Has("preset") {
		return table.Errorf("", `[train] names no preset; add a line such as preset = "tidy-daily"`)
	}
	if err := s.puzzles.CheckOnlyDealt(); err != nil {
		return err
	}
	if s.preset, err = s.puzzles.Preset("preset", s.keys.Preset); err != nil {
		return err
	}
	set, err := learn.Trainable(s.preset.Game(), s.preset.Goal)
	if err != nil {
		return table.At("preset", err)
	}
	if learn.IsLarge(s.preset.Game(), set, s.preset.Goal) {
		s.learnFromBeams(table)
	}
	return nil
}

// learnFromBeams sets the method, and the defaults, of a large puzzle.
func (s *Spec) learnFromBeams(table spec.Table) {
	s.beam = 64
	if !table.Has("rate") {
		s.keys.Rate = 0.00007
	}
	if !table.Has("depth") {
		s.keys.Depth = 2000
	}
	if !table.Has("ceiling") {
		s.keys.Ceiling = 300
	}
}

func (s *Spec) recipe(exclude *env.Barred) learn.Recipe {
	k := &s.keys
	return learn.Recipe{
		Seed: s.Seed, Updates: k.Updates, Depth: k.Depth, Beam: s.beam, Lookahead: k.Lookahead,
		Rate: k.Rate, Explore: k.Explore, Ceiling: k.Ceiling, Exclude: exclude,
	}
}
