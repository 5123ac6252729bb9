// Package capi implements package api on webgpu.h, the C interface that both
// runtimes export. They export different revisions of it, and a [Runtime] holds
// just those differences.
//
// C sees Go memory only while it is pinned, and keeps no pointer past a call.
package capi

import (
	"runtime"
	"unsafe"

	"github.com/lanesort/lanesort/internal/device/webgpu/api"
)

// Args are a C function's integer and pointer arguments, padded with zeros.
type Args [6]uintptr

// A Runtime is one loaded copy of wgpu-native.
type Runtime interface {
	Descriptors
	Call(proc Proc, args Args) uintptr
	// CallWith calls a function of an object and a struct from [Descriptors].
	CallWith(proc Proc, object api.Handle, arg unsafe.Pointer) api.Handle
	// NewInstance enables Vulkan, Metal and D3D12, without debug layers.
	NewInstance() api.Handle
	Describe(adapter api.Handle) api.AdapterInfo
	// RequestDevice opens a device that reports errors and loss to the sink.
	RequestDevice(adapter api.Handle, limits unsafe.Pointer, subgroups bool, sink SinkID) api.Handle
	// MapAsync starts mapping the front of a buffer and reports to the ticket.
	MapAsync(buffer api.Handle, mode api.Usage, bytes int, ticket Ticket)
}

// Pin returns p, which stays in place until pins are undone.
func Pin[T any](pins *runtime.Pinner, p *T) *T {
	pins.Pin(p)
	return p
}

// Address is [Pin] for an argument of [Runtime.Call].
func Address[T any](pins *runtime.Pinner, p *T) uintptr { return uintptr(unsafe.Pointer(Pin(pins, p))) }

// KindOf converts a WGPUAdapterType, counted from zero.
func KindOf(adapterType uint32) api.Kind {
	return [...]api.Kind{api.Discrete, api.Integrated, api.Software, api.Unknown}[min(adapterType, 3)]
}

// BackendOf names a WGPUBackendType.
func BackendOf(backendType uint32) string {
	return map[uint32]string{4: "D3D12", 5: "Metal", 6: "Vulkan"}[backendType]
}

// Values for WGPUInstanceExtras, the same in both revisions.
const (
	InstanceExtras = 0x30006
	// Backends leaves out OpenGL, which would stand in for a missing driver in software.
	Backends = 1<<0 | 1<<2 | 1<<3
	// InstanceFlags is DiscardHalLabels. Zero would select the defaults, which
	// put a validating dispatch in front of every indirect one.
	InstanceFlags = 1 << 2
)
