package narrate

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/parlab/parlab/analysis/internal/summary"
	"github.com/parlab/parlab/internal/humanize"
)

// fewestForClaim is the fewest puzzles on which a resampled interval is trusted
// to tell a difference from chance.
const fewestForClaim = 10

func evident(r summary.Result) bool { return r.Puzzles >= fewestForClaim && r.Excludes(0) }

// A voice words the findings about one cohort. A brief one leaves out intervals and asides.
type voice struct {
	*summary.Cohort
	run   *summary.Summary
	brief bool
}

// say writes a result as "4.2 hints (3.9 to 4.6)". A unit that begins with % marks a share.
func (v voice) say(r summary.Result, unit string) string {
	unit, percent := strings.CutPrefix(unit, "%")
	value, interval := r.Words(percent)
	if interval == "" || v.brief {
		return value + unit
	}
	return value + unit + " (" + interval + ")"
}

// sayChange is say for a difference, with "more" or "fewer" put into the unit in place of its sign.
func (v voice) sayChange(r summary.Result, unit string) string {
	if r.Value >= 0 {
		return v.say(r, fmt.Sprintf(unit, "more"))
	}
	r.Value, r.Low, r.High = -r.Value, -r.High, -r.Low
	return v.say(r, fmt.Sprintf(unit, "fewer"))
}

// who names a group in a sentence.
func (v voice) who(g *summary.Group) string {
	if a := g.Members[0]; len(g.Members) == 1 && a.Simulated && a.Name == a.Skill && !a.SeesSolver {
		return "the simulated " + a.Skill + " player"
	}
	return v.LabelOf(g)
}

// opened begins a sentence with a capital, unless it begins with a user's name for something.
func opened(sentence string, s *summary.Summary) string {
	for _, g := range s.Groups {
		if strings.HasPrefix(sentence, humanize.Shown(g.Name)+" ") {
			return sentence
		}
	}
	return string(unicode.ToUpper(rune(sentence[0]))) + sentence[1:]
}

// listed joins words as "a, b and c".
func listed(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " and " + words[last]
}
