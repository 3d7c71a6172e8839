// Package version tells which parlab this is.
package version

import (
	"cmp"
	"runtime/debug"
	"slices"
	"strings"
	"time"
)

// Number is the program's version. Stored files record it.
const Number = "0.2.0"

const module = "github.com/parlab/parlab"

// commit is set by the Makefile, for builds that Go does not stamp itself.
var commit string

// Commit returns the revision of parlab that the program was built from, or "unknown".
func Commit() string {
	info, ok := debug.ReadBuildInfo()
	if commit != "" || !ok {
		return cmp.Or(commit, "unknown")
	}
	for _, m := range append(slices.Clone(info.Deps), &info.Main) {
		// Go stamps a tag, or a pseudo-version that ends in the commit.
		if m.Path == module && m.Replace == nil && strings.HasPrefix(m.Version, "v") {
			return m.Version[strings.LastIndexByte(m.Version, '-')+1:]
		}
	}
	return "unknown"
}

// Now returns the date as stored files record it.
func Now() time.Time { return time.Now().UTC().Truncate(time.Second) }
