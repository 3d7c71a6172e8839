package agents_test

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parlab/parlab/agents"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/testenv"
)

func TestBadOptionsAreNamed(t *testing.T) {
	for _, tc := range []struct {
		kind, option string
		value        any
		want         string
	}{
		{"mcts", "simulation", 10, `did you mean "simulations"`},
		{"mcts", "simulations", "many", "give a whole number"},
		{"mcts", "simulations", 2.5, "give a whole number"},
		{"mcts", "simulations", nil, "give a whole number"},
		{"mcts", "simulations", int64(0), "from 1 to 1000000"},
		{"mcts", "exploration", math.NaN(), "from 0 to 1000"},
		{"mcts", "rollout", "heuristics", `did you mean "heuristic"`},
		{"heuristic", "without", "join, finnish", `did you mean "finish"`},
		{"player", "skill", "godlike", "novice, casual, expert"},
		{"player", "slip", 1.5, "from 0 to 1"},
		{"player", "hints", 1, "give true or false"},
		{"player", "hint_source", "oracle", "route, search"},
		{"random", "max_steps", -1, "from 0 to"},
		{"recorded", "file", "", "needs its recording"},
		{"recorded", "file", "absent.jsonl", "absent.jsonl"},
	} {
		_, err := must(agents.FindKind(tc.kind)).Configure(settings{tc.option: tc.value}, "")
		fault, ok := errors.AsType[*agents.OptionError](err)
		if !ok || fault.Option != tc.option || !errors.Is(err, env.ErrBadInput) || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%s with %s = %v: %v; want a fault in that option that says %q", tc.kind, tc.option, tc.value, err, tc.want)
		}
	}
}

func TestAnOptionOverridesOneTraitOfASkill(t *testing.T) {
	expert := planOf("player", settings{"skill": "expert"}).Values
	for name, value := range planOf("player", settings{"skill": "expert", "patience": int64(2)}).Values {
		want := expert[name]
		if name == "patience" {
			want = 2.0
		}
		if value != want {
			t.Errorf("%s is %v; want %v", name, value, want)
		}
	}
	if casual := planOf("player", nil).Values; casual["slip"] == expert["slip"] {
		t.Errorf("casual and expert both slip at %v", casual["slip"])
	}
}

func TestTheManualNamesEveryOptionAndTip(t *testing.T) {
	var manual string
	for _, page := range must(filepath.Glob(filepath.Join(testenv.Root(t), "docs", "*.md"))) {
		manual += string(must(os.ReadFile(page)))
	}
	check := func(name, about string) {
		if about == "" || !strings.Contains(manual, "`"+name+"`") {
			t.Errorf("%s lacks its line of help, or its place in the manual", name)
		}
	}
	for _, kind := range agents.Kinds() {
		for _, option := range kind.Options() {
			check(option.Name, option.Help)
		}
	}
	for _, g := range env.Games() {
		for _, tip := range g.Method.Tips {
			check(tip.Name, tip.About)
		}
	}
}
