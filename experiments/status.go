package experiments

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/experiments/internal/journal"
	"github.com/parlab/parlab/internal/job"
	"github.com/parlab/parlab/internal/progress"
)

// A State is how a run or a shard stands.
type State string

// The states.
const (
	Waiting State = "waiting" // not begun, and not in a queue
	Queued  State = "queued"
	Running State = "running"
	Stopped State = "stopped" // interrupted or killed, outside Slurm
	Failed  State = "failed"  // ended with an error, left Slurm's queue unfinished, or damaged
	Done    State = "done"
)

// A Status is the progress of a run or of one shard.
type Status struct {
	Shard Shard
	State State
	// Saved of the Total episodes are safe on disk. A puzzle that nobody plays counts as one.
	Saved, Total int64
	// Job is the id of the task in Slurm's queue, if any.
	Job string
	// Log is the path of what a failure printed, and Damage what is wrong with its files.
	Log    string
	Damage error
}

// verifyBytes is how much ReadStatus reads to check tables. Merge checks them all.
const verifyBytes = 1 << 30

// ReadStatus returns the progress of the run in dir, and of each of its shards.
// The State of a run with shards is that of its merge. It writes nothing.
func ReadStatus(ctx context.Context, dir string) (run Status, shards []Status, err error) {
	v := statusReader{dir: dir, budget: verifyBytes}
	if v.manifest, err = readRun(dir); err != nil {
		return run, nil, err
	}
	if v.cluster, err = newCluster(dir, v.manifest); err != nil {
		return run, nil, err
	}
	v.arrays = v.cluster.submitted()
	if !v.manifest.Finished() {
		if err := v.cluster.ask(ctx); err != nil {
			progress.Notef(ctx, "the queue cannot be read, so waiting tasks show as failed: %v", err)
		}
	}
	layout := layOut(v.manifest)
	run = v.status(ctx, Shard{}, layout.Units(1)[0])
	count := v.shardCount()
	if count == 0 || run.State == Done {
		return run, nil, ctx.Err()
	}
	var saved int64
	for i, total := range layout.Units(count) {
		shards = append(shards, v.status(ctx, Shard{i + 1, count}, total))
		saved += shards[i].Saved
	}
	run.Saved = max(run.Saved, saved)
	return run, shards, ctx.Err()
}

type statusReader struct {
	dir      string
	manifest *store.Manifest
	cluster  *cluster
	arrays   []array
	budget   int64
}

func (v *statusReader) shardCount() int {
	for shard := range v.cluster.shards {
		return shard.Count // Submit allows only one in the queue
	}
	count := shardCount(v.dir, v.manifest)
	if count == 0 && len(v.arrays) > 0 {
		return v.arrays[0].count
	}
	return count
}

func (v *statusReader) status(ctx context.Context, shard Shard, total int64) Status {
	work := filepath.Join(v.dir, shard.work())
	task, queued := v.cluster.shards[shard]
	if shard.whole() && len(v.cluster.merges) > 0 {
		task, queued = v.cluster.merges[0], true
	}
	held := job.Held(v.dir, shard.name())
	s := Status{Shard: shard, Total: total, Job: task.ID(), Saved: min(journal.Progress(filepath.Join(work, journalFile)), total)}
	log := v.cluster.log(v.arrays, shard)
	if failure := filepath.Join(work, failureFile); log == "" && exists(failure) {
		log = failure
	}
	err := v.check(ctx, shard)
	if err == nil {
		s.Saved = total
	}
	switch submitted := slices.ContainsFunc(v.arrays, func(a array) bool { return a.count == shard.Count }); {
	case err == nil && (!shard.whole() || exists(filepath.Join(v.dir, reportFile))):
		s.State = Done
	case held || task.State == "RUNNING":
		s.State = Running
	case queued && !task.Ending():
		s.State = Queued
	case err != nil && !errors.Is(err, errUnfinished):
		s.State, s.Damage = Failed, err
	case log != "" || submitted:
		s.State, s.Log = Failed, log
	case err == nil || exists(filepath.Join(work, journalFile)):
		s.State = Stopped
	}
	s.State = cmp.Or(s.State, Waiting)
	return s
}

// check opens the shard's tables, and verifies them while the budget lasts.
func (v *statusReader) check(ctx context.Context, shard Shard) error {
	tables, err := shard.open(v.dir, v.manifest)
	if err != nil {
		return err
	}
	for _, table := range tables.Tables {
		v.budget -= table.Bytes
	}
	if v.budget < 0 {
		return nil
	}
	return tables.Verify(ctx)
}
