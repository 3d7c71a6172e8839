package usererr

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestErrorfKeepsBothIdentities(t *testing.T) {
	err := fmt.Errorf("spec: %w", Errorf("no file: %w", fs.ErrNotExist))
	if !errors.Is(err, ErrInput) || !errors.Is(err, fs.ErrNotExist) || errors.Is(errors.New("bad input"), ErrInput) {
		t.Errorf("%v must match ErrInput and its cause", err)
	}
}

func TestQuote(t *testing.T) {
	if got := Quote("杯\x1b[2J"); got != `"杯\x1b[2J"` {
		t.Errorf("Quote = %s; want letters kept and controls escaped", got)
	}
	for _, unit := range []string{"a", "杯", "\n", "\xff", "\u202e"} {
		if got := Quote(strings.Repeat(unit, 500)); utf8.RuneCountInString(got) > quoteLimit || !strings.HasSuffix(got, `"...`) {
			t.Errorf("Quote of many %q = %s", unit, got)
		}
	}
}

func TestUnknown(t *testing.T) {
	known := []string{"count", "repeats", "preset"}
	for name, want := range map[string]string{
		"repeat": `did you mean "repeats"?`,
		"COUNT":  `did you mean "count"?`,
		"perset": `did you mean "preset"?`,
		"banana": "use one of: count, repeats, preset",
	} {
		if got := Unknown("key", name, known).Error(); !strings.HasSuffix(got, want) {
			t.Errorf("Unknown(%q) = %s; want it to end in %s", name, got, want)
		}
	}
}
