package cpu_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/lanesort/lanesort"
)

const benchKeys = 10_000_000

// measure times call on fresh copies of input. It also reports the memory that
// the first call took, when the Sorter had no scratch.
func measure[T any](b *testing.B, name string, input []T, call func(s lanesort.Sorter, x []T) error) {
	b.Run(name, func(b *testing.B) {
		s, x := newSorter(b, 0), slices.Clone(input)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		must(b, call(s, x))
		runtime.ReadMemStats(&after)
		for b.Loop() {
			b.StopTimer()
			copy(x, input)
			b.StartTimer()
			must(b, call(s, x))
		}
		b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/float64(len(x)), "ns/key")
		b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/float64(len(x)), "extra-B/key")
	})
}

func BenchmarkCalls(b *testing.B) {
	ctx, keys, indices := b.Context(), random(benchKeys, (*rand.Rand).Uint32), make([]uint32, benchKeys)
	measure(b, "Keys", keys, func(s lanesort.Sorter, x []uint32) error { return lanesort.Keys(ctx, s, x) })
	measure(b, "Pairs", keys, func(s lanesort.Sorter, x []uint32) error { return lanesort.Pairs(ctx, s, x, indices) })
	measure(b, "Perm", keys, func(s lanesort.Sorter, x []uint32) error { return lanesort.Perm(ctx, s, x, indices) })
	measure(b, "LowMemory", keys, func(s lanesort.Sorter, x []uint32) error {
		return lanesort.Perm(ctx, s, x, indices, lanesort.LowMemory())
	})
}

func BenchmarkLayouts(b *testing.B) {
	keys := random(benchKeys, (*rand.Rand).Uint32)
	for _, length := range []int{4, 100, 10_000} {
		for axis, shape := range [][]int{{length, benchKeys / length}, {benchKeys / length, length}} {
			measure(b, fmt.Sprintf("%dx%d/axis%d", shape[0], shape[1], axis), keys, func(s lanesort.Sorter, x []uint32) error {
				return lanesort.Keys(b.Context(), s, x, lanesort.Axis(shape, axis))
			})
		}
	}
}

func BenchmarkTopK(b *testing.B) {
	const rows, vocabulary, k = 256, 128256, 50
	logits := random(rows*vocabulary, func(r *rand.Rand) float32 { return float32(r.NormFloat64()) })
	indices := make([]int32, len(logits))
	opts := []lanesort.Option{lanesort.Axis([]int{rows, vocabulary}, 1), lanesort.Descending()}
	measure(b, "TopK", logits, func(s lanesort.Sorter, x []float32) error {
		return lanesort.TopK(b.Context(), s, x, k, indices[:rows*k], opts...)
	})
	measure(b, "Perm", logits, func(s lanesort.Sorter, x []float32) error { return lanesort.Perm(b.Context(), s, x, indices, opts...) })
}

func BenchmarkMultisplit(b *testing.B) {
	keys := random(benchKeys, (*rand.Rand).Uint32)
	split := func(name string, by lanesort.Buckets[uint32]) {
		measure(b, name, keys, func(s lanesort.Sorter, x []uint32) error {
			_, err := lanesort.Multisplit(b.Context(), s, x, by)
			return err
		})
	}
	split("BitField", lanesort.BitField[uint32](8, 16))
	split("Splitters", lanesort.Splitters(slices.Sorted(slices.Values(keys[:255]))))
	split("BucketFunc", lanesort.BucketFunc(256, func(key uint32) int { return int(key * 0x9E3779B1 >> 24) }))
}

func BenchmarkRecords(b *testing.B) {
	type sale struct {
		store, item uint32
		price       float64
	}
	sales := random(benchKeys, func(r *rand.Rand) sale { return sale{r.Uint32N(1000), r.Uint32(), r.Float64()} })
	by := lanesort.By(func(s *sale) uint32 { return s.store }).Then(lanesort.By(func(s *sale) float64 { return s.price }).Desc())
	measure(b, "Records", sales, func(s lanesort.Sorter, x []sale) error { return lanesort.Records(b.Context(), s, x, by) })
	measure(b, "slices.SortFunc", sales, func(_ lanesort.Sorter, x []sale) error {
		slices.SortFunc(x, func(a, b sale) int {
			if a.store != b.store {
				return cmp.Compare(a.store, b.store)
			}
			return cmp.Compare(b.price, a.price)
		})
		return nil
	})
}
