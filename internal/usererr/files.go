package usererr

import (
	"errors"
	"fmt"
	"io/fs"
)

// Damaged reports that something stored is not as it was written.
func Damaged(what, cause string) error {
	return Errorf("%s is damaged: %s; restore it from a copy, or make it again", what, cause)
}

// Newer reports that something stored has a version past the newest known.
func Newer(what string, version, known int) error {
	return Errorf("%s is of version %d, newer than this parlab, which reads up to %d; use a newer parlab", what, version, known)
}

// Unwritable reports that the system refused a write. That is no bad input. It
// names the path that the user knows, where err may name a draft or a lock.
func Unwritable(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot write %s: %w; check that the folder exists, is writable and has room", path, err)
}
