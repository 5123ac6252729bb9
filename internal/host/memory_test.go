package host

import (
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/sorttest"
	"github.com/lanesort/lanesort/internal/workers"
)

// skipUnderRace skips a test that counts on sync.Pool, which the race detector
// empties at random.
func skipUnderRace(t *testing.T) {
	info, ok := debug.ReadBuildInfo()
	if ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector makes sync.Pool drop items")
	}
}

func allocatedBytes(f func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func TestScratchIsOneCopyAndIsReusedAndGivenBack(t *testing.T) {
	skipUnderRace(t)
	const n, perWorker = 3 << 20, 2 << 20
	for _, count := range []int{1, 3} {
		for _, pattern := range []sorttest.Distribution{sorttest.Uniform, sorttest.Nested} {
			pool, input := workers.NewPool(count), sorttest.Keys[uint64](pattern, n, 1)
			keys := slices.Clone(input)
			sort := func() {
				if err := Keys(t.Context(), pool, keys[:copy(keys, input)], keybits.Order{}); err != nil {
					t.Fatal(err)
				}
			}
			idle := sorttest.LiveHeap()
			if got, most := allocatedBytes(sort), 8*n+count*perWorker; got > most {
				t.Errorf("%s on %d workers allocated %d bytes, want at most %d", pattern, count, got, most)
			}
			if got := allocatedBytes(sort); got > count*perWorker {
				t.Errorf("%s on %d workers allocated %d bytes the second time", pattern, count, got)
			}
			if kept := sorttest.LiveHeap() - idle; kept > 100<<10 {
				t.Errorf("%s on %d workers kept %d bytes", pattern, count, kept)
			}
			runtime.KeepAlive(sort)
		}
	}
}

func TestReusedPoolAllocatesNothing(t *testing.T) {
	skipUnderRace(t)
	for _, count := range []int{1, 4} {
		for _, n := range []int{100, 10_000, limits.shared} {
			pool, input := workers.NewPool(count), sorttest.Keys[uint32](sorttest.Uniform, n, 1)
			keys := slices.Clone(input)
			sort := func() { _ = Keys(t.Context(), pool, keys[:copy(keys, input)], keybits.Order{}) }
			if got := testing.AllocsPerRun(30, sort); got != 0 {
				t.Errorf("%d keys on %d workers allocated %v times", n, count, got)
			}
		}
	}
}

func TestManySortsLeaveMemoryAndGoroutinesFlat(t *testing.T) {
	shrinkLimits(t)
	pool, input := workers.NewPool(4), sorttest.Keys[uint64](sorttest.Magnitudes, 1<<12, 1)
	keys, values := slices.Clone(input), indices(len(input))
	bytes, goroutines, sorts := sorttest.LiveHeap(), runtime.NumGoroutine(), 10_000
	if testing.Short() {
		sorts = 300
	}
	for range sorts {
		n := copy(keys, input[:rand.IntN(2<<rand.IntN(12))])
		if err := Pairs(t.Context(), pool, keys[:n], values[:n], keybits.Order{}); err != nil {
			t.Fatal(err)
		}
	}
	if grown := sorttest.LiveHeap() - bytes; grown > 256<<10 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
	if now := runtime.NumGoroutine(); now > goroutines {
		t.Errorf("%d goroutines became %d", goroutines, now)
	}
	runtime.KeepAlive(pool)
}
