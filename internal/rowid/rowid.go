// Package rowid makes the keys of a run's rows, from the seed and names alone.
//
// An id is a letter, a 60-bit hash of the seed and the names, and then the
// numbers in full. So ids stay distinct however many rows there are, and no
// reader of CSV or JSON mistakes one for a number.
package rowid

import (
	"strconv"

	"github.com/parlab/parlab/internal/seed"
)

// Puzzle returns the id of the set's index-th puzzle, from 0.
func Puzzle(runSeed uint64, set string, index int) string {
	return format('p', seed.Seed(runSeed).Name(set), index)
}

// Episode returns the id of the agent's repeat-th episode, from 0, on that puzzle.
func Episode(runSeed uint64, set string, index int, agent string, repeat int) string {
	return format('e', seed.Seed(runSeed).Name(set).Name(agent), index, repeat)
}

func format(letter byte, hash seed.Seed, numbers ...int) string {
	const digits = "0123456789abcdefghjkmnpqrstvwxyz"
	id := append(make([]byte, 0, 64), letter)
	for range 12 {
		id = append(id, digits[hash%32])
		hash /= 32
	}
	for _, n := range numbers {
		id = strconv.AppendInt(append(id, '-'), int64(n), 10)
	}
	return string(id)
}
