package experiments

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/parlab/parlab/experiments/internal/slurm"
	"github.com/parlab/parlab/internal/solvercache"
)

// scripts writes a run's batch scripts. They carry the spec's text, so editing
// the file cannot disturb tasks that are still waiting.
type scripts struct {
	// The paths are absolute.
	program, out, specDir, cache string

	spec    string
	seed    uint64
	workers string // a word of the shell's
}

func newScripts(r *run, workers int) (scripts, error) {
	s := scripts{spec: r.file.Text, seed: r.Seed, workers: `"${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-0}}"`}
	if workers > 0 {
		s.workers = strconv.Itoa(workers)
	}
	var errs [5]error
	s.program, errs[0] = os.Executable()
	s.out, errs[1] = filepath.Abs(r.dir)
	s.specDir, errs[2] = filepath.Abs(r.file.Dir)
	s.cache, errs[3] = solvercache.Dir()
	s.cache, errs[4] = filepath.Abs(s.cache)
	if err := cmp.Or(errs[:]...); err != nil {
		return s, errors.Join(errors.New("cannot tell the paths that the tasks need"), err)
	}
	return s, nil
}

func (s scripts) shards(a array) string {
	end := "END_OF_SPEC"
	for strings.Contains(s.spec, end) {
		end += "_"
	}
	return fmt.Sprintf(`#!/bin/sh
set -eu
cd %s
export PARLAB_CACHE=%s
exec %s run - --out %s --seed %d --shard "$((SLURM_ARRAY_TASK_ID + %d))/%d" --workers %s <<'%s'
%s
%[9]s
`, slurm.Quote(s.specDir), slurm.Quote(s.cache), slurm.Quote(s.program), slurm.Quote(s.out),
		s.seed, a.offset, a.count, s.workers, end, strings.TrimSuffix(s.spec, "\n"))
}

func (s scripts) merge() string {
	return "#!/bin/sh\nexec " + slurm.Quote(s.program, "merge", s.out) + "\n"
}
