// Package experiments runs studies: a spec names sets of puzzles and agents, and
// a run plays them into a folder of tables, plots and a report.
//
// The same spec and seed give the same table bytes, whatever the workers,
// shards, interruptions or cached tables. A run that is killed at any moment
// goes on when it is started again, and has lost about a second of each
// worker's time besides the puzzle in hand. Memory does not grow with the
// number of episodes.
//
// Games and agents are found by name, so import the packages that register them.
package experiments

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/experiments/specs"
	"github.com/parlab/parlab/internal/spec"
)

// A Study is a spec that has been checked, with its input files read.
// Goroutines may share one that nobody changes.
type Study struct {
	// Seed starts as the spec's own, and may be changed before a run.
	Seed uint64

	file     *spec.File
	settings settings
	sets     []*set
	agents   []*namedAgent
}

// settings are a spec's top table.
type settings struct {
	Seed       uint64       `toml:"seed" json:"-"`
	Steps      bool         `toml:"steps"`
	Measures   bool         `toml:"measures"`
	Labels     bool         `toml:"labels"`
	LabelNodes int64        `toml:"label_nodes" range:"1,1000000000000"`
	Tables     env.Tables   `toml:"tables"`
	Puzzles    []spec.Table `toml:"puzzles" json:"-"`
	Agents     []spec.Table `toml:"agents" json:"-"`
}

// The limits that no single key's range states.
const (
	maxSets     = 1000
	maxAgents   = 1000
	maxEpisodes = 10_000_000_000
	maxName     = 200
)

const defaultLabelNodes = 1_000_000

// Load reads the spec in a file, or the built-in spec of that name.
func Load(name string) (*Study, error) {
	file, err := spec.Open(name, spec.Run, specs.Files())
	if err != nil {
		return nil, err
	}
	return newStudy(file)
}

// Parse reads a spec from text. Its relative paths start at the working folder.
func Parse(text string) (*Study, error) {
	file, err := spec.Parse("spec", ".", text)
	if err != nil {
		return nil, err
	}
	return newStudy(file)
}

func newStudy(file *spec.File) (*Study, error) {
	s := &Study{file: file}
	for _, read := range []func() error{s.readSettings, s.readSets, s.readAgents, s.checkSize} {
		if err := read(); err != nil {
			return nil, err
		}
	}
	s.Seed = s.settings.Seed
	return s, nil
}

func (s *Study) readSettings() (err error) {
	top := &s.settings
	*top = settings{Seed: 1, LabelNodes: defaultLabelNodes}
	if err := s.file.Decode(top); err != nil {
		return err
	}
	switch {
	case top.Labels && s.file.Has("steps") && !top.Steps:
		return s.file.Errorf("labels", "labels are columns of the steps table, which is turned off; set steps = true")
	case s.file.Has("label_nodes") && !top.Labels:
		return s.file.Errorf("label_nodes", "label_nodes is the budget of labels, which are turned off; set labels = true")
	}
	top.Steps = top.Steps || top.Labels
	top.Tables, err = env.ParseTables(string(top.Tables))
	return s.file.At("tables", err)
}

func (s *Study) checkSize() error {
	var episodes float64 // which cannot overflow
	for _, set := range s.sets {
		episodes += float64(set.Count) * float64(max(set.episodes(), 1))
	}
	if episodes > maxEpisodes {
		return s.file.Errorf("", "the spec asks for %.3g episodes, and the limit is %.3g; lower count or repeats, or split it by seed",
			episodes, float64(maxEpisodes))
	}
	return nil
}

// nameOf returns the name that the table gives under the key, or else the fallback.
func nameOf(table spec.Table, key, given, fallback string) (string, error) {
	switch {
	case !table.Has(key):
	case strings.TrimSpace(given) == "":
		return "", table.Errorf(key, "the %s is blank; give one, or leave the key out", key)
	case utf8.RuneCountInString(given) > maxName:
		return "", table.Errorf(key, "the %s is longer than %d characters; shorten it", key, maxName)
	case strings.ContainsFunc(given, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }):
		return "", table.Errorf(key, "the %s holds a control character; remove it", key)
	}
	return cmp.Or(given, fallback), nil
}
