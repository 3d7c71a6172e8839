package tiles

import "github.com/parlab/parlab/env"

var input *env.Input
