package experiments

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/internal/job"
	"github.com/parlab/parlab/internal/progress"
	"github.com/parlab/parlab/internal/usererr"
)

// openFileLimit is a variable so that tests can lower it.
var openFileLimit = systemOpenFileLimit

// mostSources returns how many folders of tables a merge reads at once.
func mostSources() int {
	const (
		tables = 3
		spare  = 24   // for the output, the locks and the runtime
		most   = 1024 // which bounds the memory
	)
	limit := int(min(openFileLimit(), 1<<20))
	// A quarter is left to a program that calls this package.
	return min(max((limit-limit/4-spare)/tables, 2), most)
}

// A stretch holds the rows of the shards from, up to but not including to,
// counted from 0, in the order of the run.
type stretch struct {
	tables   *store.Run
	from, to int
	// scratch is its folder within the run's, unless it is a shard's own.
	scratch string
}

// A joiner merges any number of shards while it reads only a few. Each pass joins
// neighbours into longer stretches, until one last join can take them all. The
// order of rows, and so every byte, is the same however many passes there are.
type joiner struct {
	dir    string
	folder *job.Folder
	run    *store.Manifest
	shards int
	most   int // stretches in one join, at least 2
	made   int // scratch folders so far
}

// joinAll writes the run's tables, and notes them in its manifest.
func (j *joiner) joinAll(ctx context.Context, shards []*store.Run) (err error) {
	if err := j.folder.Remove(passFiles...); err != nil { // of a merge that was killed
		return err
	}
	defer func() { err = cmp.Or(err, j.folder.Remove(passFiles...)) }()
	stretches := make([]stretch, len(shards))
	for i, shard := range shards {
		stretches[i] = stretch{tables: shard, from: i, to: i + 1}
	}
	for len(stretches) > j.most {
		if stretches, err = j.pass(ctx, stretches); err != nil {
			return err
		}
	}
	bar := progress.Start(ctx, "merging", layOut(j.run).Units(1)[0])
	defer bar.Done()
	return writeTables(j.run, j.dir, 0, func(tables *blockWriter) error {
		return interleave(ctx, j.run, j.shards, stretches, tables, bar)
	})
}

// pass copies no row twice, and stops as soon as few enough stretches are left.
func (j *joiner) pass(ctx context.Context, left []stretch) (joined []stretch, err error) {
	bar := progress.Start(ctx, fmt.Sprintf("merging %d parts into fewer", len(left)), int64(len(left)))
	defer bar.Done()
	for {
		excess := len(joined) + len(left) - j.most
		n := min(j.most, len(left), excess+1)
		if n < 2 {
			return slices.Concat(joined, left), nil
		}
		longer, err := j.join(ctx, left[:n])
		if err != nil {
			return nil, err
		}
		joined, left = append(joined, longer), left[n:]
		bar.Add(int64(n))
	}
}

// join makes one stretch of several, and removes those that were scratch.
func (j *joiner) join(ctx context.Context, parts []stretch) (stretch, error) {
	j.made++
	scratch := passFolder + strconv.Itoa(j.made)
	out := &store.Run{Dir: filepath.Join(j.dir, scratch), Manifest: *j.run}
	if err := os.MkdirAll(out.Dir, 0o777); err != nil {
		return stretch{}, usererr.Unwritable(out.Dir, err)
	}
	err := writeTables(&out.Manifest, out.Dir, j.most, func(tables *blockWriter) error {
		return interleave(ctx, j.run, j.shards, parts, tables, progress.Bar{})
	})
	for _, part := range parts {
		if err == nil && part.scratch != "" {
			err = j.folder.Remove(within(part.scratch, resultFiles)...)
		}
	}
	return stretch{out, parts[0].from, parts[len(parts)-1].to, scratch}, err
}
