// Package webgpu implements device.Device on real adapters, through one of two
// builds of wgpu or through a browser.
package webgpu

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/webgpu/api"
)

// ErrNoAdapter means that no usable adapter was found. The error that wraps it
// says what to install.
var ErrNoAdapter = errors.New("lanesort: no GPU adapter")

// Options choose an adapter.
type Options struct {
	Runtime       Runtime
	Adapter       string // part of the adapter's name, in any case; empty takes the best
	AllowSoftware bool
}

// An Adapter is a GPU as one runtime sees it.
type Adapter struct {
	device.Info
	Runtime Runtime // never zero
	Backend string  // "Vulkan", "Metal", "D3D12" or, in a browser, "WebGPU"
	Driver  string
}

// Open opens the best adapter that the options allow: discrete before
// integrated, and software last.
func Open(opts Options) (device.Device, error) {
	found, err := opts.Runtime.adapters()
	if err != nil {
		return nil, err
	}
	defer release(found)
	allowed, err := choose(found, opts)
	if err != nil {
		return nil, err
	}
	var failures []error
	for _, a := range allowed {
		d, err := a.open()
		if err == nil {
			return d, nil
		}
		failures = append(failures, fmt.Errorf("%s did not open: %w", a.Name, err))
	}
	return nil, fmt.Errorf("%w: %w", ErrNoAdapter, errors.Join(failures...))
}

// Adapters lists a runtime's adapters, software ones too, best first. It opens
// those that offer subgroups, to probe them.
func Adapters(runtime Runtime) ([]Adapter, error) {
	found, err := runtime.adapters()
	if err != nil {
		return nil, err
	}
	defer release(found)
	if _, err := choose(found, Options{AllowSoftware: true}); err != nil {
		return nil, err
	}
	list := make([]Adapter, len(found))
	for i, a := range found {
		list[i] = Adapter{Info: a.info(a.handle.Limits()), Runtime: a.runtime, Backend: a.Backend, Driver: a.Driver}
		if !a.Subgroups {
			continue
		}
		if d, err := a.open(); err == nil {
			list[i].Info = d.Info()
			_ = d.Close() // nothing is queued
		}
	}
	return list, nil
}

type adapter struct {
	api.AdapterInfo
	runtime Runtime
	handle  api.Adapter
}

func (a adapter) info(limits api.Limits) device.Info {
	return device.Info{
		Name:         a.Name,
		Vendor:       a.vendor(),
		Software:     a.Kind == api.Software,
		SlowCompiler: a.Backend == "D3D12",
		Limits: device.Limits{
			WorkgroupBytes: int(limits.WorkgroupBytes),
			WorkgroupSize:  int(min(limits.Invocations, limits.SizeX)),
			DispatchGroups: int(limits.Groups),
			// The bundled runtime offers all of 2 GiB, but NVIDIA's driver then gets
			// the array's length wrong.
			BindingBytes: int64(min(limits.StorageBindingBytes, limits.BufferBytes, math.MaxInt32) &^ 3),
			BindingAlign: int(limits.StorageAlign),
		},
	}
}

// vendor falls back on the name, because Metal and browsers report no PCI ID.
func (a adapter) vendor() device.Vendor {
	if a.Vendor != 0 {
		return device.Vendor(a.Vendor)
	}
	maker, _, _ := strings.Cut(strings.Replace(strings.ToLower(a.Name), "(", " ", 1), " ")
	return map[string]device.Vendor{"apple": device.Apple, "amd": device.AMD, "intel": device.Intel, "nvidia": device.NVIDIA}[maker]
}

// choose returns the adapters that the options allow, or says why there is none.
func choose(found []adapter, opts Options) ([]adapter, error) {
	if len(found) == 0 {
		return nil, fmt.Errorf("%w: %s", ErrNoAdapter, driverAdvice)
	}
	var allowed []adapter
	var names []string
	var software string
	for _, a := range found {
		names = append(names, a.Name)
		switch {
		case !strings.Contains(strings.ToLower(a.Name), strings.ToLower(opts.Adapter)):
		case a.Kind == api.Software && !opts.AllowSoftware:
			software = cmp.Or(software, a.Name)
		default:
			allowed = append(allowed, a)
		}
	}
	switch {
	case len(allowed) > 0:
		return allowed, nil
	case software != "":
		return nil, fmt.Errorf("%w: %s is software, which is used only with AllowSoftware; %s", ErrNoAdapter, software, driverAdvice)
	default:
		return nil, fmt.Errorf("%w is named like %q: found %q", ErrNoAdapter, opts.Adapter, slices.Compact(names))
	}
}

const driverAdvice = "install your GPU's Vulkan, Metal or D3D12 driver " +
	"(on Debian and Ubuntu: libvulkan1, with mesa-vulkan-drivers or NVIDIA's driver)"
