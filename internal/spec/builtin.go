package spec

import (
	"io/fs"
	"strings"

	"github.com/parlab/parlab/internal/usererr"
)

// A Builtin is a spec that comes with the program. The functions that find one take
// the folder of package specs.
type Builtin struct {
	Name, About, Text string
	Kind              Kind
}

// Builtins returns the built-in specs of all kinds, in order of name.
func Builtins(folder fs.FS) []Builtin {
	files, _ := fs.Glob(folder, "*.toml") // the pattern is sound
	var list []Builtin
	for _, file := range files {
		text, _ := fs.ReadFile(folder, file) // it is embedded
		spec, err := Parse(file, ".", string(text))
		if err != nil {
			panic(err)
		}
		about, _, _ := strings.Cut(spec.Text, "\n")
		list = append(list, Builtin{
			Name:  strings.TrimSuffix(file, ".toml"),
			About: strings.TrimPrefix(about, "# "),
			Text:  spec.Text,
			Kind:  spec.Kind(),
		})
	}
	return list
}

// FindBuiltin returns the built-in spec of that name.
func FindBuiltin(folder fs.FS, name string) (Builtin, error) {
	var known []string
	for _, b := range Builtins(folder) {
		if b.Name == name {
			return b, nil
		}
		known = append(known, b.Name)
	}
	return Builtin{}, usererr.Unknown("built-in spec", name, known)
}

// Names returns the names of the built-in specs of one kind.
func Names(folder fs.FS, kind Kind) []string {
	var names []string
	for _, b := range Builtins(folder) {
		if b.Kind == kind {
			names = append(names, b.Name)
		}
	}
	return names
}
