package webgpu_test

import (
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/webgpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
)

func residentBytes(t *testing.T) int {
	t.Helper()
	debug.FreeOSMemory()
	text, err := os.ReadFile("/proc/self/statm")
	must(t, err)
	var size, pages int
	_, err = fmt.Sscan(string(text), &size, &pages)
	must(t, err)
	return pages * os.Getpagesize()
}

// Lavapipe's device memory is the process's own, so leaks of it can be seen, as
// can leaks of the runtime's objects.
func TestMemoryIsGivenBack(t *testing.T) {
	if testing.Short() || raceEnabled {
		t.Skip("measures resident memory over thousands of jobs")
	}
	const slack = 4 << 20
	eachRuntimeInChild(t, lavapipeOnly, func(t *testing.T, runtime webgpu.Runtime) {
		d := webgputest.Open(t, runtime)
		k := compile(t, d, mix)
		jobs := func(count int) {
			for i := range count {
				words := randomWords(1 + i%64)
				src, dst := upload(t, d, words), upload(t, d, words)
				must(t, d.Run(t.Context(), []device.Step{mixStep(k, dst, src, uint32(i))}))
				mixOnHost(words, words, uint32(i))
				expect(t, d, dst, words)
				src.Release()
				dst.Release()
			}
		}
		grown := func(before int, what string) {
			if growth := residentBytes(t) - before; growth > slack {
				t.Errorf("%s left %d KiB behind", what, growth>>10)
			}
		}
		jobs(200)
		before := residentBytes(t)
		jobs(2500)
		grown(before, "small jobs")

		// The first use of a buffer clears all of it.
		large, err := d.Allocate(16 << 20)
		must(t, err)
		step := mixStep(k, large, upload(t, d, make([]uint32, 64)), 0)
		step.Groups = 1
		// Nothing may hold on to the buffers of a step that repeats.
		for range 4 {
			must(t, d.Run(t.Context(), slices.Repeat([]device.Step{step}, 10)))
			must(t, d.Wait())
		}
		if residentBytes(t)-before < 32<<20 {
			t.Fatal("a large buffer does not show in resident memory")
		}
		large.Release()
		d.Trim()
		grown(before, "a released buffer")
	})
}
