package search

import (
	"slices"
	"strings"
	"testing"

	"github.com/parlab/parlab/env"
)

// The cases here are the rooms that the comments draw.

const kindA, kindB, kindD = 1, 2, 4

// routeOf reads moves such as "1>3 2>1".
func routeOf(text string) (route []env.Action) {
	for move := range strings.FieldsSeq(text) {
		route = append(route, env.Action(move[0]-'1')*Width+env.Action(move[2]-'1'))
	}
	return route
}

func TestDrawnBounds(t *testing.T) {
	for _, tc := range []struct {
		name, room        string
		joins, opens, par int
		deadlocked        bool
	}{
		{"five groups of two kinds take three joins", "ABB/BAAA/B", 3, 0, 3, false},
		{"a kind at no bottom needs an open", "ABAB/AABB/-", 4, 1, 5, false},
		{"two kinds wait for each other", "ACCB/BCCA/BABA/-/-", 7, 1, 9, true},
		{"more empty shelves do not end the wait", "ACCB/BCCA/BABA/-/-/-/-", 7, 1, 9, true},
	} {
		t.Run(tc.name, func(t *testing.T) {
			s, p := new(searcher), parse(tc.room)
			n, par := s.start(p), explore(p).find(p).par
			if s.joins != tc.joins || s.opensNeeded(n) != tc.opens || par != tc.par || s.deadlocked(n) != tc.deadlocked {
				t.Errorf("got %d joins, %d opens, par %d, deadlocked %t; want %+v", s.joins, s.opensNeeded(n), par, s.deadlocked(n), tc)
			}
		})
	}
}

func TestDrawnMoves(t *testing.T) {
	for _, tc := range []struct {
		name, room, moves, want string
		solvable                bool
	}{
		{"three joins solve the room", "ABB/BAAA/B", "1>3 2>1 2>3", "AAAA/-/BBBB", true},
		{"a kind with no slack to spare leaves", "BA/BBBA/AA", "3>1", "BAAA/BBBA/-", true},
		{"a join spends the slack", "BA/BBBA/AA", "2>3", "BA/BBB/AAA", true},
		{"keeping a kind holds the shelf that another needs", "BA/BBC/ACC/A", "1>4", "B/BBC/ACC/AA", false},
		{"leaving frees that shelf", "BA/BBC/ACC/A", "4>1 3>4", "BAA/BBC/A/CC", true},
		{"a split moves a pair that fits nowhere whole", "BBD/CCCC/BBD/ADD/AAA", "4>1 4>3", "BBDD/CCCC/BBDD/A/AAA", true},
		{"the first group opens a dead end", "AAAB/BCCB/ACBC/-", "1>4", "AAA/BCCB/ACBC/B", false},
		{"the second group opens the same one if its kind is kept", "AAAB/BCCB/ACBC/-", "2>4 1>4", "AAA/BCC/ACBC/BB", false},
		{"the second group can leave again", "AAAB/BCCB/ACBC/-", "2>4 3>2 4>3", "AAAB/BCCC/ACBB/-", true},
	} {
		t.Run(tc.name, func(t *testing.T) {
			got := play(t, parse(tc.room), routeOf(tc.moves))
			if solvable := explore(got).find(got).par < noRoute; got.String() != tc.want || solvable != tc.solvable {
				t.Errorf("got %s, solvable %t; want %s, %t", got, solvable, tc.want, tc.solvable)
			}
		})
	}
}

func TestDrawnSlack(t *testing.T) {
	for _, tc := range []struct {
		name, room string
		slack      int32
	}{
		{"the home fits on the other tops", "BA/BBBA/AA", 0},
		{"the home has outgrown them", "BA/BBB/AAA", -1},
	} {
		t.Run(tc.name, func(t *testing.T) {
			p := parse(tc.room)
			slack, leaves := new(searcher).start(p).row(kindA).slack, explore(p).find(p).parLeaving[kindA] < noRoute
			if slack != tc.slack || leaves != (tc.slack >= 0) {
				t.Errorf("A has the slack %d, and can leave: %t; want the slack %d", slack, leaves, tc.slack)
			}
		})
	}
}

func TestDrawnChoices(t *testing.T) {
	for _, tc := range []struct {
		name, room string
		kind       uint
		want       []choice // those that are no dead end
	}{
		{"only the splits go on", "BBD/CCCC/BBD/ADD/AAA", kindD, []choice{{moveType: splitting, from: 3, to: 0}, {moveType: splitting, from: 3, to: 2}}},
		{"only the open that promises to leave goes on", "AAAB/BCCB/ACBC/-", kindB, []choice{{moveType: openingToLeave, from: 1}}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			s, p := new(searcher), parse(tc.room)
			n, v := s.start(p), explore(p).find(p)
			s.choose(n, only(tc.kind), 1)
			got := slices.DeleteFunc(n.choices, func(c choice) bool { return shortestBy(t, v, []choice{c}) == noRoute })
			if !slices.Equal(got, tc.want) {
				t.Errorf("got %+v; want %+v", got, tc.want)
			}
		})
	}
}

func TestDrawnBorders(t *testing.T) {
	key := func(room string) uint64 { return new(searcher).start(parse(room)).bordersKey() }
	for _, tc := range []struct {
		name, room string
		same       bool
	}{
		{"pouring a home out keeps the borders", "BAAA/BBBA/-", true},
		{"lifting a group off another kind does not", "BA/BBB/AAA", false},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if same := key(tc.room) == key("BA/BBBA/AA"); same != tc.same {
				t.Errorf("the keys are the same: %t; want %t", same, tc.same)
			}
		})
	}
}
