package version

import (
	"runtime/debug"
	"testing"
)

func TestOnlyAnUnchangedParlabIsNamedByItsCommit(t *testing.T) {
	for name, tc := range map[string]struct {
		change func(*debug.BuildInfo)
		want   bool
	}{
		"as released":           {func(*debug.BuildInfo) {}, true},
		"edited":                {func(i *debug.BuildInfo) { i.Main.Version += "+dirty" }, false},
		"not stamped":           {func(i *debug.BuildInfo) { i.Main.Version = "(devel)" }, false},
		"another program":       {func(i *debug.BuildInfo) { i.Path = module + "/docs/example" }, false},
		"inside another module": {func(i *debug.BuildInfo) { i.Main.Path = "example.com/lab" }, false},
		"a replaced library":    {func(i *debug.BuildInfo) { i.Deps[0].Replace = &debug.Module{Path: "../gonum"} }, false},
		"a workspace's library": {func(i *debug.BuildInfo) { i.Deps[0].Sum = "" }, false},
	} {
		info := &debug.BuildInfo{
			Path: module + "/cmd/parlab", Main: debug.Module{Path: module, Version: "v0.1.0"},
			Deps: []*debug.Module{{Path: "gonum.org/v1/gonum", Version: "v0.17.0", Sum: "h1:sum"}},
		}
		tc.change(info)
		if got := isUnchanged(info); got != tc.want {
			t.Errorf("%s: isUnchanged = %t", name, got)
		}
	}
}
