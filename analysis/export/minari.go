package export

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/parlab/parlab/internal/atomicfile"
	"github.com/parlab/parlab/internal/usererr"
)

const (
	minariVersion = "0.5.3"
	namespace     = "parlab"
	namespaceFile = namespace + "/namespace_metadata.json"
	episodeFile   = "part-0.arrow"
	metadataFile  = "metadata.json"
)

// checkMinari makes sure that one pair of spaces serves all the chosen episodes.
func (e *exporter) checkMinari(ctx context.Context) error {
	if pairings := e.pairings(); len(pairings) > 1 {
		return usererr.Errorf("a Minari dataset holds one agent's play on one set, and %d such pairs are chosen; name one, as in %s and %s",
			len(pairings), usererr.Option(ctx, "agent", pairings[0].agent.Name), usererr.Option(ctx, "set", pairings[0].set.Name))
	}
	if n := len(e.gyms.all); n != 1 {
		return usererr.Errorf("a Minari dataset has one environment, and the chosen episodes need %d; give each game and board size a set of its own", n)
	}
	return nil
}

var notInID = regexp.MustCompile(`[^A-Za-z0-9_]+`)

// minariIDs returns the ids of the datasets: one, or one for each side.
func (e *exporter) minariIDs() (ids []string) {
	const longest = 100
	g := e.gyms.all[0]
	name := strings.Trim(notInID.ReplaceAllString(g.set.Name+"-"+g.agent.Name, "-"), "-")
	name = name[:min(len(name), longest)]
	if name == "" {
		name = g.game.Name
	}
	if e.Split == "" {
		return []string{namespace + "/" + name + "-v0"}
	}
	for _, side := range sides {
		ids = append(ids, namespace+"/"+name+"-"+side+"-v0")
	}
	return ids
}

func (e *exporter) minariFiles() []string {
	files := []string{namespaceFile}
	for _, id := range e.minariIDs() {
		files = append(files, path.Join(id, "data", metadataFile),
			path.Join(id, "data/[0-9]*", metadataFile), path.Join(id, "data/[0-9]*", episodeFile))
	}
	return files
}

// A dataset is one Minari dataset while it is written.
type dataset struct {
	id, dir                string
	episodes, steps, bytes int64
}

func (e *exporter) writeMinari(ctx context.Context) error {
	var datasets []dataset
	for _, id := range e.minariIDs() {
		datasets = append(datasets, dataset{id: id, dir: filepath.Join(e.out, id, "data")})
	}
	r, t := &replay{gyms: e.gyms}, newTrajectory(e.gyms.all[0])
	err := e.each(ctx, steps, "exporting episodes", func(w *walk) (err error) {
		if err := cmp.Or(ctx.Err(), r.take(w)); err != nil {
			return err
		}
		if err := t.add(w, r); err != nil || !r.last {
			return err
		}
		s := train
		if e.Split != "" {
			if s, err = w.side(); err != nil {
				return err
			}
		}
		return datasets[s].add(w, t)
	})
	if err != nil {
		return err
	}
	for _, d := range datasets {
		if err := e.describe(d); err != nil {
			return err
		}
		e.written = append(e.written, output{name: d.id, rows: d.episodes})
	}
	return atomicfile.WriteBytes(filepath.Join(e.out, namespaceFile), []byte("{}\n"))
}

// add writes the episode that ends at the walk's step. Its files are too many
// to wait for the disk on each, and nothing loads before describe has run.
func (d *dataset) add(w *walk, t *trajectory) error {
	steps := w.episode.get("actions").Whole
	table, err := t.take()
	if err != nil {
		return err
	}
	about := mustJSON(map[string]any{
		"id": d.episodes, "total_steps": steps, "options": map[string]string{"puzzle": w.puzzle.get("puzzle").Text},
		"episode_id": w.get("episode_id").Text, "puzzle_id": w.puzzle.get("puzzle_id").Text, "outcome": w.episode.get("outcome").Text,
	})
	dir := filepath.Join(d.dir, strconv.FormatInt(d.episodes, 10))
	d.episodes, d.steps, d.bytes = d.episodes+1, d.steps+steps, d.bytes+int64(len(table)+len(about))
	return cmp.Or(os.MkdirAll(dir, 0o777),
		os.WriteFile(filepath.Join(dir, episodeFile), table, 0o666),
		os.WriteFile(filepath.Join(dir, metadataFile), []byte(about), 0o666))
}

// describe writes the file that makes a folder a dataset. Minari wants the
// spaces and the spec as JSON inside JSON strings.
func (e *exporter) describe(d dataset) error {
	g := e.gyms.all[0]
	space := g.env.Space()
	about := mustJSON(map[string]any{
		"dataset_id": d.id, "data_format": "arrow", "minari_version": minariVersion,
		"total_episodes": d.episodes, "total_steps": d.steps, "dataset_size": math.Round(float64(d.bytes)/1e5) / 10,
		"algorithm_name": g.agent.Name,
		"description":    fmt.Sprintf("Play by the agent %s on the set %s. %s", g.agent.Name, g.set.Name, e.provenance()),
		"observation_space": mustJSON(map[string]any{
			"type": "Box", "dtype": "uint8", "shape": space.Shape(),
			"low": filled(space.Shape(), 0), "high": filled(space.Shape(), int(space.High())),
		}),
		"action_space": mustJSON(map[string]any{"type": "Discrete", "dtype": "int64", "start": 0, "n": len(g.env.Actions())}),
		"env_spec": mustJSON(map[string]any{
			"id": g.id(), "entry_point": "parlab:Env", "kwargs": g.keywords(), "additional_wrappers": []any{},
		}),
	})
	return cmp.Or(os.MkdirAll(d.dir, 0o777), atomicfile.WriteBytes(filepath.Join(d.dir, metadataFile), []byte(about+"\n")))
}

// id returns the name under which Python registers the game.
func (g *gym) id() string {
	return namespace + "/" + strings.ToUpper(g.game.Name[:1]) + g.game.Name[1:] + "-v0"
}

// filled returns nested lists of that shape.
func filled(shape []int, value int) any {
	if len(shape) == 0 {
		return value
	}
	return slices.Repeat([]any{filled(shape[1:], value)}, shape[0])
}

// mustJSON is for values made of maps, lists, text and finite numbers, which cannot fail.
func mustJSON(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}
