package webgpu

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"

	"github.com/lanesort/lanesort/internal/device/webgpu/api"
	"github.com/lanesort/lanesort/internal/device/webgpu/browser"
	"github.com/lanesort/lanesort/internal/device/webgpu/bundled"
	"github.com/lanesort/lanesort/internal/device/webgpu/capi"
	"github.com/lanesort/lanesort/internal/device/webgpu/native"
)

// A Runtime is an implementation of WebGPU. Zero is the first of [Runtimes] that
// loads.
type Runtime int

// The runtimes.
const (
	Bundled Runtime = iota + 1 // linked in through cgo; no subgroups
	Native                     // wgpu-native 27, loaded at run time
	Browser                    // navigator.gpu, under GOOS=js
)

// Runtimes returns those that this system may have, best first.
func Runtimes() []Runtime {
	if runtime.GOOS == "js" {
		return []Runtime{Browser}
	}
	return []Runtime{Native, Bundled}
}

// runtimes holds the name of each Runtime, and how it finds its adapters.
var runtimes = [...]struct {
	name string
	find func() ([]api.Adapter, error)
}{
	{name: "auto"},
	Bundled: {"bundled", throughC(bundled.Load)},
	Native:  {"native", throughC(native.Load)},
	Browser: {"browser", browser.Adapters},
}

// Known reports whether r is zero or one of the constants.
func (r Runtime) Known() bool { return r >= 0 && int(r) < len(runtimes) }

func (r Runtime) String() string {
	if !r.Known() {
		return fmt.Sprintf("Runtime(%d)", int(r))
	}
	return runtimes[r].name
}

// loader is held while finding adapters, which some Vulkan layers cannot do on
// two threads at once.
var loader sync.Mutex

// throughC finds the adapters of a build of wgpu. Its instance lasts as long as
// the process, since drivers are slow to load and not all survive unloading.
func throughC(load func() (capi.Runtime, error)) func() ([]api.Adapter, error) {
	load = sync.OnceValues(load)
	var instance api.Handle
	return func() ([]api.Adapter, error) {
		rt, err := load()
		if err != nil {
			return nil, err
		}
		loader.Lock()
		defer loader.Unlock()
		if instance == 0 {
			restore := silenceDeviceSelect()
			instance = rt.NewInstance()
			restore()
		}
		return capi.Adapters(rt, instance), nil
	}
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

// adapters lists r's adapters, best first. Each must be released.
func (r Runtime) adapters() ([]adapter, error) {
	if !r.Known() {
		return nil, fmt.Errorf("%w: unknown %v", errInvalid, r)
	}
	candidates := []Runtime{r}
	if r == 0 {
		candidates = Runtimes()
	}
	failure, joint := ErrNoAdapter, ":"
	for _, r := range candidates {
		handles, err := runtimes[r].find()
		if err != nil {
			failure, joint = fmt.Errorf("%w%s %w", failure, joint, err), "; and"
			continue
		}
		var found []adapter
		for _, handle := range handles {
			found = append(found, adapter{handle.Info(), r, handle})
		}
		slices.SortStableFunc(found, func(a, b adapter) int { return cmp.Compare(a.Kind, b.Kind) })
		return found, nil
	}
	return nil, failure
}

func release(adapters []adapter) {
	for _, a := range adapters {
		a.handle.Release()
	}
}

func (a adapter) open() (*Device, error) {
	c, err := a.handle.Open()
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
		d.info.SubgroupMin, d.info.SubgroupMax = a.subgroupRange(width)
	}
	return d, nil
}
