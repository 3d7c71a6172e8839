package cli_test

import (
	"slices"
	"testing"

	"github.com/parlab/parlab/agents"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/env/puzzlefile"
	"github.com/parlab/parlab/env/tiles"
)

// These are faults that users report against other tools, followed from a
// pasted puzzle to the gym and the agents.

func pasted(t *testing.T, text string) env.Puzzle {
	t.Helper()
	e, err := puzzlefile.Options{}.Parse(t.Context(), text)
	if err != nil {
		t.Fatal(err)
	}
	p, err := e.Prove(t.Context(), env.Search{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// gymAt returns an environment of another puzzle, reset to this one.
func gymAt(t *testing.T, text string, rules env.Rules) *env.Env {
	t.Helper()
	gym, err := env.New(env.Config{Preset: "tiles-3x3", Rules: rules})
	if err != nil {
		t.Fatal(err)
	}
	if err := gym.ResetTo(pasted(t, text)); err != nil || gym.Episode().State().String() != text {
		t.Fatalf("reset to %s gave %v, %v", text, gym.Episode().State(), err)
	}
	return gym
}

func TestADeadEndIsNotStuckAndEveryAgentLeavesIt(t *testing.T) {
	stuck, dead := pasted(t, "AAAB/BBBA"), pasted(t, "BAA/CAA/BCCB/BC")
	if !stuck.Start.Stuck() || dead.Start.Stuck() || stuck.Status != env.Unsolvable || dead.Status != env.Unsolvable {
		t.Fatalf("got %+v and %+v", stuck, dead)
	}
	for _, name := range []string{"random", "heuristic", "mcts", "exact", "player"} {
		kind, err := agents.FindKind(name)
		if err != nil {
			t.Fatal(err)
		}
		plan, err := kind.Configure(nil, ".")
		if err != nil {
			t.Fatal(err)
		}
		result, err := plan.NewDriver().Play(t.Context(), dead, 1, 0)
		if err != nil || result.Outcome == "" || result.Outcome == agents.Solved && !result.Assisted {
			t.Errorf("%s: got %+v, %v", name, result, err)
		}
	}
}

func TestTheMaskFollowsTheStep(t *testing.T) {
	const board = "1 2 3/4 5 6/7 0 8"
	gym := gymAt(t, board, env.Rules{})
	if step := gym.Step(int(tiles.Up)); step.Legal || gym.Episode().State().String() != board {
		t.Errorf("U gave %+v and %v", step, gym.Episode().State())
	}
	gym.Step(int(tiles.Right))
	mask := make([]bool, 4)
	gym.Mask(mask)
	if !slices.Equal(mask, []bool{tiles.Down: true, tiles.Left: true, tiles.Right: false}) {
		t.Errorf("after R the mask is %v, want D and L", mask)
	}
}

func TestTerminatedIsNotTruncated(t *testing.T) {
	const board, left = "1 2 3/4 5 6/0 7 8", int(tiles.Left)
	gym := gymAt(t, board, env.Rules{})
	if first, last := gym.Step(left), gym.Step(left); first.Done() || !last.Terminated || last.Truncated {
		t.Errorf("L L gave %+v, then %+v", first, last)
	}
	if step := gymAt(t, board, env.Rules{MaxSteps: 1}).Step(left); step.Terminated || !step.Truncated {
		t.Errorf("L under a cap of one gave %+v", step)
	}
}
