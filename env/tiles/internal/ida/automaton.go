package ida

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/parlab/parlab/internal/seed"
	"github.com/parlab/parlab/internal/solvercache"
)

// An automaton refuses sequences of slides that a better one can replace
// (Taylor and Korf 1993). The gap going half way round a block of four cells
// three times, for one, ends the same in either direction:
//
//	URDLUR = RULDRU
//
// Better means shorter, or as long and earlier in lexical order, with the same
// effect, and with the gap inside the same box, so that it is legal wherever
// the other is. The first of all shortest routes can hold no refused sequence,
// so a search that obeys the automaton still finds par.
//
// Its states are those of an Aho-Corasick matcher, and it starts in state 0.
type automaton []state

type state struct {
	next [4]uint16
	// allowed has a bit for each slide that completes no refused sequence.
	allowed uint16
}

// longestRefused is the length of the longest sequences that are compared.
const longestRefused = 12

func openAutomaton(ctx context.Context) (automaton, error) {
	const stateSize = 10
	data, err := solvercache.Load(ctx, fmt.Sprintf("tiles-automaton-v1-%d", longestRefused), func() ([]byte, error) {
		var data []byte
		for _, s := range newAutomaton(refusedSequences(longestRefused)) {
			for _, field := range append(s.next[:], s.allowed) {
				data = binary.LittleEndian.AppendUint16(data, field)
			}
		}
		return data, nil
	})
	a := make(automaton, 0, len(data)/stateSize)
	for record := range slices.Chunk(data, stateSize) {
		field := func(i int) uint16 { return binary.LittleEndian.Uint16(record[2*i:]) }
		a = append(a, state{[4]uint16{field(0), field(1), field(2), field(3)}, field(4)})
	}
	return a, err
}

// A sequence is up to 16 slides, two bits each, the last one lowest.
type sequence struct {
	slides uint32
	length uint8
}

func (s sequence) then(slide uint8) sequence {
	return sequence{s.slides<<2 | uint32(slide), s.length + 1}
}
func (s sequence) last(n uint8) sequence { return sequence{s.slides & (1<<(2*n) - 1), n} }
func (s sequence) at(i uint8) uint8      { return uint8(s.slides>>(2*(s.length-1-i))) & 3 }

// A box is how far the gap strays from its first cell, under each of the four slides.
type box [4]int8

func (b box) holds(c box) bool { return c[0] <= b[0] && c[1] <= b[1] && c[2] <= b[2] && c[3] <= b[3] }

// compareSide bounds the box of the sequences that are compared. Larger ones
// fit only boards that are too large to search deeply.
const compareSide = 5

// A plane is a board without edges: each cell holds how far its tile has come.
type plane [planeSide * planeSide]int8

const planeSide = 2*compareSide + 1

// play makes the slides from the centre of p, and returns a hash of their effect.
func (s sequence) play(p *plane) (effect uint64, b box) {
	*p = plane{}
	gap, rows, columns := len(p)/2, int8(0), int8(0)
	for i := range s.length {
		slide := s.at(i)
		rows, columns = rows+[4]int8{1, -1, 0, 0}[slide], columns+[4]int8{0, 0, 1, -1}[slide]
		b = box{max(b[0], rows), max(b[1], -rows), max(b[2], columns), max(b[3], -columns)}
		from := gap + stride(planeSide, slide)
		tile := from + int(p[from])
		p[gap], p[from] = int8(tile-gap), int8(len(p)/2-from)
		effect += seed.Mix(uint64(tile<<8|gap)) - seed.Mix(uint64(tile<<8|from))
		gap = from
	}
	return effect, b
}

// refusedSequences lists, best first, the replaceable sequences that hold no shorter one.
func refusedSequences(longest uint8) (list []sequence) {
	type kept struct {
		sequence
		box
	}
	refused, byEffect := map[sequence]bool{}, map[uint64][]kept{0: {{}}}
	endsRefused := func(s sequence) bool {
		for n := uint8(2); n < s.length; n++ {
			if refused[s.last(n)] {
				return true
			}
		}
		return false
	}
	var p, q plane
	for queue := []sequence{{}}; len(queue) > 0 && queue[0].length < longest; queue = queue[1:] {
		for slide := range uint8(4) {
			s := queue[0].then(slide)
			effect, b := s.play(&p)
			if b[0]+b[1] >= compareSide || b[2]+b[3] >= compareSide || endsRefused(s) {
				continue
			}
			if slices.ContainsFunc(byEffect[effect], func(k kept) bool {
				k.play(&q) // a proof may not rest on a hash
				return b.holds(k.box) && p == q
			}) {
				refused[s], list = true, append(list, s)
			} else {
				byEffect[effect], queue = append(byEffect[effect], kept{s, b}), append(queue, s)
			}
		}
	}
	return list
}

func newAutomaton(refused []sequence) automaton {
	const dead = -1
	prefixes, number := []sequence{{}}, map[sequence]int{{}: 0}
	for _, s := range refused {
		prefix := sequence{}
		for i := range s.length - 1 {
			prefix = prefix.then(s.at(i))
			if _, known := number[prefix]; !known {
				number[prefix], prefixes = len(prefixes), append(prefixes, prefix)
			}
		}
		number[s] = dead
	}
	a := make(automaton, len(prefixes))
	for i, prefix := range prefixes {
		for slide := range uint8(4) {
			// No prefix holds a refused sequence, so the longest known ending decides.
			s := prefix.then(slide)
			next, known := number[s]
			for ; !known; next, known = number[s] {
				s = s.last(s.length - 1)
			}
			if next != dead {
				a[i].next[slide] = uint16(next)
				a[i].allowed |= 1 << slide
			}
		}
	}
	return a
}
