//go:build !race

// The race detector makes sync.Pool drop items, so reuse cannot be measured under it.

package cpu_test

import (
	"cmp"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"testing"
	"time"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/internal/host/few"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/sorttest"
	"github.com/lanesort/lanesort/internal/workers"
)

func TestReusedSorterAllocatesNothing(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	s, ctx := newSorter(t, 1), t.Context()
	for _, n := range []int{100, 20_000} {
		input := random(n, (*rand.Rand).Float32)
		keys, perm, names, offsets := make([]float32, n), make([]int, n), make([]string, n), []int32{0, 7, int32(n)}
		for name, call := range map[string]func() error{
			"Keys":        func() error { return lanesort.Keys(ctx, s, keys, lanesort.Descending()) },
			"Pairs":       func() error { return lanesort.Pairs(ctx, s, keys, perm) },
			"wide values": func() error { return lanesort.Pairs(ctx, s, keys, names) },
			"Perm":        func() error { return lanesort.Perm(ctx, s, keys, perm) },
			"TopK":        func() error { return lanesort.TopK(ctx, s, keys, 5, perm[:5]) },
			"Segments":    func() error { return lanesort.Keys(ctx, s, keys, lanesort.Segments(offsets)) },
			"Axis":        func() error { return lanesort.Perm(ctx, s, keys, perm, lanesort.Axis([]int{n / 10, 10}, 0)) },
			"LowMemory":   func() error { return lanesort.Perm(ctx, s, keys[:100], perm[:100], lanesort.LowMemory()) },
			"Gather":      func() error { return lanesort.Gather(keys[:2], input, offsets[:2]) },
		} {
			// The mean is rounded down, so the runtime's own few allocations do not count.
			if allocations := testing.AllocsPerRun(20, func() { copy(keys, input); must(t, call()) }); allocations > 0 {
				t.Errorf("%s of %d keys: %v allocations", name, n, allocations)
			}
		}
	}
}

func TestLowMemoryAndTopKDoNotCopyTheKeys(t *testing.T) {
	const n = 1 << 21
	perm := make([]uint32, n)
	for name, keys := range map[string][]uint32{
		"uniform":  random(n, (*rand.Rand).Uint32),
		"constant": make([]uint32, n),
	} {
		// A fresh Sorter has no scratch, so it must allocate all that it uses.
		allocated := func(call func(s lanesort.Sorter) error) uint64 {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			must(t, call(newSorter(t, 2)))
			runtime.ReadMemStats(&after)
			return after.TotalAlloc - before.TotalAlloc
		}
		low := allocated(func(s lanesort.Sorter) error { return lanesort.Perm(t.Context(), s, keys, perm, lanesort.LowMemory()) })
		top := allocated(func(s lanesort.Sorter) error { return lanesort.TopK(t.Context(), s, keys, 50, perm[:50]) })
		if low > n || top > n/16 {
			t.Errorf("%s keys of %d bytes: LowMemory took %d and TopK %d", name, 4*n, low, top)
		}
	}
}

func TestEveryCallKeepsToItsScratch(t *testing.T) {
	const n, perWorker = 2 * layout.MinShared, 1 << 20
	data := newTable(n)
	for i, r := range data.requests() {
		if testing.Short() && i%4 != 0 {
			continue
		}
		workers := 4 - 3*(i%2)
		data.reset()
		// A fresh Sorter has no scratch, so it must allocate all that it uses.
		s := cpu.New(cpu.Config{Workers: workers})
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		must(t, r.do(t.Context(), s))
		runtime.ReadMemStats(&after)
		must(t, s.Close())
		if got := float64(after.TotalAlloc - before.TotalAlloc); got > r.scratch*n+float64((workers+1)*perWorker) {
			t.Errorf("%s on %d workers took %.1f bytes for each row, want at most %.1f", r.name, workers, got/n, r.scratch)
		}
	}
}

func TestFewRecordsAllocateNothing(t *testing.T) {
	s, x := newSorter(t, 0), make([]time.Time, few.Most)
	by := lanesort.By(func(e *time.Time) string { return e.Month().String() }).Then(lanesort.ByTime(func(e *time.Time) time.Time { return *e }))
	if allocations := testing.AllocsPerRun(10, func() { by.Sort(x); must(t, lanesort.Records(t.Context(), s, x, by, lanesort.Descending())) }); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestSortsWithNoSorterKeepToTheirScratch(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	const n, perWorker = layout.MinShared, 2 << 20
	type row = [4]uint64
	for name, call := range map[string]struct {
		sort    func(x []row)
		scratch int
	}{
		"SortBy":           {func(x []row) { lanesort.SortBy(x, func(r *row) uint64 { return r[0] }) }, 2*8 + 8},
		"SortFunc":         {func(x []row) { lanesort.SortFunc(x, func(a, b row) int { return cmp.Compare(a[0], b[0]) }) }, 32},
		"ParallelSortFunc": {func(x []row) { lanesort.ParallelSortFunc(x, func(a, b *row) int { return cmp.Compare(a[0], b[0]) }) }, 32},
	} {
		for _, d := range []sorttest.Distribution{sorttest.Uniform, sorttest.Few, sorttest.NearlySorted} {
			x := make([]row, n)
			for i, key := range sorttest.Keys[uint64](d, n, 1) {
				x[i][0] = key
			}
			workers.Default().Trim()
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			call.sort(x)
			runtime.ReadMemStats(&after)
			if got := int(after.TotalAlloc - before.TotalAlloc); got > call.scratch*n+2*perWorker {
				t.Errorf("%s of %s took %d bytes for each row, want at most %d", name, d, got/n, call.scratch)
			}
		}
	}
}
