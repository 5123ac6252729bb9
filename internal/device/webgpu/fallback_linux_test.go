package webgpu_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/gpu"
	"github.com/lanesort/lanesort/internal/device/webgpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/bundled"
	"github.com/lanesort/lanesort/internal/device/webgpu/native"
)

// These tests meet the runtimes' faults as a user of package gpu does.

// jobWords is enough for gpu.Auto to try the GPU, and more than any buffer that
// opening a device makes.
const jobWords = 1 << 19

func expectNoAdapter(t *testing.T, runtime webgpu.Runtime, says ...string) {
	t.Helper()
	_, err := gpu.New(gpu.Config{Runtime: gpu.Runtime(runtime), AllowSoftware: true})
	if !errors.Is(err, gpu.ErrNoAdapter) || slices.ContainsFunc(says, func(s string) bool { return !strings.Contains(err.Error(), s) }) {
		t.Errorf("got %v, want ErrNoAdapter with %q", err, says)
	}
	if _, err := webgpu.Adapters(runtime); !errors.Is(err, gpu.ErrNoAdapter) {
		t.Errorf("listing adapters: %v", err)
	}
	expectAutoCarriesOn(t, runtime, gpu.ErrNoAdapter)
}

// expectAutoCarriesOn sorts until gpu.Auto has tried the GPU and met the
// error, and once more.
func expectAutoCarriesOn(t *testing.T, runtime webgpu.Runtime, want error) {
	t.Helper()
	var met error
	s := gpu.Auto(gpu.Config{Runtime: gpu.Runtime(runtime), Observe: func(ran lanesort.Info, gpuErr error) {
		if met == nil {
			met = gpuErr
		}
		if ran.Backend != "cpu" {
			t.Errorf("%+v ran a job", ran)
		}
	}})
	defer func() { must(t, s.Close()) }()
	input := randomWords(jobWords)
	sorted := slices.Sorted(slices.Values(input))
	for last := false; !last; time.Sleep(10 * time.Millisecond) { // leaves a core for opening the device
		last = met != nil || t.Failed()
		keys := slices.Clone(input)
		must(t, lanesort.Keys(t.Context(), s, keys))
		if !slices.Equal(keys, sorted) {
			t.Fatal("Auto sorted wrongly")
		}
	}
	if !errors.Is(met, want) {
		t.Errorf("Auto met %v, want %v", met, want)
	}
}

func TestNoDriver(t *testing.T) {
	noDriver := func(t *testing.T) []string {
		// Outside a desktop session is where Mesa would print.
		return append(onlyDriver(filepath.Join(t.TempDir(), "none.json")), "XDG_RUNTIME_DIR=")
	}
	eachRuntimeInChild(t, noDriver, func(t *testing.T, runtime webgpu.Runtime) {
		expectNoAdapter(t, runtime, "install", "Vulkan")
	})
}

func TestSoftwareOnly(t *testing.T) {
	eachRuntimeInChild(t, lavapipeOnly, func(t *testing.T, runtime webgpu.Runtime) {
		before := os.Environ()
		if _, err := gpu.New(gpu.Config{Runtime: gpu.Runtime(runtime)}); !errors.Is(err, gpu.ErrNoAdapter) {
			t.Errorf("got %v", err)
		}
		adapters, err := webgpu.Adapters(0)
		must(t, err)
		preferred := webgpu.Bundled
		if _, err := webgpu.Adapters(webgpu.Native); err == nil {
			preferred = webgpu.Native
		}
		if a := adapters[0]; !a.Software || !strings.Contains(a.Name, "llvmpipe") || a.Backend != "Vulkan" || a.Runtime != preferred {
			t.Errorf("got %+v", a)
		}
		if after := os.Environ(); !slices.Equal(before, after) {
			t.Errorf("the environment changed from %d variables to %d", len(before), len(after))
		}
	})
}

func TestUnusableLibrary(t *testing.T) {
	for name, c := range map[string]struct {
		path func(*testing.T) string
		says string
	}{
		"missing":         {func(t *testing.T) string { return filepath.Join(t.TempDir(), "absent.so") }, "absent.so"},
		"not a library":   {func(*testing.T) string { return "testdata/old_library.c" }, "old_library.c"},
		"another library": {func(t *testing.T) string { return buildLibrary(t, "faulty_driver.c") }, "wgpuGetVersion"},
		"old version":     {func(t *testing.T) string { return buildLibrary(t, "old_library.c") }, "version 25"},
	} {
		t.Run(name, func(t *testing.T) {
			needs(t, webgpu.Native)
			inChild(t, func(t *testing.T) []string { return []string{native.PathVariable + "=" + c.path(t)} }, func() {
				expectNoAdapter(t, webgpu.Native, c.says, "wgpu-native 27", native.PathVariable)
				adapters, err := webgpu.Adapters(0)
				if _, missing := bundled.Load(); missing != nil {
					if !errors.Is(err, gpu.ErrNoAdapter) || !strings.Contains(err.Error(), "CGO_ENABLED") {
						t.Errorf("with neither runtime: %v", err)
					}
				} else if err != nil || adapters[0].Runtime != webgpu.Bundled {
					t.Errorf("the zero Runtime found %+v, %v", adapters, err)
				}
			})
		})
	}
}

func TestFaultDuringAJob(t *testing.T) {
	atFirstJob := func(t *testing.T) []string {
		return append(faultyDriver(t), fmt.Sprint("FAULT_FROM_BYTES=", 4*jobWords))
	}
	for fault, want := range map[string]error{"lost": gpu.ErrDeviceLost, "buffers": gpu.ErrOutOfMemory} {
		t.Run(fault, func(t *testing.T) {
			eachRuntimeInChild(t, atFirstJob, func(t *testing.T, runtime webgpu.Runtime) {
				s, err := gpu.New(gpu.Config{Runtime: gpu.Runtime(runtime)})
				must(t, err)
				inject(t, fault, 0)
				expectAutoCarriesOn(t, runtime, want)

				input := randomWords(jobWords)
				keys := slices.Clone(input)
				if err := lanesort.Keys(t.Context(), s, keys); !errors.Is(err, want) || !slices.Equal(keys, input) {
					t.Errorf("got %v; keys untouched: %v", err, slices.Equal(keys, input))
				}
				must(t, s.Close())
			})
		})
	}
}
