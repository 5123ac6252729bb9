package gpu_test

import (
	"context"
	"slices"
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/gpu"
	"github.com/lanesort/lanesort/internal/device/webgpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
	"github.com/lanesort/lanesort/internal/sorttest"
	"github.com/lanesort/lanesort/internal/sorttest/drivertest"
)

var countsAllocations bool

// runPlan calls run until it has shown that it allocates nothing. drivertest sees to the device's memory.
func runPlan(t *testing.T, run func(context.Context) error) {
	t.Helper()
	if allocations := testing.AllocsPerRun(5, func() { must(t, run(t.Context())) }); countsAllocations && allocations > 0 {
		t.Errorf("a run makes %v allocations", allocations)
	}
}

func zeros[T comparable](t *testing.T, s *gpu.Sorter, n int) *gpu.Buffer[T] {
	return bufferOf(t, s, make([]T, n)...)
}

// Each kind of plan gives what the root's call does on the CPU, over several tiles.
func TestEveryKindOfPlan(t *testing.T) {
	webgputest.EachRuntime(t, func(t *testing.T, runtime webgpu.Runtime) {
		webgputest.LeaveTo(t, webgpu.Bundled, runtime) // the examples take the native one
		const rows, length, n = 3, 211, 3 * 211
		ctx, host := t.Context(), cpu.New(cpu.Config{})
		s := newSorter(t, gpu.Config{Runtime: gpu.Runtime(runtime), Tuning: lanesort.Tuning{BlockSize: 32, WorkgroupSize: 64, KeysPerThread: 2}})
		halves, words := sorttest.Keys[uint16](sorttest.Uniform, n, 1), sorttest.Keys[uint32](sorttest.Uniform, n, 2)
		inRows, inSegments := lanesort.Axis([]int{rows, length}, 1), lanesort.Segments([]int{2, 9, 9, 500, n - 1})

		t.Run("rows of float16", func(t *testing.T) {
			opts := []lanesort.Option{inRows, lanesort.Float16(), lanesort.NaNLast()}
			plan, err := gpu.NewPlan[uint16](s, n, opts...)
			must(t, err)
			keys, want := bufferOf(t, s, halves...), slices.Clone(halves)
			runPlan(t, func(ctx context.Context) error { return plan.Sort(ctx, keys, n) })
			must(t, lanesort.Keys(ctx, host, want, opts...))
			wantContents(t, keys, want...)
		})
		t.Run("perm of segments", func(t *testing.T) {
			plan, err := gpu.NewPermPlan[uint32](s, n, inSegments)
			must(t, err)
			keys, perm, want := bufferOf(t, s, words...), zeros[uint32](t, s, n), make([]uint32, n)
			runPlan(t, func(ctx context.Context) error { return plan.Sort(ctx, keys, perm, n) })
			must(t, lanesort.Perm(ctx, host, words, want, inSegments))
			wantContents(t, perm, want...)
			wantContents(t, keys, words...)
		})
		t.Run("top of bfloat16", func(t *testing.T) {
			const k = 3
			opts := []lanesort.Option{inRows, lanesort.BFloat16(), lanesort.Descending()}
			plan, err := gpu.NewTopKPlan[uint16](s, n, k, opts...)
			must(t, err)
			keys, topKeys, top := bufferOf(t, s, halves...), zeros[uint16](t, s, rows*k), zeros[uint32](t, s, rows*k)
			runPlan(t, func(ctx context.Context) error { return plan.Select(ctx, keys, topKeys, top, n) })
			wantKeys, want := make([]uint16, rows*k), make([]uint32, rows*k)
			must(t, lanesort.TopK(ctx, host, halves, k, want, opts...))
			for i, column := range want {
				wantKeys[i] = halves[i/k*length+int(column)]
			}
			wantContents(t, top, want...)
			wantContents(t, topKeys, wantKeys...)
		})
		t.Run("multisplit", func(t *testing.T) {
			buckets := lanesort.BitField[uint32](4, 7)
			plan, err := gpu.NewMultisplitPlan(s, n+50, buckets)
			must(t, err)
			keys, grouped, offsets, want := bufferOf(t, s, words...), zeros[uint32](t, s, n), zeros[uint32](t, s, 9), slices.Clone(words)
			runPlan(t, func(ctx context.Context) error { return plan.Split(ctx, keys, grouped, offsets, n) })
			starts, err := lanesort.Multisplit(ctx, host, want, buckets)
			must(t, err)
			wantContents(t, grouped, want...)
			if got := download(offsets); !slices.EqualFunc(got, starts, func(a uint32, b int) bool { return int(a) == b }) {
				t.Errorf("the offsets are %v, want %v", got, starts)
			}
		})
		t.Run("comparator", func(t *testing.T) {
			plan, err := gpu.NewComparatorPlan(s, n+50, drivertest.ByMaterial)
			must(t, err)
			want := drivertest.Hits(n)
			hits, count := bufferOf(t, s, want...), bufferOf[uint32](t, s, n-9)
			runPlan(t, func(ctx context.Context) error { return plan.SortIndirect(ctx, hits, count) })
			must(t, lanesort.SortWith(ctx, host, want[:n-9], drivertest.ByMaterial))
			wantContents(t, hits, want...)
		})
	})
}
