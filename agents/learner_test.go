package agents_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/parlab/parlab/agents"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/env/tiles"
	"github.com/parlab/parlab/internal/usererr"
)

func configureLearner(options map[string]any) (*agents.Plan, error) {
	kind, err := agents.FindKind("learner")
	if err != nil {
		return nil, err
	}
	return kind.Configure(options, "../internal/learn/testdata")
}

func TestLearnerPlaysByItsModelAlone(t *testing.T) {
	plan, err := configureLearner(map[string]any{"model": "3x3-v1.model", "beam": 10, "max_steps": 60})
	if err != nil || plan.SeesSolution || len(plan.Files) != 1 {
		t.Fatalf("the plan is %+v, %v", plan, err)
	}
	game, _ := env.FindGame("tiles")
	driver := plan.NewDriver()
	for _, tc := range []struct {
		board   string
		outcome agents.Outcome
		moves   int
	}{
		{"8 6 7/2 5 4/3 0 1", agents.Solved, 31},
		{"2 1 3/4 5 6/7 8 0", agents.Truncated, 60},
		{"1 2 3/4 5 6/7 0 8", agents.Solved, 1},
		{"1 2 3 4/5 6 7 8/9 10 11 12/13 14 0 15", "", 0}, // refused
	} {
		start, err := tiles.Parse(tc.board)
		if err != nil {
			t.Fatal(err)
		}
		result, err := driver.Play(t.Context(), env.Puzzle{Game: game, Start: start}, 1, 0)
		if result.Outcome != tc.outcome || result.Moves != tc.moves || errors.Is(err, usererr.ErrInput) != (tc.outcome == "") {
			t.Errorf("%s: %q in %d moves, %v; want %q in %d", tc.board, result.Outcome, result.Moves, err, tc.outcome, tc.moves)
		}
	}
}

func TestLearnerNamesTheOptionAtFault(t *testing.T) {
	for _, tc := range []struct {
		options      map[string]any
		option, want string
	}{
		{nil, "model", "parlab train"},
		{map[string]any{"model": "absent.model"}, "model", "absent.model"},
		{map[string]any{"model": "../model.go"}, "model", "no model"},
		{map[string]any{"model": "3x3-v1.model", "beam": 0}, "beam", "from 1 to"},
	} {
		_, err := configureLearner(tc.options)
		if fault, ok := errors.AsType[*agents.OptionError](err); !ok || fault.Option != tc.option || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%v: %v, want a fault in %s with %q", tc.options, err, tc.option, tc.want)
		}
	}
}
