package lanesort_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/sorttest"
)

func ExampleNth() {
	latencies := []float64{12.5, 3.1, 48, 7.7, 5.2}
	fmt.Println(lanesort.Nth(latencies, len(latencies)/2), latencies)
	// Output: 7.7 [12.5 3.1 48 7.7 5.2]
}

func checkNth[E cmp.Ordered](t *testing.T, r *rand.Rand, d sorttest.Distribution, input []E, same func(a, b E) bool) {
	t.Helper()
	n, x, want := len(input), slices.Clone(input), slices.Clone(input)
	lanesort.Sort(want)
	for _, k := range []int{0, n / 2, n - 1, r.IntN(n), r.IntN(n), r.IntN(n) / 20} {
		if got := lanesort.Nth(x, k); !same(got, want[k]) || !slices.EqualFunc(x, input, same) {
			t.Fatalf("Nth(%d %T of %s, %d) = %v, want %v with the keys left alone", n, got, d, k, got, want[k])
		}
	}
}

func checkNthNumber[E sorttest.Number](t *testing.T, r *rand.Rand, d sorttest.Distribution, n int) {
	t.Helper()
	checkNth(t, r, d, sorttest.Keys[E](d, n, r.Uint64()), func(a, b E) bool { return sorttest.Bits(a) == sorttest.Bits(b) })
}

func TestNthIsWhatSortPutsThere(t *testing.T) {
	defer simd.Use(simd.Active())
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	r := rand.New(rand.NewPCG(7, 8))
	for _, path := range simd.Available() {
		simd.Use(path)
		for _, d := range sorttest.All {
			n := 1 + r.IntN(12_000)>>r.IntN(3)
			checkNthNumber[int8](t, r, d, n)
			checkNthNumber[uint16](t, r, d, n)
			checkNthNumber[int32](t, r, d, n)
			checkNthNumber[uint64](t, r, d, n)
			checkNthNumber[float32](t, r, d, n)
			checkNthNumber[float64](t, r, d, n)
		}
	}
	checkNthNumber[int16](t, r, sorttest.Normal, 70_000)
	checkNthNumber[int](t, r, sorttest.Narrow, layout.MinShared)
	checkNthNumber[float32](t, r, sorttest.Uniform, layout.MinShared)
	for _, d := range sorttest.All {
		var words []string
		for _, key := range sorttest.Keys[uint32](d, 1+r.IntN(6000), 1) {
			words = append(words, strconv.Itoa(int(key >> 1))[1:])
		}
		checkNth(t, r, d, words, func(a, b string) bool { return a == b })
	}
}

// So many calls meet samples that miss the answer.
func TestNthAtEveryPosition(t *testing.T) {
	x := rand.New(rand.NewPCG(9, 10)).Perm(3000)
	for k := range x {
		if got := lanesort.Nth(x, k); got != k {
			t.Fatalf("Nth(%d) = %d", k, got)
		}
	}
}

func TestNthOutOfRangePanics(t *testing.T) {
	for _, k := range []int{-1, 3} {
		func() {
			defer func() {
				if _, ok := recover().(runtime.Error); !ok {
					t.Errorf("position %d of 3 raised no error of range", k)
				}
			}()
			lanesort.Nth([]int{3, 1, 2}, k)
		}()
	}
}
