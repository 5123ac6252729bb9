package capi

import (
	"runtime"
	"unsafe"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/webgpu/api"
)

// Descriptors builds the C structs whose layout depends on the runtime. It pins
// each, and all that it points at.
type Descriptors interface {
	Buffer(pins *runtime.Pinner, bytes uint64, usage api.Usage) unsafe.Pointer
	ShaderModule(pins *runtime.Pinner, name, wgsl string) unsafe.Pointer
	BindGroupLayout(pins *runtime.Pinner, bindings [device.MaxBindings]device.Access) unsafe.Pointer
	PipelineLayout(pins *runtime.Pinner, group api.Handle) unsafe.Pointer
	Pipeline(pins *runtime.Pinner, name string, layout, module api.Handle) unsafe.Pointer
	BindGroup(pins *runtime.Pinner, layout api.Handle, bindings []api.Binding) unsafe.Pointer
	// Limits returns an empty struct of limits and its two parts.
	Limits(pins *runtime.Pinner) (unsafe.Pointer, Limits)
}

// A Chain is a WGPUChainedStruct, the head of an extension.
type Chain struct {
	Next    unsafe.Pointer
	Type, _ uint32
}

// Limits points at the parts of a WGPULimits on either side of the render limits.
type Limits struct {
	*bufferLimits
	*computeLimits
}

type bufferLimits struct {
	_                          [14]uint32
	_, storageBindingBytes     uint64
	uniformAlign, storageAlign uint32
	_                          uint32
	bufferBytes                uint64
}

type computeLimits struct {
	workgroupBytes, invocations uint32
	sizeX, _, _                 uint32
	groups                      uint32
}

func (l Limits) compute() api.Limits {
	return api.Limits{
		StorageBindingBytes: l.storageBindingBytes, BufferBytes: l.bufferBytes,
		UniformAlign: l.uniformAlign, StorageAlign: l.storageAlign,
		WorkgroupBytes: l.workgroupBytes, Invocations: l.invocations, SizeX: l.sizeX, Groups: l.groups,
	}
}

// A Revision implements Descriptors for a revision of webgpu.h in which strings
// are a String, flags are a Flags and the limits on rendering are a Render.
type Revision[String any, Flags uint32 | uint64, Render [5]uint32 | [6]uint32] struct {
	String         func(*runtime.Pinner, string) String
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

func listOf[T any](pins *runtime.Pinner, items []T) list[T] {
	return list[T]{uintptr(len(items)), Pin(pins, &items[0])}
}

func pinned[T any](pins *runtime.Pinner, p *T) unsafe.Pointer { return unsafe.Pointer(Pin(pins, p)) }

// Buffer returns a WGPUBufferDescriptor.
func (Revision[String, Flags, _]) Buffer(pins *runtime.Pinner, bytes uint64, usage api.Usage) unsafe.Pointer {
	return pinned(pins, &struct {
		_     header[String]
		usage Flags
		bytes uint64
		_     uint32
	}{usage: Flags(usage), bytes: bytes})
}

// ShaderModule returns a WGPUShaderModuleDescriptor.
func (r Revision[String, _, _]) ShaderModule(pins *runtime.Pinner, name, wgsl string) unsafe.Pointer {
	source := &struct {
		chain Chain
		code  String
	}{Chain{Type: r.WGSLSource}, r.String(pins, wgsl)}
	return pinned(pins, &struct {
		header header[String]
		_      [2]uintptr // the older revision's hints
	}{header: header[String]{pinned(pins, source), r.String(pins, name)}})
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
func (r Revision[String, Flags, _]) BindGroupLayout(pins *runtime.Pinner, bindings [device.MaxBindings]device.Access) unsafe.Pointer {
	entries := []layoutEntry[Flags]{{stages: api.ComputeStage, kind: r.UniformBinding, dynamic: 1, minBytes: uint64(api.ParamBytes)}}
	for i, access := range bindings {
		entry := layoutEntry[Flags]{index: uint32(i + 1), stages: api.ComputeStage, kind: r.UniformBinding + 1}
		if access == device.Read {
			entry.kind++
		}
		if access != device.Unbound {
			entries = append(entries, entry)
		}
	}
	return pinned(pins, &struct {
		_       header[String]
		entries list[layoutEntry[Flags]]
	}{entries: listOf(pins, entries)})
}

// PipelineLayout returns a WGPUPipelineLayoutDescriptor.
func (Revision[String, _, _]) PipelineLayout(pins *runtime.Pinner, group api.Handle) unsafe.Pointer {
	return pinned(pins, &struct {
		_      header[String]
		groups list[api.Handle]
	}{groups: listOf(pins, []api.Handle{group})})
}

// Pipeline returns a WGPUComputePipelineDescriptor.
func (r Revision[String, _, _]) Pipeline(pins *runtime.Pinner, name string, layout, module api.Handle) unsafe.Pointer {
	return pinned(pins, &struct {
		header header[String]
		layout api.Handle
		_      uintptr
		module api.Handle
		entry  String
		_      [2]uintptr // constants
	}{header: header[String]{label: r.String(pins, name)}, layout: layout, module: module, entry: r.String(pins, "main")})
}

type groupEntry struct {
	_ uintptr
	api.Binding
	_ [2]api.Handle // sampler and texture view
}

// BindGroup returns a WGPUBindGroupDescriptor.
func (Revision[String, _, _]) BindGroup(pins *runtime.Pinner, layout api.Handle, bindings []api.Binding) unsafe.Pointer {
	entries := make([]groupEntry, len(bindings))
	for i, b := range bindings {
		entries[i].Binding = b
	}
	return pinned(pins, &struct {
		_       header[String]
		layout  api.Handle
		entries list[groupEntry]
	}{layout: layout, entries: listOf(pins, entries)})
}

// Limits returns a WGPULimits behind its chain pointer.
func (Revision[_, _, Render]) Limits(pins *runtime.Pinner) (unsafe.Pointer, Limits) {
	all := new(struct {
		_       uintptr
		buffer  bufferLimits
		_       Render
		compute computeLimits
	})
	return pinned(pins, all), Limits{&all.buffer, &all.compute}
}
