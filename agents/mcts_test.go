package agents

import (
	"math"
	"testing"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/seed"
)

// verify walks the tree from a node, and checks its invariant.
func (t *tree) verify(tt *testing.T, id nodeID) {
	n := &t.nodes[id]
	if at, _ := t.index.get(n.state.Key()); at != id {
		tt.Fatalf("node %d is indexed as %d", id, at)
	}
	if !n.expanded || n.value == closed {
		return
	}
	want := float32(closed)
	for _, child := range t.edges[n.from:n.to] {
		if t.nodes[child].parent == id {
			t.verify(tt, child)
			want = min(want, t.nodes[child].value+1)
		}
	}
	if n.value != want {
		tt.Fatalf("node %d has value %v, and its children give %v", id, n.value, want)
	}
}

// A search that runs out of nodes to try claims a proof, which the solver checks.
func TestMCTSKeepsItsInvariantAndItsProofsHold(t *testing.T) {
	proofs := 0
	for _, name := range []string{"tiles-3x3", "tidy-9"} {
		preset, err := env.FindPreset(name)
		if err != nil {
			t.Fatal(err)
		}
		options := mctsOptions{Simulations: 15, Rollout: byScore, Exploration: 20, ScoreWeight: 4}
		agent, _ := options.newAgent(preset.Game())
		m := agent.(*mcts)
		for i := range 30 {
			p, _ := preset.Generate(t.Context(), 1, i, env.Order{})
			episode, _ := env.NewEpisode(p, env.Rules{})
			m.Begin(Seat{Screen: episode.Screen(), Rand: seed.Seed(i).Rand()})
			for !episode.Done() {
				choice := m.Act(t.Context())
				m.tree.verify(t, m.tree.root)
				if choice.Quit {
					proofs++
					if found, _ := p.Game.Solve(t.Context(), episode.State(), env.Search{}); found.Status != env.Unsolvable {
						t.Errorf("it quits %s, which is %s", episode.State(), found.Status)
					}
					break
				}
				episode.Do(choice.Action)
			}
		}
	}
	if proofs == 0 {
		t.Error("no dead end was met, so no proof was checked")
	}
}

func TestRootOfLog(t *testing.T) {
	for n := int32(2); n < 1<<24; n += 1 + n/100 {
		if got, want := float64(rootOfLog(n)), math.Sqrt(math.Log(float64(n))); math.Abs(got/want-1) > 0.03 {
			t.Fatalf("rootOfLog(%d) = %v; want %v to within 3%%", n, got, want)
		}
	}
}
