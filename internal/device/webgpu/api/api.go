// Package api is the part of WebGPU that sorting needs, as both webgpu.h and a
// browser can offer it.
//
// Nothing here checks its arguments, and a wrong one may abort the process.
package api

import "github.com/lanesort/lanesort/internal/device"

// An Adapter is a GPU that may be opened.
type Adapter interface {
	Info() AdapterInfo
	// Limits returns the best that it offers.
	Limits() Limits
	// Open asks for those limits, and for subgroups if they are offered.
	Open() (Device, error)
	Release()
}

// AdapterInfo identifies an adapter.
type AdapterInfo struct {
	Name, Driver, Backend string
	Vendor                uint32 // a PCI ID, if known
	Kind                  Kind
	Subgroups             bool // they are offered; they may still not work
	// The range of their widths, if it is reported.
	SubgroupMin, SubgroupMax int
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

// Limits are those of GPUSupportedLimits that bear on compute kernels.
type Limits struct {
	StorageBindingBytes, BufferBytes           uint64
	UniformAlign, StorageAlign                 uint32
	WorkgroupBytes, Invocations, SizeX, Groups uint32
}

// A Device is a GPUDevice with its queue. It is not safe for concurrent use.
//
// Methods that return no error leave theirs for Err. An error may show late, but
// never after Poll has found the queue empty or a later mapping has succeeded.
type Device interface {
	Limits() Limits
	// Borrowed reports whether another part of the program opened the device.
	Borrowed() bool
	// Enter starts a series of calls, unless the device is lost. Leave ends it.
	Enter() error
	Leave()
	// Err returns the first error since it was last called, or the device's loss.
	Err() error
	// Lost returns an error once the device is known to be lost.
	Lost() error
	// Lose gives the device up, as if it were lost.
	Lose(reason string)
	Close()

	NewBuffer(bytes uint64, usage Usage) (Handle, error)
	// NewLayout makes a bind group layout: the parameters, at a dynamic offset, and
	// then the storage buffers.
	NewLayout(bindings [device.MaxBindings]device.Access) (Handle, error)
	NewBindGroup(layout Handle, entries []Binding) (Handle, error)
	// NewPipelines compiles shaders side by side, each for its layout: all or none.
	NewPipelines(shaders []*device.Shader, layouts []Handle) ([]Handle, error)
	// Release drops an object, if there is one. What is already recorded may still
	// go with the next submit.
	Release(kind Object, handle Handle)

	NewEncoder() (Handle, error)
	// Copy records a copy between buffers. Offsets count words.
	Copy(encoder, dst Handle, dstOffset int, src Handle, srcOffset, words int)
	// Pass records dispatches as one compute pass.
	Pass(encoder Handle, dispatches []Dispatch)
	// Finish consumes an encoder. A command buffer that it returns is safe to submit.
	Finish(encoder Handle) (Handle, error)

	// Write copies words to that byte of a buffer, ahead of the next submit.
	Write(buffer Handle, offset int, words []uint32) error
	// Submit queues command buffers, and releases them.
	Submit(commands []Handle)
	// Poll completes finished mappings, frees what is no longer in use, and reports
	// whether the queue is empty. It never blocks.
	Poll() (idle bool)
	// Pause passes the time between two polls. If eager, it may keep a core busy.
	Pause(eager bool)

	// Map starts mapping the front of a buffer, to be followed through a slot.
	Map(slot int, buffer Handle, mode Usage, words int)
	MapState(slot int) MapState
	// MappedWords returns the front of a buffer that is [Mapped].
	MappedWords(buffer Handle, mode Usage, words int) ([]uint32, error)
	// Unmap ends or abandons a mapping.
	Unmap(buffer Handle)
}

// A Handle is a WebGPU object. Zero is none.
type Handle uintptr

// An Object is a type of Handle.
type Object int

// The objects that outlive a call.
const (
	Buffer Object = iota
	Layout
	BindGroup
	Pipeline
	CommandBuffer
)

// Usage is a set of GPUBufferUsage flags. The first two are also the map modes.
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

// ComputeStage is GPUShaderStage.COMPUTE.
const ComputeStage = 1 << 2

// ParamBytes is the size of the uniform binding.
const ParamBytes = 4 * len(device.Params{})

// A Binding is a range of a buffer in a bind group.
type Binding struct {
	Index         uint32
	Buffer        Handle
	Offset, Bytes uint64
}

// A Dispatch is one kernel launch.
type Dispatch struct {
	Pipeline, BindGroup Handle
	ParamOffset         uint32
	Groups              uint32
	Indirect            Handle // if not zero, holds the grid at IndirectOffset
	IndirectOffset      uintptr
}

// MapSlots is the number of buffers that a device can be mapping at once.
const MapSlots = 64

// MapState is the progress of a mapping.
type MapState int32

// The states of a mapping.
const (
	MapPending MapState = iota
	Mapped
	MapFailed
)
