package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/parlab/parlab/env"
)

// A stack holds pancakes from the top down, by size from 0. Move m flips the top m+2.
type stack [size]uint8

const size = 7

var sorted = stack{0, 1, 2, 3, 4, 5, 6}
var flips = []env.Action{0, 1, 2, 3, 4, 5}

func (s *stack) Moves(buf []env.Action) []env.Action { return append(buf, flips...) }
func (s *stack) Solved() bool                        { return *s == sorted }
func (s *stack) Stuck() bool                         { return false }
func (s *stack) Equal(other env.State) bool          { return *s == *other.(*stack) }
func (s *stack) Set(other env.State)                 { *s = *other.(*stack) }
func (s *stack) Clone() env.State                    { return new(*s) }
func (s *stack) String() string                      { return fmt.Sprintf("p%07o", s.Key()) }

func (s *stack) Apply(move env.Action) int {
	if !slices.Contains(flips, move) {
		return 0
	}
	slices.Reverse(s[:move+2])
	return 1
}

func (s *stack) Key() (key uint64) {
	for _, pancake := range s {
		key = key<<3 | uint64(pancake)
	}
	return key
}

func parse(text string) (env.State, error) {
	var s stack
	digits, ok := strings.CutPrefix(text, "p")
	if !ok || string(slices.Sorted(slices.Values([]byte(digits)))) != "0123456" {
		return nil, fmt.Errorf("%.80q is no stack; write p and the digits 0 to 6, such as p1023456", text)
	}
	for i := range s {
		s[i] = digits[i] - '0'
	}
	return &s, nil
}

func parseMove(_ env.State, text string) (env.Action, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 2 || n > size {
		return env.NoMove, fmt.Errorf("%.80q is no flip; give a number from 2 to %d", text, size)
	}
	return env.Action(n - 2), nil
}

// gaps counts neighbours that differ by more than one size, the plate included.
// A flip closes one at most, so par is at least this.
func gaps(state env.State) (n int) {
	below := uint8(size)
	for _, pancake := range slices.Backward(state.(*stack)[:]) {
		if pancake+1 != below && below+1 != pancake {
			n++
		}
		below = pancake
	}
	return n
}

// solve is IDA*. Seven pancakes are too few to need a budget.
func solve(_ context.Context, state env.State, _ env.Search) (env.Solution, error) {
	found := env.Solution{Status: env.Optimal}
	var within func(s stack, left int) bool
	within = func(s stack, left int) bool {
		found.Effort++
		return s.Solved() || gaps(&s) <= left && slices.ContainsFunc(flips, func(move env.Action) bool {
			next := s
			next.Apply(move)
			if !within(next, left-1) {
				return false
			}
			found.Route = slices.Insert(found.Route, 0, move)
			return true
		})
	}
	for !within(*state.(*stack), found.LowerBound) {
		found.LowerBound++
	}
	return found, nil
}

func deal(ctx context.Context, rng *rand.Rand, _ env.Order) (env.State, env.Solution, error) {
	s := sorted
	rng.Shuffle(size, func(i, j int) { s[i], s[j] = s[j], s[i] })
	found, err := solve(ctx, &s, env.Search{})
	return &s, found, err
}

type space struct{}

func (space) Moves() []env.Action              { return flips }
func (space) Shape() []int                     { return []int{size} }
func (space) High() uint8                      { return size - 1 }
func (space) Fits(env.State) error             { return nil }
func (space) Observe(s env.State, obs []uint8) { copy(obs, s.(*stack)[:]) }
func (space) Mask(_ env.State, mask []bool)    { copy(mask, []bool{true, true, true, true, true, true}) }

func init() {
	env.Register(&env.Game{
		Name:       "pancakes",
		Presets:    []*env.Preset{{Name: "pancakes-7", About: "seven pancakes, shuffled", Goal: &sorted, Deal: deal}},
		Parse:      parse,
		FormatMove: func(_ env.State, move env.Action) string { return strconv.Itoa(int(move) + 2) },
		ParseMove:  parseMove,
		NewSpace:   func([]env.State, bool) (env.Space, error) { return space{}, nil },
		MaxSteps:   func(env.State) int { return 50 },
		Solve:      solve,
		Score:      gaps,
	})
}
