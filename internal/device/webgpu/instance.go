package webgpu

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"

	"github.com/lanesort/lanesort/internal/device/webgpu/bundled"
	"github.com/lanesort/lanesort/internal/device/webgpu/capi"
	"github.com/lanesort/lanesort/internal/device/webgpu/native"
)

// A Runtime is an implementation of WebGPU. Zero is Native if it loads, and
// otherwise Bundled.
type Runtime int

// The runtimes.
const (
	Bundled Runtime = iota + 1 // linked in through cgo; no subgroups
	Native                     // wgpu-native 27, loaded at run time
)

func (r Runtime) String() string {
	switch r {
	case 0:
		return "auto"
	case Bundled:
		return "bundled"
	case Native:
		return "native"
	}
	return fmt.Sprintf("Runtime(%d)", int(r))
}

// An instance is a runtime's connection to the drivers. It lasts as long as the
// process, since drivers are slow to load and not all survive unloading.
type instance struct {
	runtime Runtime
	rt      capi.Runtime
	handle  capi.Handle
}

var (
	bundledInstance = lazyInstance(Bundled, bundled.Load)
	nativeInstance  = lazyInstance(Native, native.Load)
	// loader is held while finding adapters, which some Vulkan layers cannot
	// do on two threads at once.
	loader sync.Mutex
)

func lazyInstance(runtime Runtime, load func() (capi.Runtime, error)) func() (*instance, error) {
	return sync.OnceValues(func() (*instance, error) {
		rt, err := load()
		if err != nil {
			return nil, err
		}
		loader.Lock()
		defer loader.Unlock()
		defer silenceDeviceSelect()()
		return &instance{runtime, rt, rt.NewInstance()}, nil
	})
}

// silenceDeviceSelect switches off Mesa's device-select layer until restore is
// called. The layer only reorders adapters, and outside a desktop session it
// complains on standard error. It stays on for whoever has configured it.
func silenceDeviceSelect() (restore func()) {
	const off = "NODEVICE_SELECT"
	isSet := func(name string) bool { return os.Getenv(name) != "" }
	if runtime.GOOS != "linux" || slices.ContainsFunc([]string{off, "XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"}, isSet) {
		return func() {}
	}
	_ = os.Setenv(off, "1") // fails only for a malformed name
	return func() { _ = os.Unsetenv(off) }
}

func (r Runtime) instance() (in *instance, err error) {
	switch r {
	case Bundled:
		in, err = bundledInstance()
	case Native:
		in, err = nativeInstance()
	case 0:
		if in, err = nativeInstance(); err != nil {
			nativeErr := err
			if in, err = bundledInstance(); err != nil {
				err = fmt.Errorf("%w; and %w", nativeErr, err)
			}
		}
	default:
		return nil, fmt.Errorf("%w: unknown %v", errInvalid, r)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoAdapter, err)
	}
	return in, nil
}

// adapters lists the adapters, best first.
func (in *instance) adapters() []adapter {
	loader.Lock()
	defer loader.Unlock()
	var found []adapter
	for _, handle := range capi.Adapters(in.rt, in.handle) {
		found = append(found, adapter{in.rt.Describe(handle), handle})
	}
	slices.SortStableFunc(found, func(a, b adapter) int { return cmp.Compare(a.Kind, b.Kind) })
	return found
}

func (in *instance) release(adapters []adapter) {
	for _, a := range adapters {
		in.rt.Call(capi.AdapterRelease, capi.Args{uintptr(a.handle)})
	}
}

func (in *instance) open(a adapter) (*Device, error) {
	c, err := capi.Open(in.rt, a.handle, a.Subgroups)
	if err != nil {
		return nil, err
	}
	d := newDevice(c, a)
	if a.Subgroups {
		width, err := d.probeSubgroups()
		if err != nil {
			_ = d.Close() // the probe's error says more
			return nil, err
		}
		d.info.SubgroupMin, d.info.SubgroupMax = subgroupRange(d.info.Vendor, width)
	}
	return d, nil
}
