// Package version tells which parlab this is.
package version

import "runtime/debug"

// Number is the program's version. Stored files record it.
const Number = "0.1.0"

// commit is set by the Makefile, for builds that Go does not stamp itself.
var commit string

// Commit returns the revision that the program was built from, or "unknown".
func Commit() string {
	if commit != "" {
		return commit
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, s := range info.Settings {
			if s.Key == "vcs.revision" {
				return s.Value[:min(12, len(s.Value))]
			}
		}
	}
	return "unknown"
}
