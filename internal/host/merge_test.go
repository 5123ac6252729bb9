package host

import (
	"cmp"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/lanesort/lanesort/internal/workers"
)

// mergeSorts are the ways to sort by a comparison.
var mergeSorts = map[string]func(x []uint32, compare func(a, b uint32) int){
	"Sort": func(x []uint32, compare func(a, b uint32) int) { Comparison[uint32]{Values: compare}.Sort(x) },
	"SortShared": func(x []uint32, compare func(a, b uint32) int) {
		Comparison[uint32]{Pointers: func(a, b *uint32) int { return compare(*a, *b) }}.SortShared(workers.NewPool(3), x)
	},
}

func TestMergeSortsMatchOracleInFewComparisons(t *testing.T) {
	shrinkLimits(t, false)
	for name, sort := range mergeSorts {
		for pattern := range patterns {
			for _, n := range []int{0, 1, 2, 16, 17, 33, 100, 2049} {
				keys, x := generate[uint64](pattern, n), indices(n)
				var calls atomic.Int64
				sort(x, func(a, b uint32) int {
					calls.Add(1)
					return cmp.Compare(keys[a], keys[b])
				})
				if !slices.Equal(x, stablePerm(keys, cmp.Compare)) {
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
	shrinkLimits(t, false)
	liars := map[string]func(a, b uint32) int{
		"random":      func(_, _ uint32) int { return rand.IntN(3) - 1 },
		"mostly less": func(_, _ uint32) int { return rand.IntN(20) - 18 },
		"always less": func(_, _ uint32) int { return -1 },
		"cyclic":      func(a, b uint32) int { return int((a%3+4-b%3)%3) - 1 },
	}
	for name, sort := range mergeSorts {
		for liar, compare := range liars {
			for n := 0; n < 3000; n += 1 + n/3 {
				x := shuffled(n)
				if sort(x, compare); !isPermutation(x) {
					t.Fatalf("%s of %d by a %s comparison lost data", name, n, liar)
				}
			}
		}
	}
}

func TestPanickingComparisonLeavesAPermutation(t *testing.T) {
	shrinkLimits(t, false)
	for name, sort := range mergeSorts {
		for fatal, finished := int64(1), false; !finished; fatal += 7 {
			x := shuffled(150)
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
