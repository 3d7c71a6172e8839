package tiles

import (
	"fmt"

	"github.com/parlab/parlab/env"
)

func presets() []*env.Preset {
	easy, medium := env.Band{Low: 20, High: 26}, env.Band{Low: 38, High: 48}
	list := []*env.Preset{{
		Name: "tiles-easy", About: "4×4, par 20 to 26, with a shortest route",
		Goal: &goals[4], Advertised: easy, Stars: env.StarTimes{Two: 60, Three: 30},
		Deal: dealByWalk(4, easy),
	}, {
		Name: "tiles-medium", About: "5×5, par 38 to 48, with a shortest route",
		Goal: &goals[5], Advertised: medium, Stars: env.StarTimes{Two: 130, Three: 65},
		Deal: dealByWalk(5, medium),
	}, {
		Name: "tiles-hard", About: "5×5, uniform shuffle, par 72 or more, with a route of at most twice par",
		Goal: &goals[5], Advertised: env.Band{Low: hardPar, High: mostPar[5]}, Stars: uniformStars(5),
		Deal: dealHard,
	}}
	for side := minSide; side <= maxSide; side++ {
		proof := "par proved"
		if side > largestProved {
			proof = "par bounded"
		}
		list = append(list, &env.Preset{
			Name:  fmt.Sprintf("tiles-%dx%d", side, side),
			About: fmt.Sprintf("%d×%d, uniform shuffle, %s", side, side, proof),
			Goal:  &goals[side], Stars: uniformStars(side),
			Deal: dealUniform(side),
		})
	}
	return list
}

// uniformStars grows with the cube of the side, as the slides of a solve do.
func uniformStars(side int) env.StarTimes {
	cube := float64(side * side * side)
	return env.StarTimes{Two: 2 * cube, Three: cube}
}
