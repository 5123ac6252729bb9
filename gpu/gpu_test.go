package gpu_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/gpu"
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/webgpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
)

// newSorter opens the best adapter, which may be software, until the test ends.
func newSorter(tb testing.TB, config gpu.Config) *gpu.Sorter {
	tb.Helper()
	config.AllowSoftware = true
	s, err := gpu.New(config)
	webgputest.Check(tb, err)
	tb.Cleanup(func() { must(tb, s.Close()) })
	return s
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func wantError(t *testing.T, what string, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("%s: got error %v, want %v", what, err, want)
	}
}

func TestInfoAndAdapters(t *testing.T) {
	webgputest.EachRuntime(t, func(t *testing.T, runtime webgpu.Runtime) {
		info := newSorter(t, gpu.Config{Runtime: gpu.Runtime(runtime)}).Info()
		adapters, err := gpu.Adapters(gpu.Runtime(runtime))
		must(t, err)
		best := adapters[0]
		if want := (lanesort.Info{Backend: "gpu", Device: best.Name, SubgroupMin: best.SubgroupMin, SubgroupMax: best.SubgroupMax}); info != want {
			t.Errorf("got %+v, want %+v", info, want)
		}
		if best.Runtime != gpu.Runtime(runtime) || best.BindingBytes < device.Baseline().BindingBytes {
			t.Errorf("the best adapter is %+v", best)
		}
		if best.Software {
			_, err := gpu.New(gpu.Config{Runtime: best.Runtime})
			wantError(t, "software without AllowSoftware", err, gpu.ErrNoAdapter)
		}
	})
}

func TestBadConfig(t *testing.T) {
	for _, config := range []gpu.Config{{Runtime: 9}, {MaxDeviceBytes: -1}} {
		s, err := gpu.New(config)
		wantError(t, "New", err, lanesort.ErrInvalid)
		wantError(t, "the nil Sorter", lanesort.Keys(t.Context(), s, []int{2, 1}), lanesort.ErrInvalid)
		must(t, s.Close())
		wantError(t, "Auto", lanesort.Keys(t.Context(), gpu.Auto(config), []int{2, 1}), lanesort.ErrInvalid)
	}
	_, err := gpu.New(gpu.Config{Adapter: "no such adapter", AllowSoftware: true})
	wantError(t, "unknown adapter", err, gpu.ErrNoAdapter)

	newSorter(t, gpu.Config{}) // skips without an adapter
	_, err = gpu.New(gpu.Config{AllowSoftware: true, Tuning: lanesort.Tuning{BlockSize: 96}})
	if !errors.Is(err, lanesort.ErrTuning) || !strings.Contains(err.Error(), "BlockSize") {
		t.Errorf("got %v, want ErrTuning that names BlockSize", err)
	}
}

func TestExamples(t *testing.T) {
	newSorter(t, gpu.Config{}) // skips without an adapter
	for line, example := range map[string]func(){
		"[7 23 41] [birch elm oak]":       ExampleNew,
		"[1 2 0 3]":                       ExamplePairsPlan,
		"[C000 3C00 4000 3800 3C00 4000]": ExamplePlan_axis,
		"[1 2 3 0 3 1]":                   ExamplePlan_segments,
		"[2 1 0]":                         ExamplePermPlan,
		"[3 2 7 7] [1 3 0 2]":             ExampleTopKPlan,
		"[4 8 9 7 3] [0 2 3 3 5]":         ExampleMultisplitPlan,
		"[1 3 2 0] [0 2 3 4]":             ExampleMultisplitPairsPlan,
		"[{1 4} {1 9} {2 0.5}]":           ExampleComparatorPlan,
	} {
		webgputest.Prints(t, example, line)
	}
}
