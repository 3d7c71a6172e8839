package envtest_test

import (
	"testing"

	"github.com/parlab/parlab/env/envtest"
	_ "github.com/parlab/parlab/env/tidy"
)

// A game's own tests call Run once, by the name that the game registered.
func ExampleRun() {
	_ = func(t *testing.T) { envtest.Run(t, "tidy") } // as TestConformance
}
