package kernels

import (
	"math/rand/v2"
	"slices"
	"strings"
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

func TestKeysAloneTakeNoMemoryForValues(t *testing.T) {
	sort := Sort{Elements: Elements{Key: KeyFormat{Words: 1, Float: true}}, Block: Block{Size: 256, KeysPerThread: 16}}
	for _, v := range []Variant{MergeTile{sort}, MergePass{sort, 32}, BitonicTile{sort}} {
		shader := Shader(v)
		if strings.Contains(shader.Source, "values_") || WorkgroupBytes(v) > 4*sort.Block.Tile()+16 {
			t.Errorf("%s binds values, or takes %d bytes for %d keys", shader.Name, WorkgroupBytes(v), sort.Block.Tile())
		}
	}
}
