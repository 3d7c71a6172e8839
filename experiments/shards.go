package experiments

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/parlab/parlab/analysis/store"
)

// readRun returns the manifest of the run in dir. Where shards were gathered
// from several machines without it, the first shard's stands in.
func readRun(dir string) (*store.Manifest, error) {
	m, err := store.ReadManifest(dir)
	if !errors.Is(err, fs.ErrNotExist) {
		return m, err
	}
	for _, shard := range shardFolders(dir) {
		if m, err := store.ReadManifest(filepath.Join(dir, shard.results())); err == nil {
			m.Shard, m.Shards, m.Blocks, m.Tables, m.Timings = 0, 0, nil, nil, nil
			return m, nil
		}
	}
	return nil, err
}

// shardFolders lists the shards that have begun, in order.
func shardFolders(dir string) []Shard {
	entries, _ := os.ReadDir(filepath.Join(dir, partsFolder)) // without the folder there are none
	var shards []Shard
	for _, entry := range entries {
		var s Shard
		if _, err := fmt.Sscanf(entry.Name(), shardName, &s.Index, &s.Count); err == nil && s.check() == nil && s.name() == entry.Name() {
			shards = append(shards, s)
		}
	}
	slices.SortFunc(shards, func(a, b Shard) int { return cmp.Or(a.Count-b.Count, a.Index-b.Index) })
	return shards
}

// shardCount returns the N of the shards in dir, or zero. If several were tried,
// it is that of the largest share finished, and then the largest begun.
func shardCount(dir string, m *store.Manifest) int {
	type tally struct{ finished, begun int }
	tallies := map[int]tally{}
	for _, shard := range shardFolders(dir) {
		t := tallies[shard.Count]
		if _, err := shard.open(dir, m); err == nil {
			t.finished++
		}
		t.begun++
		tallies[shard.Count] = t
	}
	if len(tallies) == 0 {
		return 0
	}
	return slices.MaxFunc(slices.Sorted(maps.Keys(tallies)), func(a, b int) int {
		return cmp.Or(tallies[a].finished*b-tallies[b].finished*a, tallies[a].begun*b-tallies[b].begun*a)
	})
}
