package experiments

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/env/puzzlefile"
	"github.com/parlab/parlab/internal/progress"
	"github.com/parlab/parlab/internal/specfile"
	"github.com/parlab/parlab/internal/textio"
	"github.com/parlab/parlab/internal/usererr"
)

// scan yields the puzzles of one of the set's files, and then notes the
// checksum of the very bytes that it read.
func (s *set) scan(spec *specfile.File, path string) iter.Seq2[puzzlefile.Entry, error] {
	return func(yield func(puzzlefile.Entry, error) bool) {
		file, err := textio.Open(spec.Path(path))
		if err != nil {
			yield(puzzlefile.Entry{}, err)
			return
		}
		defer func() { _ = file.Close() }()
		options := puzzlefile.Options{Game: s.Game, Frame: env.Frame{Goal: s.Goal, TopFirst: s.TopFirst, Capacity: s.Capacity, Zero: s.Zero}}
		hash := sha256.New()
		// Errors are stored, so they name the file as the spec does, whatever the working folder.
		for entry, err := range puzzlefile.Read(path, io.TeeReader(file, hash), options) {
			if !yield(entry, err) {
				return
			}
		}
		s.inputs[path] = hex.EncodeToString(hash.Sum(nil))
	}
}

func (s *set) readExcluded(spec *specfile.File) error {
	s.barred = new(env.Barred)
	for _, path := range s.Exclude {
		for entry, err := range s.scan(spec, path) {
			if err = cmp.Or(err, entry.Err); err != nil {
				return err
			}
			s.barred.Add(entry.Game, entry.State)
		}
	}
	return nil
}

func (s *set) readFile(spec *specfile.File) error {
	if s.table.Has("par") {
		return s.table.Errorf("par", "par narrows what a preset deals; to narrow a file, filter what 'parlab solve' prints for it")
	}
	for entry, err := range s.scan(spec, s.File) {
		switch {
		case err != nil:
			return s.table.At("file", err)
		case !s.takes(&entry):
			continue
		case len(s.entries) == puzzlefile.MaxLoaded:
			return s.table.Errorf("file", "%s has more than %d puzzles, which is the limit; split it", usererr.Quote(s.File), puzzlefile.MaxLoaded)
		case entry.Err == nil && !slices.Contains(s.games, entry.Game):
			s.games = append(s.games, entry.Game)
		}
		kept := entry
		kept.Extra = nil
		s.entries = append(s.entries, &kept)
	}
	switch {
	case len(s.entries) == 0:
		return s.table.Errorf("file", "no puzzle of %s is left to play; check the file, and any level or exclude", usererr.Quote(s.File))
	case len(s.games) == 0:
		return s.table.At("file", s.entries[0].Err)
	case len(s.entries) < s.Count:
		return s.table.Errorf("count", "count is %d, but %s gives only %d puzzles; lower it, or leave it out to take all",
			s.Count, usererr.Quote(s.File), len(s.entries))
	}
	s.Count, s.Nodes = len(s.entries), cmp.Or(s.Nodes, defaultNodes)
	return nil
}

func (s *set) takes(entry *puzzlefile.Entry) bool {
	if s.Count > 0 && len(s.entries) == s.Count {
		return false
	}
	return entry.Err != nil || (s.Level == 0 || s.Level == entry.Level) && !s.barred.Has(entry.Game, entry.State)
}

// prove searches one of the file's puzzles. Of those that are unsolvable only as
// they were read, it remarks on one.
func (s *set) prove(ctx context.Context, entry *puzzlefile.Entry, tables env.Tables) (env.Puzzle, error) {
	p, err := entry.Prove(ctx, env.Search{Nodes: s.Nodes, Tables: tables})
	if p.Status == env.Unsolvable && !s.doubted.Load() {
		if doubt := entry.Doubt(ctx); doubt != "" && !s.doubted.Swap(true) {
			progress.Notef(ctx, "%v", textio.At(s.File, entry.Line, usererr.Errorf("unsolvable: %s", flagsAsKeys.Replace(doubt))))
		}
	}
	return p, err
}

// flagsAsKeys rewords advice about the flags of parlab solve for a spec.
var flagsAsKeys = strings.NewReplacer("--goal gap-first", `the set's goal = "gap-first"`, "--top-first", "the set's top_first = true")

func invalidRow(entry *puzzlefile.Entry) store.Puzzle {
	row := store.Puzzle{Level: entry.Level, Puzzle: strings.ToValidUTF8(entry.Text, "\uFFFD"), Status: invalid, Error: entry.Err.Error()}
	if entry.Game != nil {
		row.Game = entry.Game.Name
	}
	return row
}

// invalidPuzzles returns an error if the files hold any.
func (s *Study) invalidPuzzles() error {
	var faults []error
	for _, set := range s.sets {
		for _, entry := range set.entries {
			if entry.Err != nil {
				faults = append(faults, set.table.At("file", entry.Err))
			}
		}
	}
	if len(faults) == 0 {
		return nil
	}
	return usererr.Errorf("%w\ninvalid puzzles, %d in all, are stored with their errors, and nobody plays them", faults[0], len(faults))
}
