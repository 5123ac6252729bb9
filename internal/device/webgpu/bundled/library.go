//go:build cgo && (linux || darwin || windows) && (amd64 || arm64)

package bundled

// #include "shim.h"
import "C"

import (
	"fmt"
	"runtime"
	"unsafe"

	"github.com/cogentcore/webgpu/wgpu"

	"github.com/lanesort/lanesort/internal/device/webgpu/api"
	"github.com/lanesort/lanesort/internal/device/webgpu/capi"
)

type revision = capi.Revision[*byte, uint32, [6]uint32]

// library implements capi.Runtime.
type library struct {
	revision
	procs []C.uintptr_t
}

// Load returns the linked runtime.
func Load() (capi.Runtime, error) {
	lib := &library{revision: revision{String: pinnedString, WGSLSource: 6, UniformBinding: 1}}
	for _, symbol := range capi.Symbols {
		address := C.lanesort_lookup((*C.char)(unsafe.Pointer(cString(symbol))))
		if address == nil {
			return nil, fmt.Errorf("the bundled runtime lacks %s", symbol)
		}
		lib.procs = append(lib.procs, C.uintptr_t(uintptr(address)))
	}
	return lib, nil
}

func cString(s string) *byte { return &append([]byte(s), 0)[0] }

func pinnedString(pins *runtime.Pinner, s string) *byte { return capi.Pin(pins, cString(s)) }

// CallWith passes arg as a pointer, so that cgo checks what it points at.
func (l *library) CallWith(proc capi.Proc, object api.Handle, arg unsafe.Pointer) api.Handle {
	return api.Handle(C.lanesort_call_with(l.procs[proc], C.uintptr_t(object), arg))
}

func (l *library) Call(proc capi.Proc, a capi.Args) uintptr {
	return uintptr(C.lanesort_call(l.procs[proc],
		C.uintptr_t(a[0]), C.uintptr_t(a[1]), C.uintptr_t(a[2]), C.uintptr_t(a[3]), C.uintptr_t(a[4]), C.uintptr_t(a[5])))
}

func (*library) NewInstance() api.Handle {
	wgpu.SetLogLevel(wgpu.LogLevelOff) // it would warn on standard error
	return api.Handle(C.lanesort_new_instance(capi.InstanceExtras, capi.Backends, capi.InstanceFlags))
}

func (*library) Describe(adapter api.Handle) api.AdapterInfo {
	var raw C.lanesort_adapter_info
	C.wgpuAdapterGetInfo(C.uintptr_t(adapter), &raw) //nolint:gocritic // flags code that cgo generates
	defer C.wgpuAdapterInfoFreeMembers(raw)
	return api.AdapterInfo{
		Name:    C.GoString(raw.description),
		Driver:  C.GoString(raw.vendor),
		Vendor:  uint32(raw.vendor_id),
		Kind:    capi.KindOf(uint32(raw.kind)),
		Backend: capi.BackendOf(uint32(raw.backend)),
	}
}

func (*library) RequestDevice(adapter api.Handle, limits unsafe.Pointer, _ bool, sink capi.SinkID) api.Handle {
	return api.Handle(C.lanesort_request_device(C.uintptr_t(adapter), limits, C.uintptr_t(sink)))
}

func (*library) MapAsync(buffer api.Handle, mode api.Usage, bytes int, ticket capi.Ticket) {
	C.lanesort_map(C.uintptr_t(buffer), C.uint32_t(mode), C.size_t(bytes), C.uintptr_t(ticket))
}

//export lanesortError
func lanesortError(sink C.uintptr_t, message *C.char) { capi.SinkID(sink).Error(C.GoString(message)) }

//export lanesortLost
func lanesortLost(sink C.uintptr_t, message *C.char) { capi.SinkID(sink).Lost(C.GoString(message)) }

//export lanesortMapped
func lanesortMapped(ticket C.uintptr_t, ok C.int) { capi.Ticket(ticket).Done(ok != 0) }
