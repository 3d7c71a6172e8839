//go:build unix

package checks

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/parlab/parlab/internal/testenv"
)

func pages(t *testing.T) map[string]string {
	paths, _ := filepath.Glob(filepath.Join(testenv.Root(t), "docs", "*.md"))
	texts := map[string]string{}
	for _, path := range append(paths, filepath.Join(testenv.Root(t), "README.md")) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(text)
	}
	return texts
}

var (
	shellBlock  = regexp.MustCompile("(?ms)^```sh\n(.*?)^```$")
	localLink   = regexp.MustCompile(`\]\(([\w./-]*)(#[\w-]+)?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

// Each page's "sh" blocks run in order, in an empty folder. Commands that take
// minutes, or need a checkout or a cluster, stand in other blocks.
func TestManualCommands(t *testing.T) {
	bin := t.TempDir()
	run(t, testenv.Root(t), "go", "build", "-o", bin, "./cmd/parlab")
	for path, text := range pages(t) {
		script := ""
		for _, block := range shellBlock.FindAllStringSubmatch(text, -1) {
			script += block[1]
		}
		if script == "" {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			run(t, t.TempDir(), "sh", "-exc", `PATH="$0:$PATH"; `+script, bin)
		})
	}
}

func TestManualLinks(t *testing.T) {
	all := pages(t)
	for path, text := range all {
		for _, link := range localLink.FindAllStringSubmatch(text, -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			if _, err := os.Stat(target); err != nil || link[2] != "" && !slices.Contains(anchors(all[target]), link[2]) {
				t.Errorf("%s links to %s%s, which does not exist", filepath.Base(path), link[1], link[2])
			}
		}
	}
}

// anchors returns those of a page's headings, as GitHub makes them.
func anchors(page string) (all []string) {
	for _, title := range heading.FindAllStringSubmatch(page, -1) {
		all = append(all, "#"+strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-"))
	}
	return all
}

func TestTheReadmeShowsARunnableExample(t *testing.T) {
	root := testenv.Root(t)
	_, code, _ := strings.Cut(pages(t)[filepath.Join(root, "README.md")], "```go\n")
	code, _, _ = strings.Cut(code, "```")
	example, err := os.ReadFile(filepath.Join(root, "env", "example_test.go"))
	if err != nil || code == "" {
		t.Fatalf("no example to compare: %v", err)
	}
	for line := range strings.Lines(code) {
		line, _, _ = strings.Cut(line, "//")
		if !strings.Contains(string(example), strings.TrimSpace(line)) {
			t.Errorf("the README's line %q is not in env's Example", line)
		}
	}
}
