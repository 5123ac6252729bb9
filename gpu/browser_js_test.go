package gpu_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"syscall/js"
	"testing"
	"time"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/gpu"
	"github.com/lanesort/lanesort/internal/sorttest"
)

// The tests of examples/browser run this package's in Chromium.

var quickToCompile = gpu.Config{Tuning: lanesort.Tuning{BlockSize: 32, KeysPerThread: 1}}

// script runs the body of a JavaScript function.
func script(body string) js.Value { return js.Global().Get("Function").New(body).Invoke() }

// patch replaces a method or getter of a WebGPU class until the test ends. The
// replacement is an expression that can call `usual`.
func patch(t *testing.T, class, member, replacement string) {
	restore := script(`
		const owner = ` + class + `.prototype, name = "` + member + `", before = Object.getOwnPropertyDescriptor(owner, name);
		const usual = before.value ?? before.get;
		Object.defineProperty(owner, name, {[before.get ? "get" : "value"]: ` + replacement + `});
		return () => Object.defineProperty(owner, name, before);`)
	t.Cleanup(func() { restore.Invoke() })
}

// watchDevices keeps the latest device in globalThis.device.
func watchDevices(t *testing.T) {
	patch(t, "GPUAdapter", "requestDevice", `async function(d) { return globalThis.device = await usual.call(this, d) }`)
}

func TestBrowserWithoutWebGPU(t *testing.T) {
	for says, remove := range map[string][3]string{
		"https or localhost":    {"Navigator", "gpu", "() => undefined"},
		"hardware acceleration": {"GPU", "requestAdapter", "async () => null"},
		"did not open":          {"GPUAdapter", "requestDevice", "async () => { throw new Error('refused') }"},
	} {
		t.Run(says, func(t *testing.T) {
			patch(t, remove[0], remove[1], remove[2])
			if _, err := gpu.New(gpu.Config{AllowSoftware: true}); !errors.Is(err, gpu.ErrNoAdapter) || !strings.Contains(err.Error(), says) {
				t.Errorf("got %v", err)
			}
			wantError(t, "Auto", autoUntilTried(t), gpu.ErrNoAdapter)
		})
	}
}

func TestBrowserWithoutSubgroupsOrInfo(t *testing.T) {
	if info := newSorter(t, gpu.Config{}).Info(); info.SubgroupMin == 0 {
		t.Errorf("%+v has no subgroups, though Chromium offers them", info)
	}
	patch(t, "GPUAdapter", "info", "() => undefined")
	patch(t, "GPUAdapter", "features", "() => new Set()")
	_, err := gpu.New(gpu.Config{AllowSoftware: true, Tuning: lanesort.Tuning{Ranking: lanesort.Ballot}})
	wantError(t, "Ballot", err, lanesort.ErrTuning)
	keys := []uint32{3, 1, 2}
	if err := lanesort.Keys(t.Context(), newSorter(t, quickToCompile), keys); err != nil || !slices.IsSorted(keys) {
		t.Errorf("got %v, %v", keys, err)
	}
}

// autoUntilTried sorts until Auto has given the GPU a job, or found that it cannot.
func autoUntilTried(t *testing.T) (gpuErr error) {
	tried := false
	s := gpu.Auto(gpu.Config{Tuning: quickToCompile.Tuning, Observe: func(ran lanesort.Info, err error) { tried, gpuErr = err != nil || ran.Backend == "gpu", err }})
	defer func() { must(t, s.Close()) }()
	input := sorttest.Keys[uint32](sorttest.Uniform, 50_000, 1)
	want := slices.Sorted(slices.Values(input))
	for !tried {
		keys := slices.Clone(input)
		if err := lanesort.Keys(t.Context(), s, keys); err != nil || !slices.Equal(keys, want) {
			t.Fatalf("Auto sorted wrongly: %v", err)
		}
		time.Sleep(time.Millisecond) // the device opens only while the event loop runs
	}
	return gpuErr
}

func TestBrowserAutoUsesTheGPU(t *testing.T) {
	patch(t, "GPUAdapterInfo", "isFallbackAdapter", "() => false")
	must(t, autoUntilTried(t))
}

// The device ends at each of these calls in turn.
func TestBrowserLosesTheDevice(t *testing.T) {
	watchDevices(t)
	input := sorttest.Keys[uint32](sorttest.Uniform, 30, 1)
	const (
		before = `function(...args) { device.destroy(); return usual.apply(this, args) }`
		ifRead = `function(mode, ...args) { try { return usual.call(this, mode, ...args) } finally { if (mode == GPUMapMode.READ) device.destroy() } }`
		after  = `function(...args) { try { return usual.apply(this, args) } finally { device.destroy() } }`
	)
	for _, call := range [][3]string{
		{"GPUDevice", "createShaderModule", before}, {"GPUDevice", "createComputePipelineAsync", after},
		{"GPUDevice", "createBuffer", before}, {"GPUQueue", "submit", before},
		{"GPUBuffer", "mapAsync", ifRead}, {"GPUBuffer", "getMappedRange", before}, {"GPUBuffer", "unmap", before},
	} {
		t.Run(call[1], func(t *testing.T) {
			s := newSorter(t, quickToCompile)
			if call[0] != "GPUDevice" { // so that it ends in the job, and not in a probe
				must(t, lanesort.Keys(t.Context(), s, slices.Clone(input)))
			}
			patch(t, call[0], call[1], call[2])
			for range 2 {
				keys := slices.Clone(input)
				if err := lanesort.Keys(t.Context(), s, keys); !errors.Is(err, gpu.ErrDeviceLost) || !slices.Equal(keys, input) {
					t.Errorf("got %v; keys untouched: %v", err, slices.Equal(keys, input))
				}
			}
		})
	}
}

func TestBrowserNeverHidesAQueuedSortsFate(t *testing.T) {
	watchDevices(t)
	for name, spoil := range map[string]func(*testing.T){
		"lost": func(*testing.T) { script("device.destroy()") },
		"submit refused": func(t *testing.T) {
			patch(t, "GPUComputePassEncoder", "dispatchWorkgroups", `function() { usual.call(this, 2**32 - 1) }`)
		},
	} {
		for _, first := range []string{"Wait", "Download"} {
			t.Run(name+"/"+first, func(t *testing.T) {
				s := newSorter(t, quickToCompile)
				plan, err := gpu.NewPlan[uint32](s, 3)
				must(t, err)
				keys := bufferOf[uint32](t, s, 3, 1, 2)
				wantContents(t, keys, 3, 1, 2)
				spoil(t)
				must(t, plan.Sort(t.Context(), keys, 3)) // nothing is known until the event loop runs
				if first == "Wait" {
					wantError(t, "Wait", s.Wait(t.Context()), gpu.ErrDeviceLost)
				}
				wantError(t, "Download", keys.Download(t.Context(), make([]uint32, 3)), gpu.ErrDeviceLost)
			})
		}
	}
}

// Only a timer can end this wait, and timers need the event loop.
func TestBrowserWaitsYield(t *testing.T) {
	s := newSorter(t, gpu.Config{})
	keys := bufferOf[uint32](t, s, 1)
	patch(t, "GPUBuffer", "mapAsync", "() => new Promise(() => {})")
	ctx, cancel := context.WithCancel(t.Context())
	stop := js.FuncOf(func(js.Value, []js.Value) any { cancel(); return nil })
	defer stop.Release()
	js.Global().Call("setTimeout", stop, 30)
	wantError(t, "Download", keys.Download(ctx, make([]uint32, 1)), context.Canceled)
}
