package tidy

import "github.com/parlab/parlab/env"

var features *env.Features
