package tidy

import "github.com/parlab/parlab/env"

var method *env.Method
