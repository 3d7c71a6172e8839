package rowid

import (
	"slices"
	"testing"
)

func TestEveryPartOfAnIdentityChangesTheID(t *testing.T) {
	ids := []string{
		Episode(1, "ab", 1, "c", 11), Episode(2, "ab", 1, "c", 11), Episode(1, "a", 1, "bc", 11),
		Episode(1, "ab", 11, "c", 1), Episode(1, "c", 1, "ab", 11), Episode(1, "ab", 1, "d", 11),
		Puzzle(1, "ab", 1), Puzzle(2, "ab", 1), Puzzle(1, "a", 1), Puzzle(1, "ab", 2),
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(ids))); len(distinct) != len(ids) {
		t.Errorf("ids repeat: %q", ids)
	}
}
