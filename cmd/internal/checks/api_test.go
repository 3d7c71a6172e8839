package checks

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/parlab/parlab/internal/testenv"
)

// publicPackages returns the importable packages, as the compiler sees them.
func publicPackages(t *testing.T) (public []*types.Package) {
	compiled := map[string]string{}
	listing := run(t, testenv.Root(t), "go", "list", "-export", "-f", `{{if ne .Name "main"}}{{.ImportPath}} {{.Export}}{{end}}`, "./...")
	for line := range strings.Lines(listing) {
		if path, file, _ := strings.Cut(strings.TrimSpace(line), " "); file != "" && !strings.Contains(path, "/internal/") {
			compiled[path] = file
		}
	}
	loader := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
	for path := range compiled {
		pkg, err := loader.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		public = append(public, pkg)
	}
	return public
}

func TestPromisedGoAPI(t *testing.T) {
	var have []string
	for _, pkg := range publicPackages(t) {
		for _, name := range pkg.Scope().Names() {
			for _, feature := range features(pkg.Scope().Lookup(name)) {
				have = append(have, strings.ReplaceAll(pkg.Path()+": "+feature, module+"/", ""))
				if strings.Contains(feature, "apache/arrow") || strings.Contains(feature, "/internal/") {
					t.Errorf("%s exports a type that users cannot rely on: %s", pkg.Path(), feature)
				}
			}
		}
	}
	testenv.Promised(t, "go-api", have)
}

// features returns a line for each thing that a program could rely on. An
// interface is one line, since a new method would break its implementations.
func features(object types.Object) (lines []string) {
	if !object.Exported() {
		return nil
	}
	name, qualifier := object.Name(), types.RelativeTo(object.Pkg())
	spell := func(t types.Type) string { return types.TypeString(unnamed(t), qualifier) }
	if constant, ok := object.(*types.Const); ok {
		return []string{fmt.Sprint("const ", name, " ", spell(object.Type()), " = ", constant.Val())}
	}
	if _, ok := object.(*types.TypeName); !ok {
		return []string{name + " " + spell(object.Type())}
	}
	if fields, ok := object.Type().Underlying().(*types.Struct); ok {
		lines = append(lines, "type "+name+" struct")
		if types.Comparable(object.Type()) { // even an unexported field can end that
			lines = append(lines, "type "+name+" is comparable")
		}
		for field := range fields.Fields() {
			if field.Exported() {
				lines = append(lines, name+"."+field.Name()+" "+spell(field.Type()))
			}
		}
	} else {
		lines = append(lines, "type "+name+" "+spell(object.Type().Underlying()))
	}
	for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
		if method.Obj().Exported() {
			lines = append(lines, name+"."+method.Obj().Name()+" method "+spell(method.Type()))
		}
	}
	return lines
}

// unnamed drops the names of a function's parameters, on which nothing can rely.
func unnamed(t types.Type) types.Type {
	signature, ok := t.(*types.Signature)
	if !ok || signature.TypeParams() != nil {
		return t
	}
	strip := func(tuple *types.Tuple) *types.Tuple {
		var vars []*types.Var
		for v := range tuple.Variables() {
			vars = append(vars, types.NewParam(token.NoPos, nil, "", unnamed(v.Type())))
		}
		return types.NewTuple(vars...)
	}
	return types.NewSignatureType(nil, nil, nil, strip(signature.Params()), strip(signature.Results()), signature.Variadic())
}
