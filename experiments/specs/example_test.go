package specs_test

import (
	"fmt"
	"io/fs"

	"github.com/parlab/parlab/experiments/specs"
)

func Example() {
	fmt.Println(fs.Glob(specs.Files(), "*-curve.toml"))
	// Output: [tidy-curve.toml tiles-curve.toml] <nil>
}
