package page

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parlab/parlab/analysis/internal/chart"
	_ "github.com/parlab/parlab/env/tiles"
)

func TestReplayDegrades(t *testing.T) {
	const board = "1 2 3/4 0 5/7 8 6"
	for name, tc := range map[string]struct {
		game, puzzle, route string
		drawn               bool
		moves               int
	}{
		"a route":          {"tiles", board, "LU", true, 2},
		"an illegal route": {"tiles", board, "LLL", true, 0},
		"a bad puzzle":     {"tiles", "1 1", "L", false, 0},
		"an unknown game":  {"lamps", board, "LU", false, 0},
	} {
		film := NewReplay("", "", tc.game, tc.puzzle, tc.route).Film
		if (film != nil) != tc.drawn || tc.drawn && len(film.Moves) != tc.moves {
			t.Errorf("%s: got %+v", name, film)
		}
	}
}

func TestAnInterruptedPageIsNotWritten(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	path := filepath.Join(t.TempDir(), "report.html")
	err := (&Page{Sections: []Section{{Figures: []*chart.Figure{{}}}}}).Write(ctx, path)
	if _, absent := os.Stat(path); !errors.Is(err, context.Canceled) || absent == nil {
		t.Errorf("Write = %v, and Stat = %v", err, absent)
	}
}

func TestFiguresGiveWayBeforeFiveMegabytes(t *testing.T) {
	section := Section{Code: strings.Repeat("x", pageBytes-60_000)}
	for range 200 {
		section.Figures = append(section.Figures, &chart.Figure{Title: "A figure"})
	}
	path := filepath.Join(t.TempDir(), "report.html")
	if err := (&Page{Sections: []Section{section}}).Write(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	html, err := os.ReadFile(path)
	if text := string(html); err != nil || len(text) >= 5e6 || !strings.Contains(text, "<img") || !strings.Contains(text, "too large for this page") {
		t.Errorf("the page has %d bytes (%v), and must show some figures and name the rest", len(text), err)
	}
}
