package permute

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/layout"
)

func indices(n int) []uint32 {
	perm := make([]uint32, n)
	layout.Iota(perm, 0)
	return perm
}

func shuffled(n int) []uint32 {
	perm := indices(n)
	rand.New(rand.NewPCG(3, uint64(n))).Shuffle(n, func(i, j int) { perm[i], perm[j] = perm[j], perm[i] })
	return perm
}

func TestInPlace(t *testing.T) {
	for n := range 100 {
		reversed, rotated := indices(n), indices(n)
		slices.Reverse(reversed)
		rotated = slices.Concat(rotated[min(n, 1):], rotated[:min(n, 1)])
		for _, perm := range [][]uint32{indices(n), reversed, rotated, shuffled(n)} {
			x := indices(n)
			if InPlace(x, slices.Clone(perm)); !slices.Equal(x, perm) {
				t.Fatalf("InPlace by %v gave %v", perm, x)
			}
		}
	}
}
