// Package specs holds the built-in specs of run, tune and train. Each is a file
// NAME.toml whose first line is a comment that says what it is for. A name
// stays for good, and the Load functions take it in place of a path.
package specs

import (
	"embed"
	"io/fs"
)

//go:embed *.toml
var files embed.FS

// Files returns the specs, to read or to copy and edit.
func Files() fs.FS { return files }
