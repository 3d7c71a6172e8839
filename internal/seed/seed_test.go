package seed

import "testing"

// The value is SplitMix64's published first output for the state 0.
func TestMixIsSplitMix64(t *testing.T) {
	if got := Mix(0); got != 0xe220a8397b1dcdaf {
		t.Errorf("Mix(0) = %#x", got)
	}
}

func TestPathsDoNotCollide(t *testing.T) {
	seen := map[Seed]bool{}
	for root := range Seed(30) {
		children := []Seed{root.Name(""), root.Name("ab"), root.Name("ba"), root.Name("a").Name("b")}
		for i := range 30 {
			children = append(children, root.Index(i), root.Index(i).Index(0), root.Name("ab").Index(i))
		}
		for _, child := range children {
			if seen[child] {
				t.Fatalf("two paths lead to %#x", child)
			}
			seen[child] = true
		}
	}
}
