package learn

import (
	"bufio"
	"bytes"
	"compress/flate"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/usererr"
)

// A Model is the weights of one set of features. It is read-only.
type Model struct {
	Game     string  `json:"game"`
	Features string  `json:"features"`
	Updates  int64   `json:"updates"`
	Weights  []int16 `json:"-"`
}

// A model file holds, in order: a line with the signature and the version; a
// line of JSON; the weights as varints, under DEFLATE; and the SHA-256 of all
// that. The varints are unsigned in version 1, and signed in version 2, which
// only a model with a negative weight needs.
const (
	signature        = "parlab model "
	unsigned, signed = 1, 2

	maxFeatures = 1 << 24
	maxFileSize = 64 << 20
)

// Encode returns the bytes of the model's file.
func (m *Model) Encode() []byte {
	// None of these calls can fail: the values are plain, and the writer is memory.
	header, _ := json.Marshal(m)
	version, varints := unsigned, []byte(nil)
	if slices.ContainsFunc(m.Weights, func(w int16) bool { return w < 0 }) {
		version = signed
	}
	for _, w := range m.Weights {
		if version == signed {
			varints = binary.AppendVarint(varints, int64(w))
		} else {
			varints = binary.AppendUvarint(varints, uint64(w))
		}
	}
	file := bytes.NewBuffer(fmt.Appendf(nil, "%s%d\n%s\n", signature, version, header))
	deflate, _ := flate.NewWriter(file, flate.HuffmanOnly)
	_, _ = deflate.Write(varints)
	_ = deflate.Close()
	sum := sha256.Sum256(file.Bytes())
	return append(file.Bytes(), sum[:]...)
}

var errDamaged = usererr.Errorf("the model is damaged or cut short; copy or train it again")

// Decode reads a model file.
func Decode(r io.Reader) (*Model, error) {
	file, err := io.ReadAll(io.LimitReader(r, maxFileSize))
	if err != nil {
		return nil, err
	}
	first, _, _ := bytes.Cut(file, []byte("\n"))
	number, ok := strings.CutPrefix(string(first), signature)
	if !ok {
		return nil, usererr.Errorf("this is no model; name a file that parlab train wrote")
	}
	version, _ := strconv.Atoi(number)
	if version > signed {
		return nil, usererr.Newer("the model", version, signed)
	}
	end := len(file) - sha256.Size
	if end <= len(first) || sha256.Sum256(file[:end]) != [sha256.Size]byte(file[end:]) {
		return nil, errDamaged
	}
	return decodeBody(file[len(first)+1:end], version)
}

func decodeBody(body []byte, version int) (*Model, error) {
	header, packed, _ := bytes.Cut(body, []byte("\n"))
	m := new(Model)
	if json.Unmarshal(header, m) != nil {
		return nil, errDamaged
	}
	varints := bufio.NewReader(flate.NewReader(bytes.NewReader(packed)))
	for {
		w, err := readWeight(varints, version)
		if errors.Is(err, io.EOF) {
			m.Weights = slices.Clip(m.Weights)
			return m, nil
		}
		if err != nil || w > maxWeight || w < -maxWeight || len(m.Weights) == maxFeatures {
			return nil, errDamaged
		}
		m.Weights = append(m.Weights, int16(w))
	}
}

func readWeight(r io.ByteReader, version int) (int64, error) {
	if version == signed {
		return binary.ReadVarint(r)
	}
	w, err := binary.ReadUvarint(r)
	return int64(min(w, maxWeight+1)), err
}

// Plays returns an error unless the model is one of that game.
func (m *Model) Plays(g *env.Game) error {
	if err := supports(g); err != nil || g.Name == m.Game {
		return err
	}
	return usererr.Errorf("the model plays %s, not %q; give the agent only sets of its own game", usererr.Quote(m.Game), g.Name)
}

// Fits returns an error unless the model was trained on positions like s.
func (m *Model) Fits(g *env.Game, s env.State) error {
	_, err := m.features(g, s)
	return err
}

func (m *Model) features(g *env.Game, s env.State) (*env.FeatureSet, error) {
	if err := m.Plays(g); err != nil {
		return nil, err
	}
	set, err := g.Features.For(s)
	if err != nil {
		return nil, err
	}
	switch {
	case set.Name != m.Features:
		return nil, usererr.Errorf("the model is for %s puzzles, not %q; give the agent only such sets, or train another", usererr.Quote(m.Features), set.Name)
	case set.Size != len(m.Weights):
		return nil, usererr.Errorf("the model has %d weights, and the game has %d features; train it again", len(m.Weights), set.Size)
	}
	return set, nil
}

// Guesser returns a guesser for positions like s, which belongs to one goroutine.
func (m *Model) Guesser(g *env.Game, s env.State) (env.Guesser, error) {
	set, err := m.features(g, s)
	if err != nil {
		return nil, err
	}
	return compile(g, set, m.Weights)(), nil
}
