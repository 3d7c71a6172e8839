package store

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/parlab/parlab/internal/usererr"
)

func FuzzDecodeRecord(f *testing.F) {
	type body struct{ Name string }
	path := filepath.Join(f.TempDir(), "sample.json")
	if err := writeRecord(path, 1, body{blankChecksum}); err != nil {
		f.Fatal(err)
	}
	whole, err := os.ReadFile(path)
	if err != nil {
		f.Fatal(err)
	}
	for _, seed := range []string{string(whole), "", "null", "[]", `{"format_version":1}`, `{"format_version":2}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var got body
		err := decodeRecord(path, text, 1, &got)
		if string(text) == string(whole) {
			if err != nil || got.Name != blankChecksum {
				t.Errorf("the file as written gives %+v, %v", got, err)
			}
		} else if !errors.Is(err, usererr.ErrInput) {
			t.Errorf("a changed file gives %+v, %v", got, err)
		}
	})
}
