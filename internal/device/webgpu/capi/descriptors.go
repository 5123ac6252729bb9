package capi

import (
	"unsafe"

	"github.com/lanesort/lanesort/internal/device"
)

// Descriptors builds, on the heap, the C structs whose layout depends on the runtime.
type Descriptors interface {
	Buffer(bytes uint64, usage Usage) unsafe.Pointer
	ShaderModule(name, wgsl string) unsafe.Pointer
	BindGroupLayout(bindings [device.MaxBindings]device.Access) unsafe.Pointer
	PipelineLayout(group Handle) unsafe.Pointer
	Pipeline(name string, layout, module Handle) unsafe.Pointer
	BindGroup(layout Handle, entries []Binding) unsafe.Pointer
	// Limits returns an empty struct of limits and its two parts.
	Limits() (unsafe.Pointer, Limits)
}

// Usage is a set of WGPUBufferUsage flags. The first two are also the map modes.
type Usage uint32

// The usages.
const (
	MapRead  Usage = 1 << 0
	MapWrite Usage = 1 << 1
	CopySrc  Usage = 1 << 2
	CopyDst  Usage = 1 << 3
	Uniform  Usage = 1 << 6
	Storage  Usage = 1 << 7
	Indirect Usage = 1 << 8
)

// ParamBytes is the size of the uniform binding.
const ParamBytes = 4 * len(device.Params{})

// A Chain is a WGPUChainedStruct, the head of an extension.
type Chain struct {
	Next    unsafe.Pointer
	Type, _ uint32
}

// A Binding is a WGPUBindGroupEntry for a buffer.
type Binding struct {
	_             uintptr
	Index         uint32
	Buffer        Handle
	Offset, Bytes uint64
	_             [2]Handle
}

// Limits points at the parts of a WGPULimits on either side of the render limits.
type Limits struct {
	*BufferLimits
	*ComputeLimits
}

// BufferLimits is the front of WGPULimits.
type BufferLimits struct {
	_                          [14]uint32
	_, StorageBindingBytes     uint64
	UniformAlign, StorageAlign uint32
	_                          uint32
	BufferBytes                uint64
}

// ComputeLimits is the end of WGPULimits.
type ComputeLimits struct {
	WorkgroupBytes, Invocations uint32
	SizeX, _, _                 uint32
	Groups                      uint32
}

// A Revision implements Descriptors for a revision of webgpu.h in which strings
// are a String, flags are a Flags and the limits on rendering are a Render.
type Revision[String any, Flags uint32 | uint64, Render [5]uint32 | [6]uint32] struct {
	String         func(string) String
	WGSLSource     uint32 // the WGPUSType of WGSL text
	UniformBinding uint32 // the WGPUBufferBindingType before Storage and ReadOnlyStorage
}

type header[String any] struct {
	next  unsafe.Pointer
	label String
}

type list[T any] struct {
	count uintptr
	first *T
}

func listOf[T any](items []T) list[T] { return list[T]{uintptr(len(items)), &items[0]} }

// Buffer returns a WGPUBufferDescriptor.
func (Revision[String, Flags, _]) Buffer(bytes uint64, usage Usage) unsafe.Pointer {
	return unsafe.Pointer(&struct {
		_     header[String]
		usage Flags
		bytes uint64
		_     uint32
	}{usage: Flags(usage), bytes: bytes})
}

// ShaderModule returns a WGPUShaderModuleDescriptor.
func (r Revision[String, _, _]) ShaderModule(name, wgsl string) unsafe.Pointer {
	source := &struct {
		chain Chain
		code  String
	}{Chain{Type: r.WGSLSource}, r.String(wgsl)}
	return unsafe.Pointer(&struct {
		header header[String]
		_      [2]uintptr // the older revision's hints
	}{header: header[String]{unsafe.Pointer(source), r.String(name)}})
}

type layoutEntry[Flags any] struct {
	_             uintptr
	index         uint32
	stages        Flags
	_             uintptr
	kind, dynamic uint32
	minBytes      uint64
	_             [8]uint64 // sampler, texture and storage texture
}

// BindGroupLayout returns a WGPUBindGroupLayoutDescriptor: the parameters, at a
// dynamic offset, and then the storage buffers.
func (r Revision[String, Flags, _]) BindGroupLayout(bindings [device.MaxBindings]device.Access) unsafe.Pointer {
	const compute = 1 << 2
	entries := []layoutEntry[Flags]{{stages: compute, kind: r.UniformBinding, dynamic: 1, minBytes: uint64(ParamBytes)}}
	for i, access := range bindings {
		entry := layoutEntry[Flags]{index: uint32(i + 1), stages: compute, kind: r.UniformBinding + 1}
		if access == device.Read {
			entry.kind++
		}
		if access != device.Unbound {
			entries = append(entries, entry)
		}
	}
	return unsafe.Pointer(&struct {
		_       header[String]
		entries list[layoutEntry[Flags]]
	}{entries: listOf(entries)})
}

// PipelineLayout returns a WGPUPipelineLayoutDescriptor.
func (Revision[String, _, _]) PipelineLayout(group Handle) unsafe.Pointer {
	return unsafe.Pointer(&struct {
		_      header[String]
		groups list[Handle]
	}{groups: listOf([]Handle{group})})
}

// Pipeline returns a WGPUComputePipelineDescriptor.
func (r Revision[String, _, _]) Pipeline(name string, layout, module Handle) unsafe.Pointer {
	return unsafe.Pointer(&struct {
		header header[String]
		layout Handle
		_      uintptr
		module Handle
		entry  String
		_      [2]uintptr // constants
	}{header: header[String]{label: r.String(name)}, layout: layout, module: module, entry: r.String("main")})
}

// BindGroup returns a WGPUBindGroupDescriptor.
func (Revision[String, _, _]) BindGroup(layout Handle, entries []Binding) unsafe.Pointer {
	return unsafe.Pointer(&struct {
		_       header[String]
		layout  Handle
		entries list[Binding]
	}{layout: layout, entries: listOf(entries)})
}

// Limits returns a WGPULimits behind its chain pointer.
func (Revision[_, _, Render]) Limits() (unsafe.Pointer, Limits) {
	all := new(struct {
		_       uintptr
		buffer  BufferLimits
		_       Render
		compute ComputeLimits
	})
	return unsafe.Pointer(all), Limits{&all.buffer, &all.compute}
}
