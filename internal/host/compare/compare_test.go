package compare

import (
	"cmp"
	"context"
	"math"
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
		Comparison[uint32, ByValue]{Values: compare}.Sort(workers.Default(), x)
	},
	"Sort of slices": func(x []uint32, compare func(a, b uint32) int) {
		boxes := slices.Collect(slices.Chunk(slices.Clone(x), 1))
		defer func() { copy(x, slices.Concat(boxes...)) }()
		Comparison[[]uint32, ByValue]{Values: func(a, b []uint32) int { return compare(a[0], b[0]) }}.Sort(workers.Default(), boxes)
	},
	"SortShared": func(x []uint32, compare func(a, b uint32) int) {
		Comparison[uint32, ByPointer]{Pointers: func(a, b *uint32) int { return compare(*a, *b) }}.SortShared(workers.NewPool(3), x)
	},
}

func TestMergeSortsMatchOracleInFewComparisons(t *testing.T) {
	for name, sort := range mergeSorts {
		for _, pattern := range slices.Concat(sorttest.Patterns, sorttest.Synthetic, []sorttest.Distribution{sorttest.Reversed.With(3), sorttest.Sawtooth.With(100)}) {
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
		for _, n := range []int{shortLimit, 2 * shortLimit, 2*grain + 1} {
			checkPanics(t, name, n, sort, func(x uint32) uint32 { return x % 50 }) // values that repeat are partitioned
			checkPanics(t, name, n, sort, func(x uint32) uint32 { return x })
			checkPanics(t, name, n, sort, func(x uint32) uint32 { return []uint32{0, 2, 1}[min(x%50, 2)] }) // nearly constant
		}
	}
}

func checkPanics(t *testing.T, name string, n int, sort func(x []uint32, compare func(a, b uint32) int), key func(uint32) uint32) {
	for fatal, finished := int64(1), false; !finished; fatal += 1 + fatal/8 {
		x := shuffled(n)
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
				return cmp.Compare(key(a), key(b))
			})
		}()
		if !isPermutation(x) {
			t.Fatalf("%s lost data after a panic at call %d", name, fatal)
		}
	}
}

func TestPatternsAndRepeatsTakeFewComparisons(t *testing.T) {
	const n = 50_000
	for d, most := range map[sorttest.Distribution]float64{
		sorttest.Sorted: 1, sorttest.Constant: 1, sorttest.Reversed: 1, sorttest.Reversed.With(3): 1,
		sorttest.Appended: 1.1, sorttest.Swapped: 1.2, sorttest.PipeOrgan: 2.1, sorttest.Sawtooth: 3.1,
		sorttest.Outliers: 2, sorttest.Few.With(2): 2.5, sorttest.Few.With(16): 5, sorttest.NearlySorted: 4,
		sorttest.Uniform: 1.05 * math.Log2(n),
	} {
		x, calls := sorttest.Keys[uint64](d, n, 1), 0
		Comparison[uint64, ByValue]{Values: func(a, b uint64) int { calls++; return cmp.Compare(a, b) }}.Sort(workers.Default(), x)
		if got := float64(calls) / n; !slices.IsSorted(x) || got > most {
			t.Errorf("%s: %.2f comparisons for each element, want at most %.2f; sorted: %v", d, got, most, slices.IsSorted(x))
		}
	}
}

func TestSmallBufferIsReusedAndKeepsNothingAlive(t *testing.T) {
	s := sorter[*int, ByValue]{most: 100}
	reused := false
	for range 100 { // a sync.Pool may drop what it is given
		buffer := s.room(50)
		buffer[49] = new(1)
		if s.release(); buffer[49] != nil {
			t.Fatal("an idle buffer holds a pointer")
		}
		reused = reused || &s.room(40)[0] == &buffer[0]
		s.release()
	}
	if !reused {
		t.Error("every buffer was new")
	}
}

func TestCancelledSortStopsSoonAndLeavesAPermutation(t *testing.T) {
	const n = 1 << 16
	for _, d := range []sorttest.Distribution{sorttest.Uniform, sorttest.Few, sorttest.Sorted, sorttest.Reversed.With(3), sorttest.Sawtooth, sorttest.NearlySorted} {
		keys := sorttest.Keys[uint64](d, n, 1)
		for at, calls := 1, n; at < calls; at *= 3 {
			ctx, cancel := context.WithCancel(t.Context())
			x := indices(n)
			calls = 0
			Comparison[uint32, ByValue]{Context: ctx, Values: func(a, b uint32) int {
				if calls++; calls == at {
					cancel()
				}
				return cmp.Compare(keys[a], keys[b])
			}}.Sort(workers.Default(), x)
			cancel()
			if !isPermutation(x) || calls > at+32*pollEvery {
				t.Fatalf("%s, cancelled at call %d, made %d; a permutation: %v", d, at, calls, isPermutation(x))
			}
			calls = max(calls, min(4*at, 8*n))
		}
	}
}
