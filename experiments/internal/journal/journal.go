// Package journal keeps the finished work of an unfinished run in one file that
// only grows, so that saving costs one write and a kill loses only what was in
// hand.
//
// The file is a row of records. The first names the format and the run. Each of
// the others holds the rows of one stretch of the run's units, and they come in
// the order in which they were finished. A record is whole or absent: one that
// is cut short or fails its checksums is dropped, and its work is done again.
//
// The rows are bytes to this package. Only the build that saved them reads them,
// since the build is part of the run's name. Formats 1 and 2 differ in them alone.
package journal

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/klauspost/compress/s2"

	"github.com/parlab/parlab/internal/usererr"
)

// syncEvery bounds what a power cut can lose. A kill needs no sync.
const syncEvery = 2 * time.Second

// A Journal is open for appending and reading. Goroutines may share it.
type Journal struct {
	// Damaged tells that Open dropped more than an unfinished last record.
	Damaged bool

	file *os.File

	mu     sync.Mutex
	size   int64
	spans  map[int64]span // by first unit
	synced time.Time
}

// A span is where a record's payload lies.
type span struct {
	head
	offset int64
}

// Open opens the journal of the run that the label names, or starts one.
func Open(ctx context.Context, path, label string) (_ *Journal, err error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, usererr.Unwritable(path, err)
	}
	defer func() {
		if err != nil {
			_ = file.Close() // the first error is the one to tell
		}
	}()
	j := &Journal{file: file, spans: map[int64]span{}, synced: time.Now()}
	if err := j.index(ctx, label); err != nil {
		return nil, err
	}
	if err := file.Truncate(j.size); err != nil {
		return nil, usererr.Unwritable(path, err)
	}
	if j.size == 0 {
		return j, j.append(withHead(title, format, append(make([]byte, headSize), label...)))
	}
	return j, nil
}

// index finds the sound records, and sets size to the end of the last.
func (j *Journal) index(ctx context.Context, label string) error {
	var payload []byte
	for s, err := range scan(j.file) {
		if err == nil {
			payload, err = j.payload(s, payload)
		}
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, errDamaged):
			j.Damaged = true
			if j.size == 0 {
				return nil // without its title, nothing vouches for the rest
			}
			continue
		case err != nil:
			return err
		case j.size > 0:
			j.spans[s.from] = s
		case s.from == title && s.to > format:
			return usererr.Newer(j.file.Name(), int(s.to), format)
		case s.from != title || string(payload) != label:
			return usererr.Errorf("%s is from another run or shard; remove it, and give the command again", j.file.Name())
		}
		j.size = s.offset + int64(s.size)
	}
	return nil
}

func (j *Journal) payload(s span, buf []byte) ([]byte, error) {
	buf = resize(buf, int(s.size))
	if _, err := j.file.ReadAt(buf, s.offset); err != nil {
		return nil, err
	}
	if checksum(buf) != s.sum {
		return nil, fmt.Errorf("%s: %w", j.file.Name(), errDamaged)
	}
	return buf, nil
}

// compressed holds scratch space for a record as it is in the file.
var compressed = sync.Pool{New: func() any { return new([]byte) }}

// Save appends the rows of the units from up to to.
func (j *Journal) Save(from, to int64, rows []byte) error {
	record := compressed.Get().(*[]byte)
	defer compressed.Put(record)
	*record = resize(*record, headSize+s2.MaxEncodedLen(len(rows)))
	size := len(s2.EncodeSnappy((*record)[headSize:], rows))
	return j.append(withHead(from, to, (*record)[:headSize+size]))
}

func (j *Journal) append(h head, record []byte) error {
	due, err := j.write(h, record)
	if err == nil && due {
		err = j.file.Sync()
	}
	if err != nil {
		return usererr.Unwritable(j.file.Name(), err)
	}
	return nil
}

func (j *Journal) write(h head, record []byte) (syncDue bool, err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if _, err := j.file.WriteAt(record, j.size); err != nil {
		_ = j.file.Truncate(j.size) // Open would drop the stump too
		return false, err
	}
	j.spans[h.from] = span{h, j.size + headSize}
	j.size += int64(len(record))
	syncDue = time.Since(j.synced) > syncEvery
	if syncDue {
		j.synced = time.Now()
	}
	return syncDue, nil
}

func (j *Journal) find(from int64) (span, bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	s, ok := j.spans[from]
	return s, ok
}

// Reach returns how far, from one unit towards another, the work is saved without a gap.
func (j *Journal) Reach(from, to int64) int64 {
	for from < to {
		s, ok := j.find(from)
		if !ok {
			break
		}
		from = s.to
	}
	return from
}

// Load returns the rows of the record that starts at the unit, in buf if they
// fit, and the unit after them. If there is no such record yet, that is from.
func (j *Journal) Load(from int64, buf []byte) (rows []byte, to int64, err error) {
	s, ok := j.find(from)
	if !ok {
		return buf[:0], from, nil
	}
	payload := compressed.Get().(*[]byte)
	defer compressed.Put(payload)
	*payload, err = j.payload(s, *payload)
	if err != nil {
		return nil, from, err
	}
	rows, err = s2.Decode(buf[:cap(buf)], *payload)
	return rows, s.to, err
}

// Close lets go of the file.
func (j *Journal) Close() error { return j.file.Close() }

// Progress returns how many units the journal at path holds, without reading
// their rows. It may be asked while the journal is being written.
func Progress(path string) (units int64) {
	file, err := os.Open(path)
	if err != nil {
		return 0
	}
	defer func() { _ = file.Close() }()
	for s, err := range scan(file) {
		if err == nil && s.from != title {
			units += s.to - s.from
		}
	}
	return units
}

func resize(buf []byte, n int) []byte {
	if cap(buf) < n {
		return make([]byte, n, n+n/4)
	}
	return buf[:n]
}
