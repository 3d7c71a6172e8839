// Package journal keeps the finished work of an unfinished run in one file that
// only grows, so that saving costs one write and a kill loses only what was in
// hand.
//
// The file is a row of records. The first names the format and the run. Each of
// the others holds the rows of one stretch of the run's units, and they come in
// the order in which they were finished. A record is whole or absent: one that
// is cut short or fails its checksums is dropped, and its work is done again.
//
// Rows that are too many to hold in memory are saved ahead, in parts. Their record
// lists the parts, and counts only if all of them are sound.
//
// The rows are bytes to this package. Only the build that saved them reads them,
// since the build is part of the run's name. So formats 1 to 3 share only their heads.
package journal

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/parlab/parlab/internal/usererr"
)

// syncEvery bounds what a power cut can lose. A kill needs no sync.
const syncEvery = 2 * time.Second

// A Journal is open for appending and reading. Goroutines may share it.
type Journal struct {
	// Damaged tells that Open dropped more than an unfinished last record.
	Damaged bool

	file    *os.File
	earlier []int64 // the first units of the records that Open found, in order

	mu     sync.Mutex
	size   int64
	spans  map[int64]span // by first unit, or by Part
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
		return j, j.append(title, format, []byte(label))
	}
	j.earlier = slices.Sorted(maps.Keys(j.spans))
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
			if s.from < title || j.hasParts(payload) {
				j.spans[s.from] = s
			}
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
	buf = slices.Grow(buf[:0], int(s.size))[:s.size]
	if _, err := j.file.ReadAt(buf, s.offset); err != nil {
		return nil, err
	}
	if checksum(buf) != s.sum {
		return nil, fmt.Errorf("%s: %w", j.file.Name(), errDamaged)
	}
	return buf, nil
}

// A Part is the key of rows that were saved ahead of their record. It is below any unit.
type Part int64

// SavePart appends rows that count once a record lists them.
func (j *Journal) SavePart(rows []byte) (Part, error) {
	key := rand.Int64N(1<<62) - 1<<62 + title
	return Part(key), j.append(key, key+1, rows)
}

// Save appends the record of the units from up to to: some parts, and the rows that follow them.
func (j *Journal) Save(from, to int64, parts []Part, rows []byte) error {
	list, _ := binary.Append(nil, binary.LittleEndian, append([]Part{Part(len(parts))}, parts...)) // their size is fixed
	return j.append(from, to, list, rows)
}

// split is the inverse of Save.
func split(payload []byte) (parts []Part, rows []byte, ok bool) {
	const size = 8
	if len(payload) < size || binary.LittleEndian.Uint64(payload) >= uint64(len(payload)/size) {
		return nil, nil, false
	}
	parts = make([]Part, binary.LittleEndian.Uint64(payload))
	n, _ := binary.Decode(payload[size:], binary.LittleEndian, parts) // there is room
	return parts, payload[size+n:], true
}

func (j *Journal) hasParts(payload []byte) bool {
	parts, _, ok := split(payload)
	return ok && !slices.ContainsFunc(parts, func(p Part) bool { return j.spans[int64(p)].offset == 0 })
}

// append writes one record, whose payload comes in several slices.
func (j *Journal) append(from, to int64, payload ...[]byte) error {
	due, err := j.write(newHead(from, to, payload), payload)
	if err == nil && due {
		err = j.file.Sync()
	}
	if err != nil {
		return usererr.Unwritable(j.file.Name(), err)
	}
	return nil
}

func (j *Journal) write(h head, payload [][]byte) (syncDue bool, err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	last := len(payload) - 1 // only that one is large
	start := slices.Concat(h.bytes(), slices.Concat(payload[:last]...))
	if _, err = j.file.WriteAt(start, j.size); err == nil {
		_, err = j.file.WriteAt(payload[last], j.size+int64(len(start)))
	}
	if err != nil {
		_ = j.file.Truncate(j.size) // Open would drop the stump too
		return false, err
	}
	j.spans[h.from] = span{h, j.size + headSize}
	j.size += headSize + int64(h.size)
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

// Missing yields the stretches, from one unit up to another, that Open found no record of.
// No record may reach across either end.
func (j *Journal) Missing(from, to int64) iter.Seq2[int64, int64] {
	return func(yield func(from, to int64) bool) {
		first, _ := slices.BinarySearch(j.earlier, from)
		at := from
		for _, start := range j.earlier[first:] {
			if start >= to {
				break
			}
			if at < start && !yield(at, start) {
				return
			}
			s, _ := j.find(start)
			at = s.to
		}
		if at < to {
			yield(at, to)
		}
	}
}

var scratch = sync.Pool{New: func() any { return new([]byte) }}

// Load calls take with each part of the record that starts at the unit, and then with its own rows.
// The bytes last only for the call. It returns the unit after the record, which is from if there is none yet.
func (j *Journal) Load(from int64, take func(rows []byte) error) (to int64, err error) {
	s, ok := j.find(from)
	if !ok {
		return from, nil
	}
	return s.to, j.read(s, func(payload []byte) error {
		parts, rows, _ := split(payload)
		for _, part := range parts {
			s, _ := j.find(int64(part))
			if err := j.read(s, take); err != nil {
				return err
			}
		}
		return take(rows)
	})
}

func (j *Journal) read(s span, take func(payload []byte) error) (err error) {
	buf := scratch.Get().(*[]byte)
	defer scratch.Put(buf)
	if *buf, err = j.payload(s, *buf); err != nil {
		return err
	}
	return take(*buf)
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
		if err == nil && s.from > title {
			units += s.to - s.from
		}
	}
	return units
}
