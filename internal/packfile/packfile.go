// Package packfile is the envelope of pack.json: a format name, a version and a
// checksum around an array of levels. What [Levels] returns is what [Encode] was
// given, however the file's white space was changed since.
package packfile

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strings"

	"github.com/parlab/parlab/internal/usererr"
)

const (
	format  = "parlab-pack"
	version = 1
)

type envelope struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	// SHA256 is that of Levels without white space between its tokens.
	SHA256 string          `json:"sha256"`
	Levels json.RawMessage `json:"levels"`
}

// Encode returns the file that holds levels, a JSON array.
func Encode(levels []byte) ([]byte, error) {
	var file bytes.Buffer
	encoder := json.NewEncoder(&file)
	encoder.SetEscapeHTML(false) // routes hold ">"
	encoder.SetIndent("", "  ")
	err := encoder.Encode(envelope{format, version, checksum(levels), levels})
	return file.Bytes(), err
}

// HeadSize is how many of a file's first bytes [Is] looks at.
const HeadSize = 256

// Is reports whether a file that begins with head is a pack, even a damaged one.
// Either of two marks is enough, so that no single changed byte hides a pack.
func Is(head []byte) bool {
	text := string(head[:min(len(head), HeadSize)])
	return strings.Contains(text, `"`+format+`"`) ||
		strings.Contains(text, `"sha256"`) && strings.Contains(text, `"levels"`)
}

// Levels checks a pack and returns its array of levels. Each is an object with
// the columns of pack.csv as its fields.
func Levels(file []byte) ([]byte, error) {
	var pack envelope
	err := json.Unmarshal(file, &pack)
	switch {
	case pack.Format == format && pack.Version > version:
		return nil, usererr.Newer("the pack", pack.Version, version)
	case err != nil, pack.Format != format, pack.Version != version, pack.SHA256 != checksum(pack.Levels):
		return nil, usererr.Errorf("the pack is damaged or was edited; restore it, tune it again, or use pack.csv, which may be edited")
	}
	return pack.Levels, nil
}

func checksum(levels []byte) string {
	var compact bytes.Buffer
	_ = json.Compact(&compact, levels) // the envelope's encoder and decoder refuse bad JSON
	sum := sha256.Sum256(compact.Bytes())
	return hex.EncodeToString(sum[:])
}
