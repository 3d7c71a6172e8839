package tidy

import "github.com/parlab/parlab/env"

var measures *env.Measures
