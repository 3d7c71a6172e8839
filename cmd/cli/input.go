package cli

import (
	"context"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/parlab/parlab/env/puzzlefile"
	"github.com/parlab/parlab/internal/textio"
	"github.com/parlab/parlab/internal/usererr"
)

// pathLike matches an argument that was surely meant as a file: one that starts
// as a path does, ends in an extension, or is a single word.
var (
	oneWord  = regexp.MustCompile(`^[A-Za-z][\w-]*$`)
	pathLike = regexp.MustCompile(`^(\.{0,2}|~)[/\\]|\.[A-Za-z]\w*$|` + oneWord.String())
)

const standardInput = "standard input"

// openPuzzles opens what the arguments name: standard input, a file, or a puzzle
// itself, which the shell may have cut at its spaces. A puzzle has no name.
func openPuzzles(cmd *cobra.Command, args []string) (name string, r io.ReadCloser, err error) {
	text := strings.Join(args, " ")
	if len(args) == 0 || text == "-" {
		return standardInput, io.NopCloser(textio.Until(cmd.Context(), cmd.InOrStdin())), nil
	}
	if _, err := os.Stat(args[0]); err == nil && len(args) > 1 && pathLike.MatchString(args[0]) {
		return "", nil, usererr.Errorf("%d files are named; give one, or join them on standard input", len(args))
	}
	if _, err := os.Stat(text); err == nil || pathLike.MatchString(text) && !isPuzzle(cmd.Context(), text) {
		file, err := textio.Open(text)
		return textio.Printable(text), file, err
	}
	return "", io.NopCloser(strings.NewReader(text)), nil
}

// isPuzzle reports whether some game reads text, which may be a word in a game that was added.
func isPuzzle(ctx context.Context, text string) bool {
	_, err := puzzlefile.Options{}.Parse(ctx, text)
	return err == nil
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func isRegularFile(stream any) bool {
	file, ok := stream.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode().IsRegular()
}
