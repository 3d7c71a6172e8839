package spec

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"io"
	"path/filepath"
	"strings"

	"github.com/parlab/parlab/internal/progress"
	"github.com/parlab/parlab/internal/textio"
)

// locate returns the file that the spec means by name.
func (f *File) locate(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(f.Dir, name)
}

// Open opens a file that the spec names. Once that is read to its end, it is one
// of the spec's inputs, with the checksum of the very bytes that were read.
func (f *File) Open(name string) (io.ReadCloser, error) {
	file, err := textio.Open(f.locate(name))
	if err != nil {
		return nil, err
	}
	return &input{ReadCloser: file, spec: f, name: name, hash: sha256.New()}, nil
}

type input struct {
	io.ReadCloser
	spec *File
	name string
	hash hash.Hash
}

func (in *input) Read(p []byte) (int, error) {
	n, err := in.ReadCloser.Read(p)
	in.hash.Write(p[:n])
	if err == io.EOF {
		in.spec.AddInput(in.name, hex.EncodeToString(in.hash.Sum(nil)))
	}
	return n, err
}

// AddInput notes a file that was read for the spec, and its SHA-256 in hexadecimal.
func (f *File) AddInput(name, checksum string) {
	if f.checksums[name] == "" {
		f.paths = append(f.paths, f.locate(name))
	}
	f.checksums[name] = checksum
}

// Inputs returns the paths of all the files that were read, the spec's own among them.
func (f *File) Inputs() []string { return f.paths }

// Checksums returns the SHA-256 of each file that the spec names.
func (f *File) Checksums() map[string]string { return f.checksums }

// Context returns the context in which to read the spec's files. It names options
// as keys, and keeps any notes, since nobody is watching yet.
func (f *File) Context() context.Context { return progress.To(context.Background(), &f.notes) }

// ShowNotes reports what was remarked on while the spec's files were read.
func (f *File) ShowNotes(ctx context.Context) {
	for line := range strings.Lines(f.notes.String()) {
		progress.Notef(ctx, "%s", strings.TrimSuffix(line, "\n"))
	}
}
