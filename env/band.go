package env

import (
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/parlab/parlab/internal/usererr"
)

// A Band is the whole numbers from Low to High, both included. The zero value
// stands for no band.
type Band struct {
	Low  int `json:"low"`
	High int `json:"high"`
}

// maxBand is the largest end of a band.
const maxBand = 100_000

// ParseBand reads "20-26", or "20" for one value.
func ParseBand(text string) (Band, error) {
	low, high, isRange := strings.Cut(text, "-")
	if !isRange {
		high = low
	}
	l, errLow := strconv.Atoi(strings.TrimSpace(low))
	h, errHigh := strconv.Atoi(strings.TrimSpace(high))
	if errLow != nil || errHigh != nil || h == 0 {
		return Band{}, usererr.Errorf("%s is no band; write it as LOW-HIGH, such as 20-26, with HIGH above 0", usererr.Quote(text))
	}
	return Band{l, h}, Band{l, h}.check()
}

func (b Band) check() error {
	if b.Low < 0 || b.Low > b.High || b.High > maxBand {
		return usererr.Errorf("the band %s is empty or out of range; give the low end first, from 0 to %d", b, maxBand)
	}
	return nil
}

// Has reports whether n lies in the band.
func (b Band) Has(n int) bool { return b.Low <= n && n <= b.High }

// Draw returns one of the band's numbers, each as likely as any other.
func (b Band) Draw(rng *rand.Rand) int { return b.Low + rng.IntN(b.High-b.Low+1) }

// String returns the form that ParseBand reads.
func (b Band) String() string { return strconv.Itoa(b.Low) + "-" + strconv.Itoa(b.High) }
