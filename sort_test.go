package lanesort_test

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/lanesort/lanesort"
)

// sortLengths lie on both sides of each change of method on one thread.
var sortLengths = []int{0, 1, 2, 3, 12, 13, 15, 16, 24, 25, 100, 128, 129, 256, 257, 5000}

func drawn[E any](n int, draw func(r *rand.Rand) E) []E {
	r := rand.New(rand.NewPCG(4, uint64(n)))
	x := make([]E, n)
	for i := range x {
		x[i] = draw(r)
	}
	return x
}

// A label has a pointer, and the place of its key. It is one type for all keys, since
// each type of element takes a second to compile.
type label struct {
	place  int
	unique *int
}

// checkGenericSorts holds the sorts that need no Sorter to slices.SortStableFunc.
func checkGenericSorts[K cmp.Ordered](t *testing.T, lengths []int, draw func(*rand.Rand) K, same func(a, b K) bool) {
	t.Helper()
	for _, n := range lengths {
		keys, input := drawn(n, draw), generated(n, func(i int) label { return label{i, &i} })
		key := func(e *label) K { return keys[e.place] }
		byKey := func(a, b label) int { return cmp.Compare(key(&a), key(&b)) }
		want := slices.Clone(input)
		slices.SortStableFunc(want, byKey)

		sorted := slices.Clone(keys)
		lanesort.Sort(sorted)
		if !slices.EqualFunc(sorted, want, func(a K, b label) bool { return same(a, key(&b)) }) ||
			!slices.EqualFunc(lanesort.Sorted(slices.Values(keys)), sorted, same) {
			t.Errorf("Sort or Sorted of %d %T is wrong", n, keys)
		}
		for name, sort := range map[string]func(x []label){
			"SortBy":           func(x []label) { lanesort.SortBy(x, key) },
			"SortFunc":         func(x []label) { lanesort.SortFunc(x, byKey) },
			"Order.Sort":       lanesort.By(key).Sort,
			"ParallelSortFunc": func(x []label) { lanesort.ParallelSortFunc(x, func(a, b *label) int { return byKey(*a, *b) }) },
		} {
			x := slices.Clone(input)
			if sort(x); !slices.Equal(x, want) {
				t.Errorf("%s of %d %T is wrong", name, n, keys)
			}
		}
	}
}

func checkIntegerSorts[K lanesort.Number](t *testing.T) {
	t.Helper()
	checkGenericSorts(t, sortLengths, func(r *rand.Rand) K { return K(int64(r.Uint64()) >> r.IntN(64)) }, identical)
}

func TestGenericSortsOnEveryKeyType(t *testing.T) {
	type (
		serial  int32
		celsius float32
		name    string
	)
	checkIntegerSorts[int8](t)
	checkIntegerSorts[uint8](t)
	checkIntegerSorts[int16](t)
	checkIntegerSorts[uint16](t)
	checkIntegerSorts[serial](t)
	checkIntegerSorts[uint32](t)
	checkIntegerSorts[int64](t)
	checkIntegerSorts[uint64](t)
	checkIntegerSorts[int](t)
	checkIntegerSorts[uintptr](t)

	float := func(r *rand.Rand) float64 {
		special := []float64{0, math.NaN(), math.Inf(1), 1, r.NormFloat64(), r.NormFloat64()}
		return math.Copysign(special[r.IntN(len(special))], r.Float64()-0.5)
	}
	checkGenericSorts(t, sortLengths, float, func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) })
	checkGenericSorts(t, sortLengths, func(r *rand.Rand) celsius { return celsius(float(r)) },
		func(a, b celsius) bool { return math.Float32bits(float32(a)) == math.Float32bits(float32(b)) })
	checkGenericSorts(t, sortLengths, func(r *rand.Rand) name { return name(madeUpWord(r)[:r.IntN(5)]) }, identical)
}

func TestSortBytesIsStableAndMovesNoBytes(t *testing.T) {
	type blob []byte
	for _, n := range sortLengths {
		got := drawn(n, func(r *rand.Rand) blob {
			key := make(blob, r.IntN(12), 12)
			for i := range key {
				key[i] = []byte{0, 0, 0xFF}[r.IntN(3)]
			}
			return key
		})
		want := slices.Clone(got)
		slices.SortStableFunc(want, func(a, b blob) int { return bytes.Compare(a, b) })
		if lanesort.SortBytes(got); !slices.EqualFunc(got, want, func(a, b blob) bool { return len(a) == len(b) && &a[:12][0] == &b[:12][0] }) {
			t.Errorf("SortBytes of %d is wrong", n)
		}
	}
}

// Patterns take short cuts of their own, and more of them under the purego tag.
func TestSortOfPatternsKeepsTies(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	sameBits := func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
	for name, pattern := range map[string]func(i, n int) int{
		"rising":            func(i, n int) int { return (i - n/2) / 3 },
		"falling":           func(i, n int) int { return n/2 - i },
		"falling with ties": func(i, n int) int { return (n/2 - i) / 3 },
		"constant":          func(int, int) int { return 0 },
		"teeth":             func(i, n int) int { return i%(n/3+1) - 2 },
		"pipe organ":        func(i, n int) int { return min(i, n-i) - 2 },
	} {
		for _, n := range sortLengths[1:] {
			for strays := range 12 {
				x := make([]float64, n)
				for i := range x {
					value := float64(pattern(i, n))
					x[i] = math.Copysign(value, cmp.Or(value, r.Float64()-0.5))
				}
				for range strays {
					x[r.IntN(n)] = []float64{math.NaN(), math.Copysign(0, -1), 0, r.NormFloat64() * float64(n)}[r.IntN(4)]
				}
				want := slices.Clone(x)
				slices.SortStableFunc(want, cmp.Compare)
				if lanesort.Sort(x); !slices.EqualFunc(x, want, sameBits) {
					t.Errorf("%d %s with %d strays are wrong", n, name, strays)
				}
			}
		}
	}
}

func TestGenericSortsOnSeveralThreads(t *testing.T) {
	if testing.Short() {
		t.Skip("sorts long inputs")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	checkGenericSorts(t, []int{300_000}, func(r *rand.Rand) int32 { return int32(r.NormFloat64() * 1e4) }, identical)
	checkGenericSorts(t, []int{50_000}, func(r *rand.Rand) string { return "https://" + madeUpWord(r) }, identical)
}

func TestSortOfStringsThatDifferVeryLate(t *testing.T) {
	long := strings.Repeat("a", 1<<20) + "b"
	x := drawn(300, func(r *rand.Rand) string { return long[r.IntN(len(long)):] })
	lanesort.Sort(x)
	if !slices.IsSortedFunc(x, func(a, b string) int { return len(b) - len(a) }) {
		t.Error("the strings are not sorted")
	}
}

func TestSortOfFewNumbersAllocatesNothing(t *testing.T) {
	for _, n := range []int{2, 13, 100, 256} {
		ints, floats := drawn(n, (*rand.Rand).Int), drawn(n, (*rand.Rand).Float32)
		x, y := slices.Clone(ints), slices.Clone(floats)
		allocations := testing.AllocsPerRun(10, func() {
			lanesort.Sort(x[:copy(x, ints)])
			lanesort.Sort(y[:copy(y, floats)])
		})
		if allocations != 0 {
			t.Errorf("sorting %d numbers allocated %v times", n, allocations)
		}
	}
}

func TestSortByAsksForEachKeyOnceBeforeMovingAnything(t *testing.T) {
	for _, n := range sortLengths[1:] {
		input := drawn(n, (*rand.Rand).Int)
		x, calls := slices.Clone(input), 0
		key := func(e *int) int {
			if e != &x[calls] {
				t.Fatalf("call %d of %d is for another element", calls, n)
			}
			calls++
			return *e
		}
		func() {
			defer func() {
				if recover() != "last" || !slices.Equal(x, input) {
					t.Errorf("a panic in the last of %d keys was lost, or changed x", n)
				}
			}()
			lanesort.SortBy(x, func(e *int) string {
				if key(e); calls == n {
					panic("last")
				}
				return strconv.Itoa(*e)
			})
		}()
		calls = 0
		if lanesort.SortBy(x, key); calls != n {
			t.Errorf("%d calls for %d elements", calls, n)
		}
	}
}

func TestSortsKeepPointersAliveAcrossGoroutinesAndCollections(t *testing.T) {
	var sorters sync.WaitGroup
	for range 16 {
		sorters.Go(func() {
			x := drawn(3000, func(r *rand.Rand) *string { return new(fmt.Sprint(r.Int())) })
			lanesort.SortBy(x, func(e **string) int { return len(**e) })
			runtime.GC()
			lanesort.SortBy(x, func(e **string) string { return **e })
			runtime.GC()
			want := drawn(len(x), func(r *rand.Rand) string { return fmt.Sprint(r.Int()) })
			if lanesort.Sort(want); !slices.IsSorted(want) || !slices.EqualFunc(x, want, func(a *string, b string) bool { return *a == b }) {
				t.Error("the strings changed or are not sorted")
			}
		})
	}
	sorters.Wait()
}
