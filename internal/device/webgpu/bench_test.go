package webgpu_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/webgpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
)

// BenchmarkRoundTrip moves words to the device and back, with no kernel between.
func BenchmarkRoundTrip(b *testing.B) {
	for _, runtime := range []webgpu.Runtime{webgpu.Bundled, webgpu.Native} {
		for _, n := range []int{1 << 10, 1 << 18, 1 << 20, 1 << 22, 1 << 26} {
			b.Run(fmt.Sprint(runtime, "/", n), func(b *testing.B) {
				d := webgputest.Open(b, runtime)
				if int64(4*n) > d.Info().Limits.BindingBytes {
					b.Skip("past the binding limit")
				}
				host := randomWords(n)
				want := slices.Clone(host)
				trip := device.Transfer{Buffer: upload(b, d, host), Host: host}
				expect(b, d, trip.Buffer, want)
				b.SetBytes(int64(2 * 4 * n))
				for b.Loop() {
					must(b, d.Upload(b.Context(), trip))
					must(b, d.Download(b.Context(), trip))
				}
				if !slices.Equal(host, want) {
					b.Error("the words changed")
				}
			})
		}
	}
}

// BenchmarkRun queues tiny steps and waits for them.
func BenchmarkRun(b *testing.B) {
	for _, runtime := range []webgpu.Runtime{webgpu.Bundled, webgpu.Native} {
		for _, n := range []int{1, 10, 1000} {
			b.Run(fmt.Sprint(runtime, "/", n), func(b *testing.B) {
				d := webgputest.Open(b, runtime)
				step := mixStep(compile(b, d, mix), upload(b, d, randomWords(1)), upload(b, d, randomWords(1)), 1)
				steps := slices.Repeat([]device.Step{step}, n)
				for b.Loop() {
					must(b, d.Run(b.Context(), steps))
					must(b, d.Wait())
				}
			})
		}
	}
}
