package learn

import (
	"context"
	"slices"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/keytable"
)

// A Beam plays by a guesser. At each depth it keeps the positions with the
// lowest guesses, and it never keeps one twice. With a width of one, that is
// greedy play which does not go in circles. It belongs to one goroutine.
type Beam struct {
	Guesser env.Guesser
	Width   int

	watch       func(layer []place) // if set, it sees each layer after the first
	layer, next []place
	states      [2][]env.State // the memory of the two layers
	options     []env.Option
	steps       []step // to every position that was kept
	children    []child
	ranked      []int64 // each child's guess and index, in order
	seen        keytable.Table
}

// A place is a position in the beam, and the index of the step that led there.
type place struct {
	state env.State
	guess int32
	step  int32
}

type step struct {
	before int32
	move   env.Action
}

type child struct {
	env.Option
	parent int32
}

// MaxWidth and maxKept bound a search's memory. It ends once it has kept that many positions.
const (
	MaxWidth = 50_000
	maxKept  = 1 << 23
)

// Route returns moves from start, at most limit, and how many positions it rated.
// If the moves do not solve the puzzle, they lead to the best of the last layer.
func (b *Beam) Route(ctx context.Context, start env.State, limit int) (route []env.Action, nodes int64) {
	b.seen.Clear()
	b.seen.Add(start.Key())
	b.steps = append(b.steps[:0], step{move: env.NoMove})
	b.layer = append(b.layer[:0], place{state: start, guess: b.Guesser.Guess(start)})
	for depth := 0; depth < limit && !b.layer[0].state.Solved() && len(b.steps) < maxKept && ctx.Err() == nil; depth++ {
		b.expand(ctx)
		nodes += int64(len(b.children))
		b.keep(&b.states[depth%2])
		if len(b.next) == 0 {
			break
		}
		b.layer, b.next = b.next, b.layer
		if b.watch != nil {
			b.watch(b.layer)
		}
	}
	for at := b.layer[0].step; at > 0; at = b.steps[at].before {
		route = append(route, b.steps[at].move)
	}
	slices.Reverse(route)
	return route, nodes
}

// expand lists the layer's children, best first.
func (b *Beam) expand(ctx context.Context) {
	b.children = b.children[:0]
	for i, p := range b.layer {
		if i%1024 == 1023 && ctx.Err() != nil {
			break
		}
		b.options = b.Guesser.Options(p.state, p.guess, b.steps[p.step].move, b.options[:0])
		for _, option := range b.options {
			b.children = append(b.children, child{option, int32(i)})
		}
	}
	b.ranked = b.ranked[:0]
	for i, c := range b.children {
		b.ranked = append(b.ranked, int64(c.Guess)<<32|int64(i))
	}
	slices.Sort(b.ranked)
}

// keep makes the next layer of the best new children, in the given memory, or
// else of a solved one alone.
func (b *Beam) keep(states *[]env.State) {
	b.next = b.next[:0]
	for _, rank := range b.ranked {
		c := b.children[uint32(rank)]
		if len(b.next) == b.Width {
			return
		}
		parent := b.layer[c.parent]
		if len(b.next) == len(*states) {
			*states = append(*states, parent.state.Clone())
		}
		s := (*states)[len(b.next)]
		s.Set(parent.state)
		s.Apply(c.Move)
		known := b.seen.Len()
		b.seen.Add(s.Key())
		if b.seen.Len() > known {
			b.next = append(b.next, place{s, c.Guess, int32(len(b.steps))})
			b.steps = append(b.steps, step{parent.step, c.Move})
		}
		if c.Guess == 0 && s.Solved() {
			b.next = b.next[len(b.next)-1:]
			return
		}
	}
}
