package analysis_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parlab/parlab/analysis"
	"github.com/parlab/parlab/analysis/internal/testrun"
	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/env"
	_ "github.com/parlab/parlab/env/tidy"
	_ "github.com/parlab/parlab/env/tiles"
)

// lonely is a run of one agent, which solves three puzzles in four, two moves over par.
func lonely(t *testing.T) *store.Run {
	m := store.Manifest{Sets: []store.Set{{Name: "rooms", Count: 40}}, Agents: []store.Agent{{Name: "solo"}}}
	return testrun.Write(t, m, func(p *store.Puzzle) { testrun.Prove(p, 20) }, func(e *store.Episode, p *store.Puzzle) {
		if p.Index%4 > 0 {
			testrun.Solve(e, p, 2)
		}
	})
}

// reportFiles draws the report, and returns the terminal's table and every file of the folder.
func reportFiles(t *testing.T, dir string) (table string, files map[string][]byte) {
	t.Helper()
	table, err := analysis.Report(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	files = map[string][]byte{}
	err = fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path], err = os.ReadFile(filepath.Join(dir, path))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return table, files
}

func TestReportOfOneAgent(t *testing.T) {
	dir := lonely(t).Dir
	table, files := reportFiles(t, dir)
	if got, want := strings.Join(strings.Fields(table), " "), "rooms puzzles 40 mean par 20.0 solved, and moves over par solo 75% 2.0 "+
		"In rooms, only 1 of the 40 puzzles is distinct; unique = true in its table avoids repeats."; got != want {
		t.Errorf("the table reads %q, want %q", got, want)
	}
	if !bytes.Contains(files["plots/hint-usage.svg"], []byte("Nobody took a hint")) {
		t.Error("the plot of hints does not say why it is empty")
	}
	_, again := reportFiles(t, dir)
	for name, first := range files {
		if !bytes.Equal(first, again[name]) {
			t.Errorf("%s differs when drawn again", name)
		}
	}
}

func TestReportOfACrowd(t *testing.T) {
	table, files := reportFiles(t, testrun.Crowded(t, 12).Dir)
	for _, name := range strings.Fields("overview par-distribution difficulty hint-usage levels agents differences effort sweep measures") {
		if _, err := png.DecodeConfig(bytes.NewReader(files["plots/"+name+".png"])); err != nil {
			t.Errorf("%s.png: %v", name, err)
		}
		if svg := files["plots/"+name+".svg"]; !bytes.Contains(svg, []byte("</svg>")) || bytes.Contains(svg, []byte("NaN")) || bytes.Contains(svg, []byte("<img")) {
			t.Errorf("%s.svg is missing, holds a NaN or took a name for markup", name)
		}
	}
	html := string(files["report.html"])
	if strings.Contains(html, "<img src=x") || strings.Contains(html, "ZgotmplZ") || strings.Count(html, "</script>") != 1 {
		t.Error("the page took a name for markup, or lost a value to escaping")
	}
	for line := range strings.Lines(table) {
		if strings.Contains(line, "skill=") != strings.Contains(line, "(simulated)") {
			t.Errorf("players, and they alone, must be called simulated: %q", line)
		}
	}
	rows, err := csv.NewReader(bytes.NewReader(files["summary.csv"])).ReadAll()
	if cells := slices.Concat(rows...); err != nil || slices.Contains(cells, testrun.Markup) || !slices.Contains(cells, "'"+testrun.Markup) {
		t.Errorf("summary.csv must guard a name that starts with =; reading it gave %v", err)
	}
}

func TestReportOfNextToNothing(t *testing.T) {
	for name, tc := range map[string]struct {
		agents []store.Agent
		status env.Status
	}{
		"no agents":           {nil, env.Unknown},
		"nothing is solvable": {[]store.Agent{{Name: "a", Simulated: true}, {Name: "b"}}, env.Unsolvable},
	} {
		t.Run(name, func(t *testing.T) {
			m := store.Manifest{Sets: []store.Set{{Name: "rooms", Count: 1}}, Agents: tc.agents}
			run := testrun.Write(t, m, func(p *store.Puzzle) { p.Status = tc.status }, func(*store.Episode, *store.Puzzle) {})
			table, files := reportFiles(t, run.Dir)
			if text := table + string(files["summary.csv"]) + string(files["plots/difficulty.svg"]); strings.Contains(text, "NaN") || len(files["report.html"]) == 0 {
				t.Errorf("a NaN shows, or the page is missing:\n%s", table)
			}
		})
	}
}

func TestReportStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	dir := lonely(t).Dir
	_, err := analysis.Report(ctx, dir)
	if _, missing := os.Stat(filepath.Join(dir, "report.html")); !errors.Is(err, context.Canceled) || missing == nil {
		t.Errorf("Report returned %v, and looking for the page %v", err, missing)
	}
}

// BenchmarkReportOfACrowd draws a million episodes of twelve groups.
func BenchmarkReportOfACrowd(b *testing.B) { benchmarkReport(b, testrun.Crowded(b, 13_334)) }

// benchmarkReport also tells the page's size.
func benchmarkReport(b *testing.B, run *store.Run) {
	dir := run.Dir
	for b.Loop() {
		if _, err := analysis.Report(b.Context(), dir); err != nil {
			b.Fatal(err)
		}
	}
	page, err := os.Stat(filepath.Join(dir, "report.html"))
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(float64(page.Size())/1e6, "page-MB")
}

// BenchmarkReportOfManyPuzzles draws one episode on each of a million puzzles.
func BenchmarkReportOfManyPuzzles(b *testing.B) {
	m := store.Manifest{Sets: []store.Set{{Name: "rooms", Count: 1_000_000}}, Agents: []store.Agent{{Name: "solo"}}}
	benchmarkReport(b, testrun.Write(b, m,
		func(p *store.Puzzle) { testrun.Prove(p, 15+p.Index%13) },
		func(e *store.Episode, p *store.Puzzle) { testrun.Solve(e, p, p.Index%7) }))
}
