// Package capi drives the compute subset of webgpu.h, the C interface that both
// runtimes export. They export different revisions of it, and a [Runtime] holds
// just those differences.
//
// Nothing here checks its arguments, and a wrong one may abort the process.
package capi

import (
	"runtime"
	"unsafe"
)

// A Handle is a WebGPU object. Zero is none.
type Handle uintptr

// Args are a C function's integer and pointer arguments, padded with zeros.
type Args [6]uintptr

// A Runtime is one loaded copy of wgpu-native.
type Runtime interface {
	Descriptors
	Call(proc Proc, args Args) uintptr
	// NewInstance enables Vulkan, Metal and D3D12, without debug layers.
	NewInstance() Handle
	Describe(adapter Handle) AdapterInfo
	// RequestDevice opens a device that reports errors and loss to the sink.
	RequestDevice(adapter Handle, limits unsafe.Pointer, subgroups bool, sink SinkID) Handle
	// MapAsync starts mapping the front of a buffer and reports to the ticket.
	MapAsync(buffer Handle, mode Usage, bytes int, ticket Ticket)
}

// AdapterInfo identifies an adapter.
type AdapterInfo struct {
	Name, Driver string
	Vendor       uint32
	Kind         Kind
	Backend      Backend
	Subgroups    bool // the features are offered; they may still not work
}

// Kind is a class of adapter. Lower ones are usually faster.
type Kind int

// The kinds of adapter.
const (
	Discrete Kind = iota
	Integrated
	Unknown
	Software
)

// KindOf converts a WGPUAdapterType, counted from zero.
func KindOf(adapterType uint32) Kind {
	return [...]Kind{Discrete, Integrated, Software, Unknown}[min(adapterType, 3)]
}

// Backend is a WGPUBackendType.
type Backend uint32

func (b Backend) String() string {
	return map[Backend]string{4: "D3D12", 5: "Metal", 6: "Vulkan"}[b]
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

// Adapters lists an instance's adapters. Each needs [AdapterRelease].
func Adapters(rt Runtime, instance Handle) []Handle {
	count := rt.Call(InstanceEnumerateAdapters, Args{uintptr(instance)})
	// The second call takes no capacity, so leave room for one plugged in meanwhile.
	found := make([]Handle, count+16)
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pinner.Pin(&found[0])
	count = rt.Call(InstanceEnumerateAdapters, Args{uintptr(instance), 0, uintptr(unsafe.Pointer(&found[0]))})
	return found[:count]
}

// CallWith calls a function of an object and a struct. The struct must not be
// on the stack, which may move.
func CallWith(rt Runtime, proc Proc, object Handle, arg unsafe.Pointer) Handle {
	result := rt.Call(proc, Args{uintptr(object), uintptr(arg)})
	runtime.KeepAlive(arg)
	return Handle(result)
}
