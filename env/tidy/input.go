package tidy

import "github.com/parlab/parlab/env"

var input *env.Input
