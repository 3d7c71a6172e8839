package packfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/parlab/parlab/internal/usererr"
)

const levels = `[{"id":"a b","level":1,"puzzle":"ABB/BAAA/B/-","route":"1>3 2>1 2>3"}]`

func encoded(t testing.TB) []byte {
	file, err := Encode([]byte(levels))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func sameLevels(got []byte) bool {
	var a, b any
	return json.Unmarshal(got, &a) == nil && json.Unmarshal([]byte(levels), &b) == nil && reflect.DeepEqual(a, b)
}

func TestWindowsLineEndsDoNoDamage(t *testing.T) {
	got, err := Levels(bytes.ReplaceAll(encoded(t), []byte("\n"), []byte("\r\n")))
	if err != nil || !sameLevels(got) {
		t.Errorf("Levels = %s, %v; want %s", got, err, levels)
	}
}

func TestNoFlippedBitIsMisread(t *testing.T) {
	file := encoded(t)
	for bit := range 8 * len(file) {
		damaged := bytes.Clone(file)
		damaged[bit/8] ^= 1 << (bit % 8)
		if !Is(damaged) {
			t.Fatalf("no longer known as a pack:\n%s", damaged)
		}
		if got, err := Levels(damaged); !errors.Is(err, usererr.ErrInput) && !sameLevels(got) {
			t.Fatalf("misread:\n%s", damaged)
		}
	}
}

func TestNewerPackIsNamed(t *testing.T) {
	_, err := Levels(bytes.Replace(encoded(t), []byte(`"version": 1`), []byte(`"version": 2`), 1))
	if err == nil || !strings.Contains(err.Error(), "newer") {
		t.Errorf("error = %v; want one that says newer", err)
	}
}

func FuzzLevels(f *testing.F) {
	f.Add(encoded(f))
	f.Fuzz(func(t *testing.T, file []byte) {
		if _, err := Levels(file); err != nil && !errors.Is(err, usererr.ErrInput) {
			t.Errorf("error %v is not marked as bad input", err)
		}
	})
}
