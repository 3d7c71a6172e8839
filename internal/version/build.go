package version

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
)

// Build names the code of the running program, with any games and agents that it
// adds: programs that may give different results have different names.
//
// A plain parlab from an unchanged commit is named by that commit, so that builds
// for different systems can share a run. Any other program is named by a hash of
// its file.
func Build() (string, error) { return build() }

var build = sync.OnceValues(func() (string, error) {
	if info, ok := debug.ReadBuildInfo(); ok && isUnchanged(info) {
		return info.Main.Version, nil
	}
	sum, err := hashProgram()
	if err != nil {
		return "", fmt.Errorf("cannot read the running program, by which results are told from another's: %w", err)
	}
	return sum, nil
})

// isUnchanged reports whether Go's stamp vouches for all of the program's code.
func isUnchanged(info *debug.BuildInfo) bool {
	unpinned := func(m *debug.Module) bool { return m.Replace != nil || m.Sum == "" }
	return info.Path == module+"/cmd/parlab" && info.Main.Path == module && info.Main.Replace == nil &&
		strings.HasPrefix(info.Main.Version, "v") && !strings.HasSuffix(info.Main.Version, "+dirty") &&
		!slices.ContainsFunc(info.Deps, unpinned)
}

func hashProgram() (string, error) {
	path := "/proc/self/exe" // which stays this program when a newer one takes its name
	if _, err := os.Stat(path); err != nil {
		if path, err = os.Executable(); err != nil {
			return "", err
		}
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("sha256:%x", hash.Sum(nil)), err
}
