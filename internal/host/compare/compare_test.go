package compare

import (
	"cmp"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/sorttest"
	"github.com/lanesort/lanesort/internal/workers"
)

func indices(n int) []uint32 {
	perm := make([]uint32, n)
	layout.Iota(perm, 0)
	return perm
}

func shuffled(n int) []uint32 {
	x := indices(n)
	rand.New(rand.NewPCG(3, uint64(n))).Shuffle(n, func(i, j int) { x[i], x[j] = x[j], x[i] })
	return x
}

func isPermutation(x []uint32) bool {
	return slices.Equal(slices.Sorted(slices.Values(x)), indices(len(x)))
}

// mergeSorts are the ways to sort by a comparison.
var mergeSorts = map[string]func(x []uint32, compare func(a, b uint32) int){
	"Sort": func(x []uint32, compare func(a, b uint32) int) {
		Comparison[uint32]{Values: compare}.Sort(workers.Default(), x)
	},
	"SortShared": func(x []uint32, compare func(a, b uint32) int) {
		Comparison[uint32]{Pointers: func(a, b *uint32) int { return compare(*a, *b) }}.SortShared(workers.NewPool(3), x)
	},
}

func TestMergeSortsMatchOracleInFewComparisons(t *testing.T) {
	for name, sort := range mergeSorts {
		for _, pattern := range slices.Concat(sorttest.Patterns, sorttest.Synthetic) {
			for _, n := range []int{0, 1, 2, 16, 17, 33, 100, 4*grain + 1} {
				keys, x := sorttest.Keys[uint64](pattern, n, 1), indices(n)
				var calls atomic.Int64
				sort(x, func(a, b uint32) int {
					calls.Add(1)
					return cmp.Compare(keys[a], keys[b])
				})
				if !isPermutation(x) || !slices.IsSortedFunc(x, func(a, b uint32) int { return cmp.Or(cmp.Compare(keys[a], keys[b]), cmp.Compare(a, b)) }) {
					t.Fatalf("%s of %d %s is wrong", name, n, pattern)
				}
				if most := 2 * n * bits.Len(uint(n)); int(calls.Load()) > most {
					t.Errorf("%s of %d %s took %d comparisons, want at most %d", name, n, pattern, calls.Load(), most)
				}
			}
		}
	}
}

func TestInconsistentComparisonLeavesAPermutation(t *testing.T) {
	liars := map[string]func(a, b uint32) int{
		"random":      func(_, _ uint32) int { return rand.IntN(3) - 1 },
		"mostly less": func(_, _ uint32) int { return rand.IntN(20) - 18 },
		"always less": func(_, _ uint32) int { return -1 },
		"cyclic":      func(a, b uint32) int { return int((a%3+4-b%3)%3) - 1 },
	}
	for name, sort := range mergeSorts {
		for liar, compare := range liars {
			for n := 0; n < 5*grain; n += 1 + n/3 {
				x := shuffled(n)
				if sort(x, compare); !isPermutation(x) {
					t.Fatalf("%s of %d by a %s comparison lost data", name, n, liar)
				}
			}
		}
	}
}

func TestPanickingComparisonLeavesAPermutation(t *testing.T) {
	for name, sort := range mergeSorts {
		for fatal, finished := int64(1), false; !finished; fatal += 1 + fatal/8 {
			x := shuffled(2*grain + 1)
			var calls atomic.Int64
			func() {
				defer func() {
					finished = calls.Load() < fatal
					if cause := recover(); (cause == "fatal") == finished {
						t.Fatalf("%s, panicking at call %d of %d, raised %v", name, fatal, calls.Load(), cause)
					}
				}()
				sort(x, func(a, b uint32) int {
					if calls.Add(1) == fatal {
						panic("fatal")
					}
					return cmp.Compare(a, b)
				})
			}()
			if !isPermutation(x) {
				t.Fatalf("%s lost data after a panic at call %d", name, fatal)
			}
		}
	}
}
