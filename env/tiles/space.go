package tiles

import (
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/bad"
)

// A space observes a board as its side×side tile numbers. An action's number
// is the action itself: the four slides, then the taps of two tiles, and so on.
type space struct {
	side  int
	moves []env.Action
}

func newSpace(samples []env.State, taps bool) (env.Space, error) {
	sp := &space{side: samples[0].(*Board).Side()}
	for _, s := range samples {
		if err := sp.Fits(s); err != nil {
			return nil, err
		}
	}
	last := Right
	if taps {
		last = tap(Right, sp.side-1)
	}
	for move := range last + 1 {
		sp.moves = append(sp.moves, move)
	}
	return sp, nil
}

func (sp *space) Moves() []env.Action { return sp.moves }
func (sp *space) Shape() []int        { return []int{sp.side, sp.side} }
func (sp *space) High() uint8         { return uint8(sp.side*sp.side - 1) }

func (sp *space) Fits(s env.State) error {
	if side := s.(*Board).Side(); side != sp.side {
		return bad.Errorf("a %d×%d board does not fit an environment of %d×%d boards; make one for each size",
			side, side, sp.side, sp.side)
	}
	return nil
}

func (sp *space) Observe(s env.State, obs []uint8) { copy(obs, s.(*Board).tiles()) }

func (sp *space) Mask(s env.State, mask []bool) {
	b := s.(*Board)
	most := &reach[b.side][b.gap]
	for n := uint8(0); len(mask) >= 4; n, mask = n+1, mask[4:] {
		mask[Up], mask[Down], mask[Left], mask[Right] = n < most[Up], n < most[Down], n < most[Left], n < most[Right]
	}
}
