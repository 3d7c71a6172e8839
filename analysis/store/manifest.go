package store

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/usererr"
)

// runFormat is the version of the folder's layout that this package writes.
const runFormat = 1

const manifestFile = "manifest.json"

// A Manifest says all that is needed to read a run's tables and to draw them.
type Manifest struct {
	// Program is the version of parlab that made the run.
	Program string `json:"program_version"`
	// Build names its code, with any games and agents that were added. It is empty
	// in a run of release 0.1.0.
	Build string `json:"build,omitempty"`
	// Commit is the revision of parlab in that build, and Date is when the work on the tables began.
	// A run of release 0.1.0 has neither.
	Commit string    `json:"commit,omitempty"`
	Date   time.Time `json:"date,omitzero"`
	// Identity is equal for runs that give the same tables.
	Identity string `json:"identity"`
	// Spec is the full spec, as TOML.
	Spec string `json:"spec"`
	Seed uint64 `json:"seed"`
	// Inputs holds the SHA-256 of each file that the spec names.
	Inputs map[string]string `json:"inputs,omitempty"`
	// Shard, from 1, and Shards are set in a folder that holds one share of a run.
	Shard  int `json:"shard,omitempty"`
	Shards int `json:"shards,omitempty"`
	// BlockEpisodes is about how many episodes make a block: rows that end in a batch's end, and
	// that a merge can copy as they are. Zero, as in release 0.1.0, means that there are no blocks.
	BlockEpisodes int64 `json:"block_episodes,omitempty"`
	// Blocks has, for each block that a shard holds whole, its rows in each table.
	Blocks [][]int64 `json:"blocks,omitempty"`
	// HasSteps tells that there is a steps table, and HasLabels that it has labels.
	HasSteps  bool `json:"steps"`
	HasLabels bool `json:"labels"`

	Sets     []Set         `json:"sets"`
	Agents   []Agent       `json:"agents"`
	Measures []env.Measure `json:"measures"`

	// Compared is set in a folder that joins other runs, and then there is no Spec.
	Compared []Compared `json:"compared,omitempty"`

	// Timings holds seconds by name.
	Timings map[string]float64 `json:"timings,omitempty"`
	// Tables vouches for each table, by name. It is empty until the run is finished.
	Tables map[string]Table `json:"tables,omitempty"`
}

// Compared describes one of the runs that a comparison joins.
type Compared struct {
	// Name begins the names of its agents.
	Name    string `json:"name"`
	Program string `json:"program_version"`
	Spec    string `json:"spec"`
	Seed    uint64 `json:"seed"`
	// Puzzles counts its distinct puzzles, shared or not.
	Puzzles int `json:"puzzles"`
}

// A Set describes one set of puzzles.
type Set struct {
	Name  string   `json:"name"`
	Games []string `json:"games"`
	Count int      `json:"count"`
	// Preset, or else File, is where the puzzles came from.
	Preset string `json:"preset,omitempty"`
	File   string `json:"file,omitempty"`
	// Settings are the rules that the spec gave, and Capacity is the one of that name.
	Settings env.Settings `json:"settings,omitempty"`
	Capacity int          `json:"capacity,omitempty"`
	// Advertised is the par that the game promises for the preset.
	Advertised env.Band `json:"advertised,omitzero"`
}

// An Agent describes one agent, after sweeps are expanded.
type Agent struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	// Group joins agents that are one method under several training seeds.
	Group string `json:"group,omitempty"`
	Skill string `json:"skill,omitempty"`
	// Simulated tells that the agent stands in for a person.
	Simulated bool `json:"simulated"`
	// SeesSolver tells that it goes by a solver's answers. A run of release 0.1.0 does not say.
	SeesSolver bool `json:"sees_solver,omitempty"`
	// EffortUnit says what its effort counts, or is NoEffort. It is empty if that is not known.
	EffortUnit string `json:"effort_unit,omitempty"`
	// Builds names the code that played its episodes: more than one only after an extension.
	Builds []string `json:"builds,omitempty"`
	// Repeats are its episodes on each puzzle. A recording may have fewer.
	Repeats int `json:"repeats"`
	// Sets names the sets that it played; none means all.
	Sets []string `json:"sets,omitempty"`
	// Sweep names the entry of the spec that the agent was expanded from, and
	// Swept gives the agent's value for each of that entry's lists.
	Sweep string    `json:"sweep,omitempty"`
	Swept []Setting `json:"swept,omitempty"`

	Options map[string]any `json:"options,omitempty"`
	Rules   env.Rules      `json:"rules"`
}

// NoEffort is the EffortUnit of an agent that does not report its effort. Reports leave that out.
const NoEffort = "not reported"

// A Setting is one value of a swept parameter.
type Setting struct {
	Parameter string `json:"parameter"`
	Value     string `json:"value"`
}

// A Table vouches for one file.
type Table struct {
	Rows   int64  `json:"rows"`
	Bytes  int64  `json:"bytes"`
	SHA256 string `json:"sha256"`
}

// Plays reports whether the agent plays the set of that name.
func (a *Agent) Plays(set string) bool { return len(a.Sets) == 0 || slices.Contains(a.Sets, set) }

// Finished reports whether the run's tables have been written.
func (m *Manifest) Finished() bool { return len(m.Tables) > 0 }

// Write stores the manifest in the run's folder.
func (m *Manifest) Write(dir string) error {
	m.reconcile()
	return writeRecord(filepath.Join(dir, manifestFile), runFormat, m)
}

// ReadManifest reads the manifest of a run, finished or not. Without one, its
// error matches fs.ErrNotExist.
func ReadManifest(dir string) (*Manifest, error) {
	m := new(Manifest)
	err := readRecord(filepath.Join(dir, manifestFile), runFormat, m)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, usererr.Errorf("%s holds no run (%s: %w); give a folder that parlab run wrote", dir, manifestFile, fs.ErrNotExist)
	} else if err != nil {
		return nil, err
	}
	m.reconcile()
	return m, nil
}
