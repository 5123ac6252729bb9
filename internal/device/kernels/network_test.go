package kernels

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// A network that sorts every input of zeros and ones sorts every input.
func TestSortingNetworkSortsZerosAndOnes(t *testing.T) {
	for n := 1; n <= 16; n++ {
		network := sortingNetwork(n)
		for input := range 1 << n {
			bits := input
			for _, c := range network {
				if bits>>c[0]&1 > bits>>c[1]&1 {
					bits ^= 1<<c[0] | 1<<c[1]
				}
			}
			if zeros := bits ^ (1<<n - 1); zeros&(zeros+1) != 0 {
				t.Fatalf("%d places: %b became %b", n, input, bits)
			}
		}
	}
}

func TestLongSortingNetworks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := 17; n <= 64; n++ {
		network := sortingNetwork(n)
		for range 200 {
			x := random.Perm(n)
			for _, c := range network {
				x[c[0]], x[c[1]] = min(x[c[0]], x[c[1]]), max(x[c[0]], x[c[1]])
			}
			if !slices.IsSorted(x) {
				t.Fatalf("%d places: %v", n, x)
			}
		}
	}
}

func TestMergingNetworkJoinsAnyHalvesOfZerosAndOnes(t *testing.T) {
	for n := 2; n <= 33; n++ {
		half := (n + 1) / 2
		for ones := range (half + 1) * (n - half + 1) {
			x := make([]int, n)
			for i := range x {
				if i < half && i >= ones%(half+1) || i >= half+ones/(half+1) {
					x[i] = 1
				}
			}
			for _, c := range mergingNetwork(n) {
				x[c[0]], x[c[1]] = min(x[c[0]], x[c[1]]), max(x[c[0]], x[c[1]])
			}
			if !slices.IsSorted(x) {
				t.Fatalf("%d places: %v", n, x)
			}
		}
	}
}
