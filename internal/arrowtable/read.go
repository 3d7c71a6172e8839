package arrowtable

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"slices"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/ipc"
	"golang.org/x/sync/errgroup"

	"github.com/parlab/parlab/internal/job"
	"github.com/parlab/parlab/internal/usererr"
)

// Verify checks that the file is the one that the digest vouches for.
func Verify(ctx context.Context, path string, want Digest) error {
	file, err := open(ctx, path, want)
	if err != nil {
		return err
	}
	return file.Close()
}

func open(ctx context.Context, path string, want Digest) (*os.File, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, usererr.Errorf("%s is missing; restore it from a copy, or make it again", path)
	} else if err != nil {
		return nil, err
	}
	const betweenChecks = 16 << 20 // bytes hashed between looks at the context
	hash := sha256.New()
	for err == nil {
		err = ctx.Err()
		if err == nil {
			_, err = io.CopyN(hash, file, betweenChecks)
		}
	}
	if errors.Is(err, io.EOF) {
		if hex.EncodeToString(hash.Sum(nil)) == want.SHA256 {
			return file, nil
		}
		err = usererr.Damaged(path, "its SHA-256 is not the recorded one")
	}
	_ = file.Close() // it was only read
	return nil, err
}

// SchemaOf verifies the file and returns its schema.
func SchemaOf(ctx context.Context, path string, want Digest) (*arrow.Schema, error) {
	file, reader, err := parse(ctx, path, want)
	if err != nil {
		return nil, err
	}
	return reader.Schema(), file.Close()
}

func parse(ctx context.Context, path string, want Digest) (*os.File, *ipc.FileReader, error) {
	file, err := open(ctx, path, want)
	if err != nil {
		return nil, nil, err
	}
	reader, err := ipc.NewFileReader(file)
	if err != nil {
		_ = file.Close() // it was only read
		return nil, nil, usererr.Damaged(path, err.Error())
	}
	return file, reader, nil
}

// Batches verifies the file and yields its batches. An error is the last item.
func Batches(ctx context.Context, path string, want Digest) iter.Seq2[arrow.Record, error] {
	return func(yield func(arrow.Record, error) bool) {
		file, reader, err := parse(ctx, path, want)
		if err != nil {
			yield(nil, err)
			return
		}
		defer func() { _ = file.Close() }()
		for i := range reader.NumRecords() {
			batch, err := decode(ctx, path, reader, i)
			if !yield(batch, err) || err != nil {
				return
			}
		}
	}
}

func decode(ctx context.Context, path string, reader *ipc.FileReader, i int) (arrow.Record, error) {
	batch, err := reader.RecordAt(i)
	if err != nil {
		return nil, usererr.Damaged(path, err.Error())
	}
	return batch, ctx.Err()
}

// Read verifies the file and yields its rows, with only the given columns
// filled in. A row is valid until the next. Its strings stay valid, but share
// their batch's memory, so clone those that are kept. An error is the last item.
//
// Another goroutine decodes the next batch meanwhile.
func Read[R any](ctx context.Context, path string, want Digest, columns []Column[R]) iter.Seq2[*R, error] {
	return func(yield func(*R, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		loaded := make(chan []R)
		var loader errgroup.Group
		loader.Go(func() error {
			defer close(loaded)
			return loadAll(ctx, path, want, columns, loaded)
		})
		defer func() { cancel(); _ = loader.Wait() }() // its error is told below, or no longer wanted
		for rows := range loaded {
			for i := range rows {
				if !yield(&rows[i], nil) {
					return
				}
			}
		}
		if err := loader.Wait(); err != nil {
			yield(nil, err)
		}
	}
}

// loadAll sends the rows of each batch. It reuses their memory once the next are taken.
func loadAll[R any](ctx context.Context, path string, want Digest, columns []Column[R], to chan<- []R) (err error) {
	defer job.Recover(&err, func() string { return "reading " + path })
	var rows, inUse []R
	for batch, err := range Batches(ctx, path, want) {
		if err == nil {
			rows, err = load(path, batch, columns, rows)
		}
		if err != nil {
			return err
		}
		select {
		case to <- rows:
			rows, inUse = inUse, rows
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// load returns the batch's rows, in the memory of others.
func load[R any](path string, batch arrow.Record, columns []Column[R], rows []R) ([]R, error) {
	rows = slices.Grow(rows[:0], int(batch.NumRows()))[:batch.NumRows()]
	for _, c := range columns {
		found := batch.Schema().FieldIndices(c.Name)
		if len(found) != 1 || !arrow.TypeEqual(batch.Column(found[0]).DataType(), c.kind) {
			return nil, usererr.Damaged(path, fmt.Sprintf("it has no %s column %s", c.kind, usererr.Quote(c.Name)))
		}
		c.load(batch.Column(found[0]), rows)
	}
	return rows, nil
}
