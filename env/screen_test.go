package env_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/parlab/parlab/env"
)

func TestNothingThatAScreenGivesCanChangeTheEpisode(t *testing.T) {
	e := must(env.NewEpisode(puzzle(t, room), env.Rules{Undo: true}))
	screen := e.Screen()
	play(e, "1>3, 2>1")
	want := e.State().String()
	screen.State().Apply(screen.State().Moves(nil)[0])
	screen.Kept()[0] = env.NoMove
	if e.State().String() != want || screen.State().String() != want {
		t.Errorf("the episode is at %s and its screen at %s, want %s", e.State(), screen.State(), want)
	}
	play(e, "undo")
	if got := e.State().String(); got != "A/BAAA/BBB/-" {
		t.Errorf("undo gave %s", got)
	}
}

func TestWhatAScreenGaveFollowsTheEpisode(t *testing.T) {
	rules := env.Rules{Taps: true, Undo: true, Restart: true, Hints: true, Assist: true}
	for _, preset := range []string{"tidy-5", "tiles-3x3"} {
		for _, rules := range []env.Rules{rules, {}} { // a vector has a shortcut for plain moves
			v := must(env.NewVector(env.Config{Preset: preset, Rules: rules}, 1, env.SameStep))
			reset(t, v)
			e, rng := v.Envs()[0], rand.New(rand.NewPCG(1, 2))
			screen := e.Episode().Screen()
			held := screen.State()
			for i := range 600 {
				if err := v.Step([]int32{rng.Int32N(int32(len(e.Actions())))}); err != nil {
					t.Fatal(err)
				}
				if i%100 == 0 {
					if err := e.UnmarshalBinary(must(e.MarshalBinary())); err != nil {
						t.Fatal(err)
					}
				}
				if !held.Equal(e.Episode().State()) || !slices.Equal(screen.Kept(), e.Episode().Kept()) {
					t.Fatalf("the screen shows %s after %v, and the episode is at %s after %v", held, screen.Kept(), e.Episode().State(), e.Episode().Kept())
				}
			}
		}
	}
}
