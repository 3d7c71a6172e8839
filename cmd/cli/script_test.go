package cli_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/parlab/parlab/cmd/cli"
	"github.com/parlab/parlab/internal/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"parlab": func() { os.Exit(cli.Main()) }})
}

// TestScripts runs testdata/script. Beside testscript's own commands, a script has
//
//	exits N parlab ARGS...   run it, and require exactly that exit code
//	[shared]                 true where $SHARED names the files kept outside the repository
func TestScripts(t *testing.T) {
	shared := filepath.Join(filepath.Dir(testenv.Root(t)), "shared")
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		RequireExplicitExec: true,
		Setup: func(e *testscript.Env) error {
			e.Setenv("SHARED", shared)
			e.Setenv("PARLAB_CACHE", tableCache(t))
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "shared" {
				return false, errors.New("unknown condition " + name)
			}
			_, err := os.Stat(shared)
			return err == nil || os.Getenv("CI") != "", nil // in CI their absence must fail
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// tableCache returns the user's own cache, which a script's empty home would hide.
func tableCache(t *testing.T) string {
	if dir := os.Getenv("PARLAB_CACHE"); dir != "" {
		return dir
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return t.TempDir()
	}
	return filepath.Join(dir, "parlab")
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM [ARGS...]")
	}
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}
