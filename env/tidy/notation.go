package tidy

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/usererr"
)

// vacant stands for an empty shelf, or for a free place above a shelf's items.
const vacant = "-"

// letters names the kinds of generated rooms.
const letters = "A/B/C/D/E/F/G/H/I/J/K/L/M/N/O/P/Q/R/S/T/U/V/W/X/Y/Z"

// maxText is more than the largest room takes, with the longest names.
const maxText = 1 << 15

// Parse reads a room in shelves split by "/", each from the bottom up, with "-"
// for an empty one. Each character is an item, unless some shelf has a space
// inside it: then each word is. A "-" may follow a shelf's items, so "jar -/jar"
// is in words. The capacity is the number of items of a kind. Marks such as
// "@lift=one" may follow. The room need not be solvable.
func Parse(text string) (*Room, error) {
	if r := parseLetters(text); r != nil {
		return r, nil
	}
	r, err := parseVaried(text, nil)
	if bare, written := env.CutMarks(text); err != nil && written != "" {
		marks, err := env.ParseMarks(written, variants)
		if err != nil {
			return nil, err
		}
		return parseVaried(bare, marks)
	}
	return r, err
}

func parseVaried(text string, marks env.Marks) (*Room, error) {
	v, err := variationOf(marks)
	if err != nil {
		return nil, err
	}
	shelves, err := splitShelves(text)
	if err != nil {
		return nil, err
	}
	for i := 0; v.hidden && i < len(shelves); i++ {
		shelves[i] = joinSigns(shelves[i])
	}
	return newRoom(shelves, 0, v)
}

// parseLetters is the fast path of Parse, for sound rooms whose kinds are the
// first capital letters. For any other text it returns nil.
func parseLetters(text string) *Room {
	r := &Room{}
	var items [maxShelves]uint8
	var present uint32
	tallest := 0
	for i := 0; i <= len(text); i++ { // one shelf a turn, and i++ passes its "/"
		var s shelf
		height := 0
		for ; i < len(text) && text[i]-'A' < 26 && height < maxCapacity; i, height = i+1, height+1 {
			kind := text[i] % 32
			s |= shelf(kind) << (8 * uint(height))
			items[kind]++
			present |= 1 << kind
		}
		if height == 0 {
			if !strings.HasPrefix(text[i:], vacant) {
				return nil
			}
			i++
		}
		if i < len(text) && text[i] != '/' || r.count == maxShelves {
			return nil
		}
		r.shelves[r.count] = s
		r.count++
		tallest = max(tallest, height)
	}
	r.capacity, r.kinds = items[1], uint8(bits.Len32(present>>1))
	if r.count < 2 || r.Capacity() < max(tallest, minCapacity) || r.capacity > maxCapacity ||
		slices.ContainsFunc(items[1:r.kinds+1], func(n uint8) bool { return n != r.capacity }) {
		return nil
	}
	r.names = letters[:2*r.kinds-1]
	for i, s := range r.shelves[:r.count] {
		r.put(i, s)
	}
	return r
}

// splitShelves returns the names of the items on each shelf, bottom first.
func splitShelves(text string) ([][]string, error) {
	if n := strings.Count(text, "/") + 1; n < 2 || n > maxShelves {
		return nil, shelvesError(n)
	}
	if len(text) > maxText {
		return nil, usererr.Errorf("the room is %d bytes long; the limit is %d", len(text), maxText)
	}
	fields, split := strings.Split(text, "/"), characters
	for i := range fields {
		fields[i] = strings.TrimSpace(fields[i])
		if strings.ContainsFunc(fields[i], unicode.IsSpace) {
			split = strings.Fields
		}
	}
	shelves := make([][]string, len(fields))
	for i, field := range fields {
		if field == "" {
			return nil, usererr.Errorf("nothing is written for shelf %d; write - for an empty shelf", i+1)
		}
		items := split(field)
		for len(items) > 0 && items[len(items)-1] == vacant {
			items = items[:len(items)-1]
		}
		if slices.Contains(items, vacant) {
			return nil, usererr.Errorf("shelf %d, %s, has an item above a free place; write it from the bottom up", i+1, usererr.Quote(field))
		}
		shelves[i] = items
	}
	return shelves, nil
}

// characters splits text as a reader would, so that an emoji of many code points is one.
func characters(text string) (list []string) {
	for state := -1; text != ""; {
		var character string
		character, text, _, state = uniseg.FirstGraphemeClusterInString(text, state)
		list = append(list, character)
	}
	return list
}

// String returns the room in the notation that Parse reads.
func (r *Room) String() string {
	if r.varied() || r.spaced || len(r.names) >= 2*r.Kinds() {
		return r.text(false)
	}
	return r.plainText()
}

// plainText is text for a room without variants, whose names are one byte each. Runs store it for
// every step, so it does not branch on a shelf's height: it writes every place, and then steps back.
func (r *Room) plainText() string {
	letters := [maxShelves]byte{vacant[0]}
	for kind := range r.Kinds() {
		letters[kind+1] = r.names[2*kind]
	}
	var text [maxShelves * (maxCapacity + 1)]byte
	n := 0
	for _, s := range r.shelves[:r.count] {
		places := text[n:][:r.capacity]
		n += max(s.height(), 1) + 1
		for i := range places {
			places[i], s = letters[s%maxShelves], s>>8
		}
		text[n-1] = '/'
	}
	return string(text[:n-1])
}

// text leaves out the names of face-down items if it is veiled.
func (r *Room) text(veiled bool) string {
	var names []string // stays nil if each name is one byte
	if len(r.names) >= 2*r.Kinds() {
		names = strings.Split(r.names, "/")
	}
	text := make([]byte, 0, 128)
	for i, s := range r.shelves[:r.count] {
		if i > 0 {
			text = append(text, '/')
		}
		if s == 0 {
			text = append(text, vacant...)
		}
		for down := r.down[i]; s != 0; s, down = s>>8, down>>1 {
			if down&1 != 0 {
				text = append(text, faceDown...)
			}
			switch kind := uint8(s) - 1; {
			case down&1 != 0 && veiled:
			case names == nil:
				text = append(text, r.names[2*kind])
			default:
				text = append(text, names[kind]...)
			}
			if r.spaced && s>>8 != 0 {
				text = append(text, ' ')
			}
		}
	}
	if r.spaced && !slices.Contains(text, ' ') { // one item a shelf would be read letter by letter
		text = append(text, " "+vacant...)
	}
	if r.varied() {
		text = r.appendMarks(text)
	}
	return string(text)
}

func appendMove(text []byte, move env.Action) []byte {
	from, to := SplitMove(move)
	if from < 9 && to < 9 {
		return append(text, '1'+byte(from), '>', '1'+byte(to))
	}
	text = strconv.AppendInt(text, int64(from+1), 10)
	return strconv.AppendInt(append(text, '>'), int64(to+1), 10)
}

func formatMove(_ env.State, move env.Action) string { return string(appendMove(nil, move)) }

// parseMove gives NoMove for a shelf that no room has.
func parseMove(_ env.State, text string) (env.Action, error) {
	left, right, _ := strings.Cut(text, ">")
	from, errFrom := strconv.ParseUint(strings.TrimSpace(left), 10, 31)
	to, errTo := strconv.ParseUint(strings.TrimSpace(right), 10, 31)
	if errFrom != nil || errTo != nil || from == 0 || to == 0 {
		return env.NoMove, usererr.Errorf("%s is no move; write two shelves, counted from 1, as in 1>3", usererr.Quote(text))
	}
	return Move(int(from)-1, int(to)-1), nil
}

func formatRoute(route []env.Action) string {
	text := make([]byte, 0, 256)
	for i, move := range route {
		if i > 0 {
			text = append(text, ' ')
		}
		text = appendMove(text, move)
	}
	return string(text)
}

func parseRoute(text string) ([]env.Action, error) {
	route := make([]env.Action, 0, len(text)/4+1)
	for field := range strings.FieldsSeq(text) {
		move, err := parseMove(nil, field)
		if err != nil {
			return nil, usererr.Errorf("move %d of the route: %w", len(route)+1, err)
		}
		if move == env.NoMove {
			return nil, usererr.Errorf("move %d of the route is %s; no room has over %d shelves", len(route)+1, usererr.Quote(field), maxShelves)
		}
		route = append(route, move)
	}
	return route, nil
}
