package play

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/parlab/parlab/internal/recording"
	"github.com/parlab/parlab/internal/usererr"
)

// Recorder returns a function that appends episodes to the file at path, each
// whole or not at all. It fails now, before anyone has played, if the file cannot
// be written or holds something other than a recording.
func Recorder(path string) (func(recording.Episode) error, error) {
	err := appendTo(path, func(file *os.File, _ int64) error {
		if err := recording.Read(file, func(recording.Episode) error { return nil }); err != nil {
			return usererr.Errorf("it is no recording (%w); name a new file", err)
		}
		return nil
	})
	return func(e recording.Episode) error {
		return appendTo(path, func(file *os.File, size int64) error { return appendEpisode(file, size, e) })
	}, err
}

func appendTo(path string, use func(file *os.File, size int64) error) error {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return usererr.Errorf("cannot record to %s: %w; check that the folder exists and is writable", usererr.Quote(path), errors.Unwrap(err))
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = usererr.Errorf("it is no ordinary file; name one")
	} else if err == nil {
		err = use(file, info.Size())
	}
	if err = errors.Join(err, file.Close()); err != nil {
		return fmt.Errorf("cannot record to %s: %w", usererr.Quote(path), err)
	}
	return nil
}

func appendEpisode(file *os.File, size int64, e recording.Episode) error {
	var line bytes.Buffer
	if last, _ := io.ReadAll(io.NewSectionReader(file, max(size-1, 0), 1)); len(last) == 1 && last[0] != '\n' {
		line.WriteByte('\n')
	}
	if err := recording.Write(&line, e); err != nil {
		return err
	}
	if _, err := line.WriteTo(file); err != nil {
		return errors.Join(err, file.Truncate(size))
	}
	return file.Sync()
}
