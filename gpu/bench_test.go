package gpu_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/gpu"
	"github.com/lanesort/lanesort/internal/sorttest"
)

// BenchmarkAuto sorts the same Go slice on the CPU, on the GPU and with Auto, in
// turn. It reports their mean times, Auto's against the better one, and the share
// of jobs that Auto gave to the GPU. Auto first gets half a second to learn.
func BenchmarkAuto(b *testing.B) {
	onGPU := false
	auto := gpu.Auto(gpu.Config{Observe: func(ran lanesort.Info, _ error) { onGPU = ran.Backend == "gpu" }})
	defer auto.Close()
	sorters := [3]lanesort.Sorter{cpu.New(cpu.Config{}), newSorter(b, gpu.Config{}), auto}

	compare := func(b *testing.B, n int, refill func(), sort func(lanesort.Sorter) error) {
		timed := func(s lanesort.Sorter) time.Duration {
			refill()
			start := time.Now()
			must(b, sort(s))
			return time.Since(start)
		}
		for jobs, start := 0, time.Now(); jobs < 4 || time.Since(start) < time.Second/2; jobs++ {
			timed(auto)
		}
		timed(sorters[0])
		timed(sorters[1])
		var total [3]float64
		gpuJobs, repeats := 0, max(1, 10_000/n)
		for order := [3]int{1, 0, 2}; b.Loop(); {
			// A core that has waited for the GPU is slow for a while, so the others take turns to follow it.
			order[1], order[2] = order[2], order[1]
			for _, i := range order {
				s := sorters[i]
				timed(s) // so that none pays for what another left in the caches
				for range repeats {
					total[i] += float64(timed(s)) / float64(repeats)
				}
			}
			if onGPU {
				gpuJobs++
			}
		}
		b.ReportMetric(0, "ns/op")
		for i, name := range []string{"cpu", "gpu", "auto"} {
			b.ReportMetric(total[i]/float64(b.N)/1e3, name+"-µs")
		}
		b.ReportMetric(total[2]/min(total[0], total[1]), "auto/best")
		b.ReportMetric(float64(gpuJobs)/float64(b.N), "gpu-share")
	}

	for n := 100; n <= 100_000_000; n *= 10 {
		b.Run(fmt.Sprintf("uint32/%d", n), func(b *testing.B) {
			keys := make([]uint32, n)
			compare(b, n, func() { sorttest.Fill(keys, sorttest.Uniform, 1) },
				func(s lanesort.Sorter) error { return lanesort.Keys(b.Context(), s, keys) })
		})
		b.Run(fmt.Sprintf("float64-perm/%d", n), func(b *testing.B) {
			keys, perm := make([]float64, n), make([]uint32, n)
			sorttest.Fill(keys, sorttest.Normal, 1)
			compare(b, n, func() {}, func(s lanesort.Sorter) error { return lanesort.Perm(b.Context(), s, keys, perm) })
		})
	}
}
