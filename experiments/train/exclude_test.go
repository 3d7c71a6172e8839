package train

import (
	"os"
	"testing"
)

func TestExcludeReadsABoardThatIsWrittenGapFirst(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("one.txt", []byte("1 0 2/3 4 5/6 7 8"), 0o666); err != nil {
		t.Fatal(err)
	}
	s, err := Parse("[train]\npreset = 'tiles-3x3'\nexclude = 'one.txt'\ngoal = 'gap-first'")
	if err != nil {
		t.Fatal(err)
	}
	game := s.preset.Game()
	if board, err := game.Parse("1 2 3/4 5 6/7 0 8"); err != nil || !s.excluded.Has(game, board) {
		t.Errorf("%s is not excluded: %v", board, err)
	}
}
