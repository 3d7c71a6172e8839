package summary

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/parlab/parlab/env"
)

// Shown returns a name that a user chose, without control characters and with
// the middle of a very long one cut out.
func Shown(name string) string {
	return Shorten(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, name), 80)
}

// Shorten cuts the middle out of text that has more than that many characters.
func Shorten(text string, most int) string {
	runes := []rune(text)
	if len(runes) <= most {
		return text
	}
	return string(runes[:(most-1)/2]) + "…" + string(runes[len(runes)-most/2:])
}

// Label returns the entrant's name as people are to see it.
func (e *Entrant) Label() string {
	var notes []string
	if e.Simulated() {
		notes = append(notes, "simulated")
	}
	if len(e.Members) > 1 {
		notes = append(notes, fmt.Sprint("group of ", len(e.Members)))
	}
	if len(notes) == 0 {
		return Shown(e.Name)
	}
	return Shown(e.Name) + " (" + strings.Join(notes, ", ") + ")"
}

// Label returns the cohort's name as people are to see it.
func (c *Cohort) Label() string {
	if c.mixed && c.Game != "" {
		return Shown(c.Set.Name) + " (" + Shown(c.Game) + ")"
	}
	return Shown(c.Set.Name)
}

// Census words the cohort's size, and which of its puzzles have no proved par.
func (c *Cohort) Census() string {
	words := Count(c.Puzzles, "puzzle")
	var unproved []string
	for _, status := range []env.Status{env.Bounded, env.Unknown, env.Unsolvable, "invalid"} {
		switch n := c.Statuses[status]; {
		case n == c.Puzzles:
			unproved = append(unproved, "all "+string(status))
		case n > 0:
			unproved = append(unproved, Number(float64(n), 0)+" "+string(status))
		}
	}
	if len(unproved) > 0 {
		words += " (" + strings.Join(unproved, ", ") + ")"
	}
	return words
}

// Words returns the metric's name for use in a sentence.
func (m *Metric) Words() string {
	if m.Rate {
		return strings.NewReplacer("under_par", "under-par", "_", " ").Replace(m.Name)
	}
	return strings.ToLower(m.Label)
}

// Label returns the slice's range.
func (s Slice) Label() string {
	if s.From == s.To {
		return strconv.Itoa(s.From)
	}
	return fmt.Sprintf("%d–%d", s.From, s.To)
}

var english = message.NewPrinter(language.English)

// Count returns "1 puzzle" or "1,200 puzzles".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return english.Sprintf("%d %s", n, noun)
}

// Number writes v with that many decimals, or a dash for NaN.
func Number(v float64, decimals int) string {
	if math.IsNaN(v) {
		return "–"
	}
	text := english.Sprintf("%.*f", decimals, math.Abs(v))
	if v < 0 && strings.ContainsAny(text, "123456789") {
		return "−" + text
	}
	return text
}

// Decimals returns how many decimals are worth showing of a value of that size.
func Decimals(v float64) int {
	switch v = math.Abs(v); {
	case v == 0 || v >= 100:
		return 0
	case v >= 1:
		return 1
	}
	return 2
}

// Percent writes a share, and never rounds one to all or none.
func Percent(share float64) string {
	switch {
	case math.IsNaN(share):
		return "–"
	case share > 0 && share < 0.0005:
		return "<0.1%"
	case share < 1 && share >= 0.9995:
		return ">99.9%"
	case share > 0 && share < 0.02, share < 1 && share > 0.98:
		return Number(100*share, 1) + "%"
	}
	return Number(100*share, 0) + "%"
}

// Words returns the result's value and its interval, which is empty if there is
// none. A difference of shares is in percentage points.
func (r Result) Words(percent bool) (value, interval string) {
	scale := 1.0
	if percent {
		scale = 100
	}
	decimals := max(Decimals(scale*r.Value), min(Decimals(scale*r.High), 1))
	format := func(v float64) string { return Number(scale*v, decimals) }
	if percent && r.Statistic != Difference && r.Statistic != Rise {
		format = Percent
	}
	if r.Low < r.High {
		interval = format(r.Low) + " to " + format(r.High)
	}
	return format(r.Value), interval
}

// OpenEnded reports whether the band is a floor, with a ceiling that only fills the field.
func OpenEnded(b env.Band) bool { return b.High >= 2*b.Low+50 }

// BandWords returns "20 to 26", or "72 or more".
func BandWords(b env.Band) string {
	switch {
	case OpenEnded(b):
		return fmt.Sprint(b.Low, " or more")
	case b.Low == b.High:
		return strconv.Itoa(b.Low)
	}
	return fmt.Sprint(b.Low, " to ", b.High)
}
