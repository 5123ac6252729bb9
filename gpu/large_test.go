package gpu_test

import (
	"math"
	"os"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/gpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
	"github.com/lanesort/lanesort/internal/sorttest"
	"github.com/lanesort/lanesort/internal/workers"
)

func inParallel(n int, body func(lo, hi int)) {
	workers.Default().AllRanges(n, 1<<18, body)
}

// fingerprint is the same for any order of the same keys.
func fingerprint(keys []uint32) uint64 {
	var total atomic.Uint64
	inParallel(len(keys), func(lo, hi int) {
		var sum uint64
		for _, key := range keys[lo:hi] {
			sum += sorttest.Mix(uint64(key))
		}
		total.Add(sum)
	})
	return total.Load()
}

// sortLarge sorts n keys, and checks that they end as the same keys in ascending order.
func sortLarge(t *testing.T, n int, key func(i int) uint32, opts ...lanesort.Option) {
	s := newSorter(t, gpu.Config{})
	keys := make([]uint32, n)
	inParallel(n, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			keys[i] = key(i)
		}
	})
	before, start := fingerprint(keys), time.Now()
	must(t, lanesort.Keys(t.Context(), s, keys, opts...))
	t.Logf("%d keys on %s in %v", n, s.Info().Device, time.Since(start))
	inParallel(n, func(lo, hi int) {
		if !slices.IsSorted(keys[max(lo-1, 0):hi]) {
			t.Errorf("keys %d to %d are out of order", lo, hi)
		}
	})
	if fingerprint(keys) != before {
		t.Error("the keys are not those that went in")
	}
}

func TestMoreThanOneBinding(t *testing.T) {
	adapters, err := gpu.Adapters(0)
	webgputest.Check(t, err)
	n := adapters[0].BindingBytes/4 + 1
	if testing.Short() || n > 1<<26 && os.Getenv("LANESORT_HUGE") == "" {
		t.Skipf("it takes %d MiB; run without -short, and past 512 MiB set LANESORT_HUGE=1", 8*n>>20)
	}
	// Below the compared bits lies the position, so only a stable sort ascends.
	sortLarge(t, int(n), func(i int) uint32 { return uint32(sorttest.Mix(uint64(i)))<<30 | uint32(i) }, lanesort.Bits(30, 32))
}

func TestMoreThanTwoBillionKeys(t *testing.T) {
	n := int64(1<<31 + 1)
	if os.Getenv("LANESORT_HUGE") == "" || n > math.MaxInt {
		t.Skip("it takes 24 GiB and a 64-bit machine; set LANESORT_HUGE=1")
	}
	sortLarge(t, int(n), func(i int) uint32 { return uint32(sorttest.Mix(uint64(i))) })
}
