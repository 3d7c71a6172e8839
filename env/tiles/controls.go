package tiles

import "github.com/parlab/parlab/env"

var controls *env.Controls
