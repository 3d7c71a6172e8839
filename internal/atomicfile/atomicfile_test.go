package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFailedWriteKeepsTheOldFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "table")
	if err := WriteBytes(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	failure := errors.New("half way")
	err := Write(path, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<20))
		return failure
	})
	kept, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(dir)
	if !errors.Is(err, failure) || string(kept) != "old" || len(entries) != 1 {
		t.Errorf("got %v, %d bytes and %d files; want the failure, the old bytes and no draft", err, len(kept), len(entries))
	}
}

func TestAnErrorNamesTheFileNotItsDraft(t *testing.T) {
	path := filepath.Join(t.TempDir(), "absent", "table")
	if err := WriteBytes(path, nil); err == nil || !strings.Contains(err.Error(), path) || strings.Contains(err.Error(), draftSuffix) {
		t.Errorf("WriteBytes = %v", err)
	}
}
