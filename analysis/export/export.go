// Package export rewrites a finished run for other tools: as Parquet, CSV or
// JSON Lines tables, or as Minari datasets for offline learning.
//
// The tables hold the run's own values, row for row, and the options only drop
// rows or add columns. Everything streams. The same run and options give the
// same bytes, and a dataset card, README.md, is written last.
//
// Splits and observations need the run's games, so import their packages.
package export

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/internal/atomicfile"
	"github.com/parlab/parlab/internal/outdir"
	"github.com/parlab/parlab/internal/usererr"
	"github.com/parlab/parlab/internal/version"
)

// A Format is a form of export. The empty value means Parquet.
type Format string

// The formats. A table's file has the format as its extension.
const (
	Parquet Format = "parquet"
	CSV     Format = "csv"
	JSONL   Format = "jsonl"
	Minari  Format = "minari"
)

// Options say what to export. The zero value takes the whole run, as Parquet.
type Options struct {
	Format Format
	// Sets and Agents keep only the rows of those names. Empty keeps all.
	Sets, Agents []string
	// Observations adds the environment's numbers to each step. Minari always has them.
	Observations bool
	// PartRows, if not zero, makes each table a folder of files with that many rows.
	PartRows int
	// Split divides the data into train, validation and test. Shares are their
	// weights, 80, 10 and 10 unless given, and Seed picks one of the divisions.
	Split  Split
	Shares []int
	Seed   uint64
	// Force replaces another export in the folder, or writes beside other files.
	Force bool
}

// A job is one export under way.
type job struct {
	Options
	run  *store.Run
	out  string
	gyms *gyms // nil without observations
	// census is nil unless steps are split.
	census  *census
	written []output
}

// An output is one table or Minari dataset, as it was written.
type output struct {
	name    string
	rows    int64
	bySide  [len(sides)]int64
	columns []column
}

const cardFile = "README.md"

// Write exports the run in dir into the folder out, and returns a summary for people.
func Write(ctx context.Context, dir, out string, options Options) (summary string, err error) {
	run, err := store.Open(dir)
	if err != nil {
		return "", err
	}
	j := &job{Options: options, run: run, out: out}
	if err := j.prepare(ctx); err != nil {
		return "", err
	}
	folder, err := outdir.Claim(out, outdir.Job{Kind: "export", Identity: j.identity(), Files: j.files(), Force: j.Force})
	if err != nil {
		return "", err
	}
	defer folder.Close()
	if err := folder.Clear(); err != nil {
		return "", err
	}
	if err := j.write(ctx); err != nil {
		_ = folder.Clear() // so that no part passes for the whole; the first error matters more
		return "", err
	}
	return j.summary(), nil
}

// prepare checks everything that can be checked before the folder is touched.
func (j *job) prepare(ctx context.Context) (err error) {
	j.Format = cmp.Or(j.Format, Parquet)
	j.Observations = j.Observations || j.Format == Minari
	if err := cmp.Or(j.checkFormat(), j.checkSplit(), j.checkNames(), j.checkFolder()); err != nil {
		return err
	}
	if err := j.run.Verify(ctx); err != nil {
		return err
	}
	if j.Observations {
		if j.gyms, err = j.findGyms(ctx); err != nil {
			return err
		}
	}
	if j.Format == Minari {
		return j.checkMinari()
	}
	return nil
}

func (j *job) checkFormat() error {
	known := []string{string(Parquet), string(CSV), string(JSONL), string(Minari)}
	switch {
	case !slices.Contains(known, string(j.Format)):
		return usererr.Unknown("format", string(j.Format), known)
	case j.PartRows < 0:
		return usererr.Errorf("a part cannot have %d rows; give 1 or more, or 0 for whole tables", j.PartRows)
	case j.Format == Minari && (j.PartRows > 0 || j.Split == ByState):
		return usererr.Errorf("a Minari dataset holds whole episodes, so it has no parts and no split by state; drop that option")
	case !j.run.HasSteps && (j.Observations || j.Split == ByState):
		return usererr.Errorf("the run in %s stored no steps, which this export needs; run it again with steps = true in its spec", j.run.Dir)
	}
	return nil
}

func (j *job) checkNames() error {
	var sets, agents []string
	for _, set := range j.run.Sets {
		sets = append(sets, set.Name)
	}
	for _, agent := range j.run.Agents {
		agents = append(agents, agent.Name)
	}
	if err := cmp.Or(checkKnown("set", j.Sets, sets), checkKnown("agent", j.Agents, agents)); err != nil {
		return err
	}
	if len(j.Agents) > 0 && len(j.pairings()) == 0 {
		return usererr.Errorf("none of those agents played any of those sets; choose others")
	}
	return nil
}

func checkKnown(what string, names, known []string) error {
	for _, name := range names {
		if !slices.Contains(known, name) {
			return usererr.Unknown(what, name, known)
		}
	}
	return nil
}

// checkFolder keeps Force from replacing the very run that is being read.
func (j *job) checkFolder() error {
	from, errFrom := os.Stat(j.run.Dir)
	to, errTo := os.Stat(j.out)
	if errFrom == nil && errTo == nil && os.SameFile(from, to) {
		return usererr.Errorf("%s is the run's own folder; export into another, such as %s", j.out, filepath.Join(j.out, "export"))
	}
	return nil
}

// chosen reports whether a name is among those given, where none means all.
func chosen(name string, names []string) bool { return len(names) == 0 || slices.Contains(names, name) }

// A pairing is an agent on a set that it played.
type pairing struct {
	set   *store.Set
	agent *store.Agent
}

func (j *job) pairings() (list []pairing) {
	for s := range j.run.Sets {
		for a := range j.run.Agents {
			set, agent := &j.run.Sets[s], &j.run.Agents[a]
			if chosen(set.Name, j.Sets) && chosen(agent.Name, j.Agents) && chosen(set.Name, agent.Sets) {
				list = append(list, pairing{set, agent})
			}
		}
	}
	return list
}

func (j *job) identity() string {
	options := j.Options
	options.Force = false
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%s %v %#v", version.Number, j.run.Tables, options)))
}

// files returns the names and patterns of all that the job may write.
func (j *job) files() []string {
	files := []string{cardFile}
	if j.Format == Minari {
		return append(files, j.minariFiles()...)
	}
	for _, name := range j.tables() {
		files = append(files, j.fileName(name, "[0-9]*"))
	}
	return files
}

func (j *job) write(ctx context.Context) (err error) {
	if j.Split != "" && j.run.HasSteps {
		if j.census, err = j.takeCensus(ctx); err != nil {
			return err
		}
	}
	if j.Format == Minari {
		err = j.writeMinari(ctx)
	} else {
		err = j.writeTables(ctx)
	}
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(filepath.Join(j.out, cardFile), []byte(j.card()))
}
