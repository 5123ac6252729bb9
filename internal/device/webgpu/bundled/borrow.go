//go:build cgo && (linux || darwin || windows) && (amd64 || arm64)

package bundled

// #include "shim.h"
import "C"

import (
	"unsafe"

	"github.com/cogentcore/webgpu/wgpu"

	"github.com/lanesort/lanesort/internal/device/webgpu/api"
	"github.com/lanesort/lanesort/internal/device/webgpu/capi"
)

// The module hides its handles, so these rest on the layout of its structs in
// v0.23.0: a device or adapter is one handle, and a buffer or encoder is its
// device's handle and then its own.
type child struct{ device, own api.Handle }

// A version whose structs differ in size does not compile.
var (
	_ [unsafe.Sizeof(api.Handle(0))]byte = [unsafe.Sizeof(wgpu.Adapter{})]byte{}
	_ [unsafe.Sizeof(api.Handle(0))]byte = [unsafe.Sizeof(wgpu.Device{})]byte{}
	_ [unsafe.Sizeof(child{})]byte       = [unsafe.Sizeof(wgpu.Buffer{})]byte{}
	_ [unsafe.Sizeof(child{})]byte       = [unsafe.Sizeof(wgpu.CommandEncoder{})]byte{}
)

// AdapterHandle returns an adapter's handle, or zero for nil.
func AdapterHandle(adapter *wgpu.Adapter) api.Handle { return fields[api.Handle](adapter) }

// DeviceHandle returns a device's handle, or zero for nil.
func DeviceHandle(device *wgpu.Device) api.Handle { return fields[api.Handle](device) }

// ChildHandle returns the handle of a buffer or encoder, or zero if it is nil or
// was not made by that device.
func ChildHandle[T wgpu.Buffer | wgpu.CommandEncoder](device api.Handle, object *T) api.Handle {
	if c := fields[child](object); c.device == device {
		return c.own
	}
	return 0
}

func fields[Layout, T any](object *T) (layout Layout) {
	if object == nil {
		return layout
	}
	return *(*Layout)(unsafe.Pointer(object))
}

// RetainBuffer adds a reference to a buffer.
func RetainBuffer(buffer api.Handle) { C.wgpuBufferReference(C.uintptr_t(buffer)) }

// Borrow adds a reference to a device that was opened through the module.
func Borrow(rt capi.Runtime, device api.Handle) api.Device {
	C.wgpuDeviceReference(C.uintptr_t(device))
	return capi.Borrow(rt, device, scopes{})
}

type scopes struct{}

func (scopes) Push(device api.Handle) { C.lanesort_push_scopes(C.uintptr_t(device)) }

func (scopes) Pop(device api.Handle, sink capi.SinkID) {
	C.lanesort_pop_scopes(C.uintptr_t(device), C.uintptr_t(sink))
}
