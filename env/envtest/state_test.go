package envtest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/parlab/parlab/env"
	_ "github.com/parlab/parlab/env/tiles"
)

type complaints struct {
	testing.TB
	text string
}

func (c *complaints) Errorf(format string, args ...any) { c.text += fmt.Sprintf(format, args...) }

func TestAScoreThatIsTooHighFails(t *testing.T) {
	preset, err := env.FindPreset("tiles-3x3")
	if err != nil {
		t.Fatal(err)
	}
	p, doubled := deal(t, preset, 0), *preset.Game()
	doubled.Score = func(s env.State) int { return 2 * p.Game.Score(s) }
	c := &complaints{TB: t}
	checkScore(c, &doubled, p.Start, p.Solution)
	if !strings.Contains(c.text, "must be a lower bound") {
		t.Errorf("the suite said %q", c.text)
	}
}
