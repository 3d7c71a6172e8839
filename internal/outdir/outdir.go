// Package outdir guards an output folder. A job never overwrites another job's
// results, or anybody else's files, unless it is forced; force removes only
// what parlab wrote; and two processes never mix their work, though different
// shards of one job may run side by side.
//
// The folder's owner and locks live in its hidden subfolder .parlab. The locks
// are the operating system's, so a process that dies leaves none behind.
package outdir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/parlab/parlab/internal/atomicfile"
	"github.com/parlab/parlab/internal/usererr"
)

// A Job is what wants to write into a folder.
type Job struct {
	// Kind is a noun for messages: "run", "export".
	Kind string
	// Identity is equal for jobs that give the same results: a hash of the spec,
	// its input files and the program's version.
	Identity string
	// Files are the paths that the job may write, relative to the folder and with
	// forward slashes. Each is a name, or a pattern of path.Match that no file of
	// the user's would fit.
	Files []string
	// Shard, if set, names a share of the job, in characters fit for a file name.
	// Jobs that differ only in it may hold the folder together.
	Shard string
	// Force takes over a folder that is not this job's. It changes nothing in one
	// that is, so that the same command can always be given again.
	Force bool
	// Adopt tells that the caller has found the job's own results in the folder,
	// which may have been copied without its owner. They are kept.
	Adopt bool
}

// A Folder is held until it is closed.
type Folder struct {
	// Resumed tells that the folder was this job's already.
	Resumed bool

	dir   string
	locks locks
}

// Claim makes dir if need be, and holds it for the job.
func Claim(dir string, job Job) (_ *Folder, err error) {
	if _, err := inspect(dir, job); err != nil {
		return nil, err // before any trace is left in somebody else's folder
	}
	f := &Folder{dir: dir}
	leave, err := enter(dir)
	if err != nil {
		return nil, err
	}
	defer leave()
	defer func() {
		if err != nil {
			f.Close()
		}
	}()
	previous, err := inspect(dir, job)
	if err != nil {
		return nil, err
	}
	switch f.Resumed = previous.is(job) || job.Adopt; {
	case !f.Resumed:
		err = f.takeOver(previous, job)
	case !previous.is(job):
		err = job.owner().write(dir)
	}
	if err != nil {
		return nil, err
	}
	if err := f.hold(job.Shard); err != nil {
		return nil, err
	}
	if job.Shard == "" {
		return f, remove(dir, drafts(slices.Concat(previous.Files, job.Files)))
	}
	return f, nil
}

// Lock holds an existing folder, whoever's it is, for a command that adds to
// the results in it. It leaves no lock in a folder that no job has claimed.
func Lock(dir string) (*Folder, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, usererr.Errorf("there is no folder %s; name one that parlab wrote", dir)
	}
	f := &Folder{dir: dir, Resumed: true}
	if _, err := os.Stat(hiddenPath(dir, "")); err != nil {
		return f, nil // no job has been here, and the folder may be a stranger's
	}
	leave, err := enter(dir)
	if err != nil {
		return nil, err
	}
	defer leave()
	return f, f.hold("")
}

// Wrote adds to the job's Files some whose names were not known beforehand.
func (f *Folder) Wrote(files ...string) error {
	o, err := readOwner(f.dir)
	if err != nil || o.Kind == "" {
		return err
	}
	o.Files = slices.Compact(slices.Sorted(slices.Values(append(o.Files, files...))))
	return o.write(f.dir)
}

// Clear removes all of the job's files, so that it can start afresh.
func (f *Folder) Clear() error {
	o, err := readOwner(f.dir)
	if err != nil {
		return err
	}
	return f.Remove(o.Files...)
}

// Remove deletes the files that match the patterns, their drafts, and the
// subfolders that this leaves empty.
func (f *Folder) Remove(patterns ...string) error {
	return remove(f.dir, slices.Concat(drafts(patterns), patterns))
}

// Close lets go of the folder.
func (f *Folder) Close() { f.locks.release() }

func (f *Folder) takeOver(previous owner, job Job) error {
	if err := f.hold(""); err != nil {
		return err
	}
	defer f.Close()
	// The job's own names go too: they are about to be overwritten, and until
	// then would pass for its results.
	names := slices.DeleteFunc(slices.Clone(job.Files), func(file string) bool { return strings.ContainsAny(file, "*?[") })
	if err := f.Remove(slices.Concat(previous.Files, names)...); err != nil {
		return err
	}
	return job.owner().write(f.dir)
}

func (j Job) owner() owner { return owner{Kind: j.Kind, Identity: j.Identity, Files: j.Files} }

// inspect returns the folder's owner, if any, or the reason why the job may not have it.
func inspect(dir string, job Job) (owner, error) {
	if info, err := os.Stat(dir); dir == "" || err == nil && !info.IsDir() {
		return owner{}, usererr.Errorf("%s is no folder; name a new or empty folder for the output", usererr.Quote(dir))
	}
	// Listed first: a shard beside this one names the owner before it writes a file.
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return owner{}, nil
	} else if err != nil {
		return owner{}, unwritable(dir, err)
	}
	o, err := readOwner(dir)
	const remedy = "choose another folder, or add --force"
	switch foreign := slices.IndexFunc(entries, isContent); {
	case job.Force, job.Adopt, err == nil && o.is(job):
		return o, nil
	case err != nil:
		return o, fmt.Errorf("%w; %s", err, remedy)
	case o.Kind != "" && foreign >= 0: // a job that left nothing has no claim
		return o, usererr.Errorf("%s holds another %s, made from a different spec, seed, input file or version of parlab; %s to replace it",
			dir, o.Kind, remedy)
	case foreign >= 0:
		return o, usererr.Errorf("%s holds other files, such as %s; %s to write beside them",
			dir, usererr.Quote(entries[foreign].Name()), remedy)
	}
	return o, nil
}

// isContent is false for what systems leave in a folder that people see as empty.
func isContent(entry fs.DirEntry) bool {
	name := entry.Name()
	return !atomicfile.IsDraft(name) &&
		!slices.Contains([]string{hidden, "lost+found", ".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep"}, name)
}

const hidden = ".parlab"

func hiddenPath(dir, name string) string { return filepath.Join(dir, hidden, name) }

func unwritable(dir string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot write in %s: %w; check that the folder is writable and has room", dir, err)
}
