// Package sealed stores a JSON object together with a format version and its
// own checksum, so that a damaged or newer file is never misread.
package sealed

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"github.com/parlab/parlab/internal/arrowtable"
	"github.com/parlab/parlab/internal/atomicfile"
	"github.com/parlab/parlab/internal/usererr"
)

// blank stands in the file for its checksum while that is computed.
var blank = strings.Repeat("0", 2*sha256.Size)

// Write stores the fields of body, a struct, after format_version and checksum.
func Write(path string, format int, body any) error {
	fields, err := json.MarshalIndent(body, "", "  ")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	text := fmt.Appendf(nil, "{\n  \"format_version\": %d,\n  \"checksum\": %q,%s\n", format, blank, fields[1:])
	return atomicfile.WriteBytes(path, replace(text, blank, checksum(text)))
}

// Read fills body from a file of that format or an older one.
func Read(path string, format int, body any) error {
	text, err := os.ReadFile(path)
	if errors.Is(err, syscall.ENOTDIR) {
		return fs.ErrNotExist
	} else if err != nil {
		return err
	}
	return decode(path, text, format, body)
}

func decode(path string, text []byte, format int, body any) error {
	var seal struct {
		Format   int    `json:"format_version"`
		Checksum string `json:"checksum"`
	}
	switch {
	case json.Unmarshal(text, &seal) != nil || seal.Format < 1:
		return arrowtable.Damaged(path, "it is not the JSON that parlab writes")
	case seal.Format > format:
		return usererr.Errorf("%s has format %d, newer than this parlab's %d; use a newer parlab", path, seal.Format, format)
	case checksum(replace(text, seal.Checksum, blank)) != seal.Checksum:
		return arrowtable.Damaged(path, "its checksum does not match")
	case json.Unmarshal(text, body) != nil:
		return arrowtable.Damaged(path, "a field has the wrong type")
	}
	return nil
}

func replace(text []byte, from, to string) []byte {
	return bytes.Replace(text, []byte(from), []byte(to), 1)
}

func checksum(text []byte) string {
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}
