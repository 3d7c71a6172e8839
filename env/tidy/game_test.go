package tidy_test

import (
	"testing"

	"github.com/parlab/parlab/env/envtest"
)

func TestConformance(t *testing.T) { envtest.Run(t, "tidy") }
