package capi

import (
	"cmp"
	"errors"
	"runtime"
	"unsafe"

	"github.com/lanesort/lanesort/internal/device/webgpu/api"
)

// An adapter implements api.Adapter.
type adapter struct {
	rt     Runtime
	handle api.Handle
	info   api.AdapterInfo
}

// Adapters lists an instance's adapters.
func Adapters(rt Runtime, instance api.Handle) (adapters []api.Adapter) {
	var pins runtime.Pinner
	defer pins.Unpin()
	// The call takes no capacity, and to count first would probe every driver twice.
	found := new([1024]api.Handle)
	count := rt.Call(InstanceEnumerateAdapters, Args{uintptr(instance), 0, Address(&pins, found)})
	for _, handle := range found[:count] {
		adapters = append(adapters, adapter{rt, handle, rt.Describe(handle)})
	}
	return adapters
}

func (a adapter) Info() api.AdapterInfo { return a.info }

func (a adapter) Limits() api.Limits {
	var pins runtime.Pinner
	defer pins.Unpin()
	_, limits := a.bestLimits(&pins)
	return limits.compute()
}

func (a adapter) bestLimits(pins *runtime.Pinner) (unsafe.Pointer, Limits) {
	raw, limits := a.rt.Limits(pins)
	a.rt.CallWith(AdapterGetLimits, a.handle, raw)
	// All ones, which NVIDIA reports, would be a request for the default.
	limits.bufferBytes = min(limits.bufferBytes, 1<<40)
	return raw, limits
}

func (a adapter) Open() (api.Device, error) {
	var pins runtime.Pinner
	defer pins.Unpin()
	d := newDevice(a.rt)
	limits, _ := a.bestLimits(&pins)
	if d.handle = a.rt.RequestDevice(a.handle, limits, a.info.Subgroups, d.id); d.handle == 0 {
		sinks.Delete(d.id)
		return nil, cmp.Or(d.Err(), errors.New("lanesort: the adapter gave no device"))
	}
	d.queue = d.call(DeviceGetQueue, d.handle)
	return d, nil
}

func (a adapter) Release() { a.rt.Call(AdapterRelease, Args{uintptr(a.handle)}) }
