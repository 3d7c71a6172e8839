package testenv

import (
	"flag"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Property checks a property on the same cases every time, unless -rapid.seed gives others.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == seed.DefValue {
		_ = seed.Value.Set("1") // it is a number
	}
	rapid.Check(t, property)
}

// AwkwardText draws text from pieces that mean something to a spreadsheet or to our readers.
func AwkwardText() *rapid.Generator[string] {
	pieces := rapid.SampledFrom([]string{
		"#", "# ", "//", "```", "=", "+", "-", "@", "'", `"`, ",", ";", "|", ":", "/", "\\", "[", "]", "{", "}",
		" ", "  ", "\t", "\n", "\u00a0", "\u200b", "\u2028", "\x1b[0m", "a", "intro", "puzzle", "id", "NA", "null", "007", "1.0", "é", "杯",
	})
	return rapid.Map(rapid.SliceOfN(pieces, 0, 5), func(pieces []string) string { return strings.Join(pieces, "") })
}
