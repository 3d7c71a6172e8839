package tune

import (
	"math"
	"slices"

	"github.com/parlab/parlab/env"
)

// givesStars reports whether any of the game's presets has star times.
func givesStars(g *env.Game) bool {
	return slices.ContainsFunc(g.Presets, func(p *env.Preset) bool { return p.Stars != env.StarTimes{} })
}

// starTimes returns the times within which those shares of all the tally's
// episodes were solved, multiplied by pace and rounded up to a tenth of a second.
// Where too few were solved, every solver gets the star.
func starTimes(t *tally, twoShare, threeShare, pace float64) env.StarTimes {
	sorted := slices.Sorted(slices.Values(t.solveTimes))
	if len(sorted) == 0 {
		return env.StarTimes{}
	}
	within := func(share float64) float64 {
		earners := min(max(int(math.Round(share*float64(t.episodes))), 1), len(sorted))
		return max(math.Ceil(10*pace*sorted[earners-1]), 1) / 10
	}
	return env.StarTimes{Two: within(twoShare), Three: within(threeShare)}
}

// starAdvice names the levels that too few solve for the stars to go round.
func (t *tuner) starAdvice(tallies []tally) []string {
	var short []int
	for row, tally := range tallies {
		if tally.keepTimes && float64(tally.solved) < t.spec.keys.TwoStarShare*float64(tally.episodes) {
			short = append(short, row/t.spec.keys.Pool+1)
		}
	}
	if len(short) == 0 {
		return nil
	}
	return []string{spans(short) + ": fewer solve it than two_star_share asks for, so all who do earn two stars. To mend that, lower two_star_share."}
}
