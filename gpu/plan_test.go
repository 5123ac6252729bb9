package gpu_test

import (
	"math"
	"slices"
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/gpu"
)

func bufferOf[T any](t *testing.T, s *gpu.Sorter, contents ...T) *gpu.Buffer[T] {
	t.Helper()
	b, err := gpu.NewBuffer[T](s, len(contents))
	must(t, err)
	must(t, b.Upload(t.Context(), contents))
	return b
}

func wantContents[T comparable](t *testing.T, b *gpu.Buffer[T], want ...T) {
	t.Helper()
	got := make([]T, b.Len())
	must(t, b.Download(t.Context(), got))
	if !slices.Equal(got, want) {
		t.Errorf("the Buffer holds %v, want %v", got, want)
	}
}

func TestCountOnDevice(t *testing.T) {
	s := newSorter(t, gpu.Config{})
	plan, err := gpu.NewPlan[uint32](s, 5)
	must(t, err)
	for count, want := range map[uint32][]uint32{3: {3, 4, 5, 2, 1}, 0: {5, 4, 3, 2, 1}, 9: {1, 2, 3, 4, 5}} {
		keys := bufferOf[uint32](t, s, 5, 4, 3, 2, 1)
		must(t, plan.SortIndirect(t.Context(), keys, bufferOf(t, s, count)))
		wantContents(t, keys, want...)
	}
}

func TestSlicesOfWideElements(t *testing.T) {
	s := newSorter(t, gpu.Config{})
	plan, err := gpu.NewPairsPlan[float64, int64](s, 10, lanesort.Descending())
	must(t, err)
	keys, values := bufferOf[float64](t, s, 9, 0, 0, 0, 0, 9), bufferOf[int64](t, s, -1, -2, -3, -4)
	middle, err := keys.Slice(1, 5)
	must(t, err)
	must(t, middle.Upload(t.Context(), []float64{-1, 2, -3, 4}))
	must(t, plan.Sort(t.Context(), middle, values, 4))
	wantContents(t, keys, 9, 4, 2, -1, -3, 9)
	wantContents(t, values, -4, -2, -1, -3)
}

func TestResidentMisuse(t *testing.T) {
	ctx := t.Context()
	s, other := newSorter(t, gpu.Config{}), newSorter(t, gpu.Config{})
	plan, err := gpu.NewPlan[uint32](s, 5)
	must(t, err)
	keys := bufferOf[uint32](t, s, 3, 2, 1)
	var noPlan *gpu.Plan[uint32]
	var noBuffer *gpu.Buffer[uint32]

	for name, err := range map[string]error{
		"negative length":       errorOf(gpu.NewBuffer[uint32](s, -1)),
		"nil Sorter":            errorOf(gpu.NewBuffer[uint32](nil, 1)),
		"no capacity":           errorOf(gpu.NewPlan[uint32](s, 0)),
		"Bits of a float":       errorOf(gpu.NewPlan[float32](s, 5, lanesort.Bits(0, 8))),
		"Segments past the end": errorOf(gpu.NewPlan[uint32](s, 5, lanesort.Segments([]int{0, 6}))),
		"Axis of another size":  errorOf(gpu.NewPlan[uint32](s, 3, lanesort.Axis([]int{2}, 0))),
		"Float16 of an int16":   errorOf(gpu.NewPlan[int16](s, 5, lanesort.Float16())),
		"Bits of a UUID":        errorOf(gpu.NewPlan[[16]byte](s, 5, lanesort.Bits(0, 8))),
		"k past the capacity":   errorOf(gpu.NewTopKPlan[uint32](s, 5, 6)),
		"negative k":            errorOf(gpu.NewTopKPlan[uint32](s, 5, -1)),
		"BucketFunc":            errorOf(gpu.NewMultisplitPlan(s, 5, lanesort.BucketFunc(1, func(uint32) int { return 0 }))),
		"falling Splitters":     errorOf(gpu.NewMultisplitPlan(s, 5, lanesort.Splitters([]int32{2, 1}))),
		"zero Buckets":          errorOf(gpu.NewMultisplitPlan(s, 5, lanesort.Buckets[uint32]{})),
		"no WGSL":               errorOf(gpu.NewComparatorPlan(s, 5, lanesort.Comparator[uint32]{})),
		"Buffer of pointers":    errorOf(gpu.NewBuffer[*uint32](s, 1)),
		"Buffer of bytes":       errorOf(gpu.NewBuffer[byte](s, 4)),
		"Buffer of nothing":     errorOf(gpu.NewBuffer[struct{}](s, 4)),
		"LowMemory":             errorOf(gpu.NewPlan[uint32](s, 5, lanesort.LowMemory())),
		"slice past the end":    errorOf(keys.Slice(1, 4)),
		"slice backwards":       errorOf(keys.Slice(2, 1)),
		"upload too long":       keys.Upload(ctx, make([]uint32, 4)),
		"download too long":     keys.Download(ctx, make([]uint32, 4)),
		"count too large":       plan.Sort(ctx, keys, 4),
		"nil Buffer":            plan.Sort(ctx, nil, 0),
		"upload to nil Buffer":  noBuffer.Upload(ctx, nil),
		"zero Buffer":           plan.SortIndirect(ctx, keys, new(gpu.Buffer[uint32])),
		"nil Plan":              noPlan.Sort(ctx, keys, 3),
		"zero Plan":             new(gpu.PairsPlan[uint32, uint32]).Sort(ctx, keys, keys, 3),
		"another Sorter's":      plan.Sort(ctx, bufferOf[uint32](t, other, 2, 1), 2),
	} {
		wantError(t, name, err, lanesort.ErrInvalid)
	}
	wantError(t, "huge Buffer", errorOf(gpu.NewBuffer[uint64](s, math.MaxInt)), lanesort.ErrTooLarge)
	wantError(t, "huge Plan", errorOf(gpu.NewPlan[uint64](s, math.MaxInt)), lanesort.ErrTooLarge)
	noPlan.Release()
	noBuffer.Release()
	wantContents(t, keys, 3, 2, 1)

	// A queued sort outlives its Plan.
	must(t, plan.Sort(ctx, keys, 3))
	plan.Release()
	wantContents(t, keys, 1, 2, 3)
	wantError(t, "released Plan", plan.Sort(ctx, keys, 3), lanesort.ErrClosed)

	part, err := keys.Slice(0, 2)
	must(t, err)
	keys.Release()
	wantError(t, "slice of a released Buffer", part.Download(ctx, make([]uint32, 2)), lanesort.ErrClosed)

	kept := bufferOf[uint32](t, s, 1)
	must(t, s.Close())
	wantError(t, "Buffer after Close", kept.Upload(ctx, []uint32{2}), lanesort.ErrClosed)
	wantError(t, "NewPlan after Close", errorOf(gpu.NewPlan[uint32](s, 5)), lanesort.ErrClosed)
	wantError(t, "Wait after Close", s.Wait(ctx), lanesort.ErrClosed)
}

func errorOf[T any](_ T, err error) error { return err }
