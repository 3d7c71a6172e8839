package outdir

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/parlab/parlab/internal/atomicfile"
	"github.com/parlab/parlab/internal/usererr"
)

const (
	ownerFile   = "owner.json"
	ownerFormat = 1
)

// An owner is the stored form of the job that a folder belongs to. The zero value is nobody.
type owner struct {
	Format   int      `json:"format"`
	Kind     string   `json:"kind"`
	Identity string   `json:"identity"`
	Files    []string `json:"files"`
	Check    uint32   `json:"check"`
}

func (o owner) is(job Job) bool { return o.Kind == job.Kind && o.Identity == job.Identity }

func (o owner) checksum() uint32 {
	return crc32.ChecksumIEEE(fmt.Appendf(nil, "%d %q %q %q", o.Format, o.Kind, o.Identity, o.Files))
}

func (o owner) write(dir string) error {
	o.Format = ownerFormat
	o.Check = o.checksum()
	data, err := json.MarshalIndent(o, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(hiddenPath(dir, ownerFile), append(data, '\n'))
}

func readOwner(dir string) (owner, error) {
	file := hiddenPath(dir, ownerFile)
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return owner{}, nil
	} else if err != nil {
		return owner{}, err
	}
	var o owner
	switch err := json.Unmarshal(data, &o); {
	case o.Format > ownerFormat:
		return owner{}, usererr.Errorf("%s was written by a newer parlab", file)
	case err != nil || o.Check != o.checksum():
		return owner{}, usererr.Errorf("%s is damaged", file)
	}
	return o, nil
}

// drafts returns the patterns of what a killed write of these files leaves behind.
func drafts(patterns []string) (matching []string) {
	for _, pattern := range patterns {
		matching = append(matching, path.Join(path.Dir(pattern), "."+path.Base(pattern)+".*.parlab-draft"))
	}
	return matching
}

func remove(dir string, patterns []string) error {
	for _, pattern := range patterns {
		matches, err := fs.Glob(os.DirFS(dir), pattern) // never leaves dir
		if err != nil {
			return err
		}
		for _, match := range matches {
			file := filepath.Join(dir, match)
			if info, err := os.Lstat(file); err != nil || info.IsDir() {
				continue
			}
			if err := os.Remove(file); err != nil {
				return unwritable(dir, err)
			}
			prune(dir, path.Dir(match))
		}
	}
	return nil
}

// prune removes the subfolder and its parents, as far as they are empty.
func prune(dir, sub string) {
	for ; sub != "."; sub = path.Dir(sub) {
		folder := filepath.Join(dir, sub)
		if info, err := os.Lstat(folder); err != nil || !info.IsDir() || os.Remove(folder) != nil {
			return
		}
	}
}
