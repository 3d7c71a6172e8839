package tidy

import (
	"slices"
	"testing"
)

func featuresOfText(t *testing.T, text string) []int32 {
	t.Helper()
	r, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return slices.Sorted(slices.Values(presentFeatures(r, nil)))
}

func TestFeaturesSeeTheRoomButNotItsLabels(t *testing.T) {
	room := featuresOfText(t, "BBDC/CCAA/BBDA/ADD/C")
	if twin := featuresOfText(t, "A/CDD/BBDC/AACC/BBDA"); !slices.Equal(room, twin) {
		t.Errorf("a room has the features %v, and its twin %v", room, twin)
	}
	if other := featuresOfText(t, "BBDC/CCAA/BBDA/ADDC/-"); slices.Equal(room, other) {
		t.Errorf("two different rooms have the features %v", room)
	}
	if solved := featuresOfText(t, "AAAA/-/BBBB"); len(solved) > 0 {
		t.Errorf("a solved room has the features %v", solved)
	}
}
