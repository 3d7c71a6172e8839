// Package usererr words the errors that a user can mend, so that every package
// phrases them alike: bad input, for which the command line exits with 2, files
// that are damaged or too new, and folders that cannot be written.
package usererr

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// ErrInput matches, under errors.Is, every error that the input caused.
var ErrInput = errors.New("bad input")

type inputError struct{ error }

func (e inputError) Unwrap() error      { return e.error }
func (inputError) Is(target error) bool { return target == ErrInput }

// Errorf is fmt.Errorf for a fault in the input. The message names the cause
// and then, after a semicolon, the remedy.
func Errorf(format string, args ...any) error {
	return inputError{fmt.Errorf(format, args...)}
}

const quoteLimit = 80

// Quote returns the user's text in quotes, with control characters escaped and
// at most 80 characters shown.
func Quote(text string) string {
	shown := 0
	for i, r := range text {
		width := len([]rune(strconv.Quote(string(r)))) - len(`""`)
		if r == '\uFFFD' {
			width = len(`\xff`)
		}
		shown += width
		if shown > quoteLimit-len(`""...`) {
			return strconv.Quote(text[:i]) + "..."
		}
	}
	return strconv.Quote(text)
}

// Unknown reports that name is no known what (a "preset", a "key"), and offers
// the nearest known name, or all of them if none is near.
func Unknown(what, name string, known []string) error {
	if near, ok := nearest(name, known); ok {
		return Errorf("unknown %s %s; did you mean %q?", what, Quote(name), near)
	}
	return Errorf("unknown %s %s; use one of: %s", what, Quote(name), strings.Join(known, ", "))
}

func nearest(name string, known []string) (near string, ok bool) {
	if len(name) > quoteLimit {
		return "", false
	}
	best := max(2, len(name)/3) + 1
	for _, k := range known {
		if d := editDistance(strings.ToLower(name), strings.ToLower(k)); d < best {
			near, best, ok = k, d, true
		}
	}
	return near, ok
}

// editDistance is Levenshtein's, over bytes, keeping one row of its table.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
