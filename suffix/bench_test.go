package suffix_test

import (
	"index/suffixarray"
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/gpu"
	"github.com/lanesort/lanesort/suffix"
)

func BenchmarkArray(b *testing.B) {
	text := goSources(b, 1<<24)
	b.Run("suffixarray", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			suffixarray.New(text)
		}
	})
	b.Run("cpu", func(b *testing.B) { benchmarkArray(b, cpu.New(cpu.Config{}), text) })
	b.Run("one-worker", func(b *testing.B) { benchmarkArray(b, cpu.New(cpu.Config{Workers: 1}), text) })
	b.Run("gpu", func(b *testing.B) { benchmarkArray(b, openGPU(b, gpu.Config{}), text) })
}

func benchmarkArray(b *testing.B, s lanesort.Sorter, text []byte) {
	defer s.Close()
	array, err := suffix.Array(b.Context(), s, text) // also warms the Sorter up
	if err != nil {
		b.Fatal(err)
	}
	if err := verify(text, array); err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if _, err := suffix.Array(b.Context(), s, text); err != nil {
			b.Fatal(err)
		}
	}
}
