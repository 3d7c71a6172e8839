package checks

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parlab/parlab/internal/testenv"
)

// The manual's example is built as a module of its own, which can reach the public API alone.
func TestAnotherModuleExtendsTheWholeCommandLine(t *testing.T) {
	root, dir := testenv.Root(t), t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(root, "docs", "example"))); err != nil {
		t.Fatal(err)
	}
	read := func(path ...string) []byte {
		data, err := os.ReadFile(filepath.Join(path...))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	if lines := bytes.Count(append(read(dir, "main.go"), read(dir, "pancakes.go")...), []byte("\n")); lines >= 200 {
		t.Errorf("the example has %d lines; the manual says under 200", lines)
	}
	for _, name := range []string{"go.mod", "go.sum"} { // the same versions, so nothing is fetched
		if err := os.WriteFile(filepath.Join(dir, name), read(root, name), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	run(t, dir, "go", "mod", "edit", "-module=example.com/lab", "-require="+module+"@v0.0.0", "-replace="+module+"="+root)
	run(t, dir, "go", "test", ".")
	run(t, dir, "go", "build", "-o", "lab.exe", ".")

	lab := filepath.Join(dir, "lab.exe")
	for _, tc := range []struct{ command, want string }{
		{"list", "pancakes-7"},
		{"solve p6543210 --format csv", "optimal,1,1,7"},
		{"run study.toml --out study", "greedy"},
		{"report study", "pancakes-7"},
		{"export study --format csv --observations --out data", ""},
		{"tune curve.toml --out pack", "pack.csv"},
		{"solve pack/pack.csv", "optimal"},
	} {
		if out := run(t, dir, lab, strings.Fields(tc.command)...); !strings.Contains(out, tc.want) {
			t.Errorf("%s printed no %q:\n%s", tc.command, tc.want, out)
		}
	}
	for _, plot := range []string{"difficulty", "par-distribution", "hint-usage"} {
		if !bytes.Contains(read(dir, "study", "plots", plot+".svg"), []byte("pancakes-7")) {
			t.Errorf("the plot %s does not show the new game", plot)
		}
	}
	if page := read(dir, "study", "report.html"); !bytes.Contains(page, []byte("greedy")) {
		t.Error("the report does not show the new agent")
	}

	// With the agent edited, the same spec is another run.
	run(t, dir, lab, "run", "study.toml", "--out", "first", "--shard", "1/2")
	edited := bytes.Replace(read(dir, "main.go"), []byte("score < lowest"), []byte("score <= lowest"), 1)
	if err := os.WriteFile(filepath.Join(dir, "main.go"), edited, 0o666); err != nil {
		t.Fatal(err)
	}
	run(t, dir, "go", "build", "-o", "lab.exe", ".")
	run(t, dir, lab, "run", "study.toml", "--out", "second", "--shard", "2/2")
	if err := os.CopyFS(filepath.Join(dir, "first", "parts"), os.DirFS(filepath.Join(dir, "second", "parts"))); err != nil {
		t.Fatal(err)
	}
	for _, command := range []string{"run study.toml --out study", "tune curve.toml --out pack", "merge first"} {
		cmd := exec.CommandContext(t.Context(), lab, strings.Fields(command)...)
		cmd.Dir = dir
		if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 2 || !bytes.Contains(out, []byte("build of the program")) {
			t.Errorf("after the edit, %s printed:\n%s", command, out)
		}
	}
}
