package outdir_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parlab/parlab/internal/outdir"
	"github.com/parlab/parlab/internal/usererr"
)

func job(identity, shard string, force bool) outdir.Job {
	return outdir.Job{Kind: "run", Identity: identity, Files: []string{"table", "parts/*.part"}, Shard: shard, Force: force}
}

func claim(t *testing.T, dir string, j outdir.Job) *outdir.Folder {
	t.Helper()
	f, err := outdir.Claim(dir, j)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(f.Close)
	return f
}

func refused(t *testing.T, dir string, j outdir.Job, want string) error {
	t.Helper()
	_, err := outdir.Claim(dir, j)
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("Claim(%+v) = %v, want an error with %q", j, err, want)
	}
	return err
}

func write(t *testing.T, dir string, names ...string) {
	t.Helper()
	for _, name := range names {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, nil, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

func expect(t *testing.T, dir string, present bool, names ...string) {
	t.Helper()
	for _, name := range names {
		if _, err := os.Stat(filepath.Join(dir, name)); (err == nil) != present {
			t.Errorf("%s: present is %t, want %t", name, !present, present)
		}
	}
}

func TestOtherFilesNeedForceAndSurviveIt(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "notes.txt", "parts/engine.part")
	if err := refused(t, dir, job("a", "", false), `"notes.txt"`); !errors.Is(err, usererr.ErrInput) {
		t.Errorf("%v is not bad input", err)
	}
	expect(t, dir, false, ".parlab")
	claim(t, dir, job("a", "", true))
	expect(t, dir, true, "notes.txt", "parts/engine.part")
}

func TestForceRemovesOnlyAnotherJobsFiles(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new [folder]")
	f := claim(t, dir, job("a", "", false))
	write(t, dir, "table", "parts/1.part", "plots/ours.png", "plots/mine.png", ".table.1234.parlab-draft")
	if err := f.Wrote("plots/ours.png"); err != nil {
		t.Fatal(err)
	}
	f.Close()

	f = claim(t, dir, job("a", "", true))
	if f.Close(); !f.Resumed {
		t.Error("the same job did not resume")
	}
	expect(t, dir, true, "table", "parts/1.part")
	expect(t, dir, false, ".table.1234.parlab-draft")

	_ = refused(t, dir, job("b", "", false), "another run")
	claim(t, dir, job("b", "", true))
	expect(t, dir, false, "table", "parts", "plots/ours.png")
	expect(t, dir, true, "plots/mine.png")
}

func TestOnlyDifferentShardsShareAFolder(t *testing.T) {
	dir := t.TempDir()
	one, two := claim(t, dir, job("a", "one", false)), claim(t, dir, job("a", "two", false))
	for _, j := range []outdir.Job{job("a", "one", false), job("a", "", false), job("b", "three", true)} {
		_ = refused(t, dir, j, "in use")
	}
	if one.Close(); outdir.Held(dir, "one") || !outdir.Held(dir, "two") || outdir.Held(dir, "") {
		t.Error("Held does not show shard two alone")
	}
	two.Close()
	if claim(t, dir, job("a", "", false)); !outdir.Held(dir, "") {
		t.Error("Held does not show the whole job")
	}
	_ = refused(t, dir, job("a", "one", false), "in use")
}

func TestTheStoredOwnerIsReadOrNamedAsDamaged(t *testing.T) {
	stored, err := os.ReadFile("testdata/owner-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	write(t, dir, ".parlab/owner.json")
	for i := range len(stored) + 1 {
		flipped := append([]byte{}, stored...)
		if i < len(stored) {
			flipped[i] ^= 2
		}
		if err := os.WriteFile(filepath.Join(dir, ".parlab/owner.json"), flipped, 0o666); err != nil {
			t.Fatal(err)
		}
		if i == len(stored) {
			break
		}
		if _, err := outdir.Claim(dir, job("a", "", false)); err == nil || !strings.Contains(err.Error(), "damaged") && !strings.Contains(err.Error(), "newer") {
			t.Fatalf("with byte %d flipped: %v", i, err)
		}
	}
	if !claim(t, dir, job("a", "", false)).Resumed {
		t.Error("the stored owner was not recognised")
	}
}
