// Package webgputest gives tests a real device, or skips them and says why.
package webgputest

import (
	"errors"
	"os"
	"testing"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/webgpu"
)

// Open opens the runtime's best adapter, which may be software, until the test ends.
func Open(tb testing.TB, runtime webgpu.Runtime) device.Device {
	tb.Helper()
	d, err := webgpu.Open(webgpu.Options{Runtime: runtime, AllowSoftware: true})
	Check(tb, err)
	tb.Cleanup(func() {
		if err := d.Close(); err != nil {
			tb.Error(err)
		}
	})
	return d
}

// Check takes the error from opening a device. It skips the test if there was
// no adapter, and fails it on any other error.
func Check(tb testing.TB, err error) {
	tb.Helper()
	if errors.Is(err, webgpu.ErrNoAdapter) {
		Skip(tb, err.Error())
	}
	if err != nil {
		tb.Fatal(err)
	}
}

// Skip skips a GPU test, or fails it under LANESORT_REQUIRE_GPU=1.
func Skip(tb testing.TB, reason string) {
	tb.Helper()
	if os.Getenv("LANESORT_REQUIRE_GPU") == "1" {
		tb.Fatalf("LANESORT_REQUIRE_GPU=1 forbids skipping: %s", reason)
	}
	tb.Skip(reason)
}

// EachRuntime runs test as a subtest for each runtime.
func EachRuntime(t *testing.T, test func(*testing.T, webgpu.Runtime)) {
	t.Helper()
	for _, runtime := range webgpu.Runtimes() {
		t.Run(runtime.String(), func(t *testing.T) { test(t, runtime) })
	}
}

// LeaveTo skips a slow test on a software adapter, unless runtime is the one that
// takes it, or a browser, or LANESORT_TRIALS asks for more.
func LeaveTo(t *testing.T, taker, runtime webgpu.Runtime) {
	t.Helper()
	if runtime != taker && runtime != webgpu.Browser && os.Getenv("LANESORT_TRIALS") == "" && Open(t, runtime).Info().Software {
		t.Skip("slow on a software adapter; set LANESORT_TRIALS")
	}
}
