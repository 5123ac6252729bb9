// Package device is the narrow interface between the driver and whatever runs
// its kernels: either WebGPU runtime, or the simulator.
package device

import (
	"context"
	"errors"
)

// A Device runs compute kernels over buffers of 32-bit words. Calls take effect
// in order. It is not safe for concurrent use: the driver holds the lock.
//
// Whatever the arguments, a method returns an error where the runtime would
// abort the process.
type Device interface {
	Info() Info
	Compile(shader *Shader) (Kernel, error)
	// Allocate returns a buffer of at least one word, with undefined contents.
	Allocate(words int) (Buffer, error)
	// Upload copies host words to the device, and is done with them on return.
	Upload(ctx context.Context, transfers ...Transfer) error
	// Download waits for earlier work and copies words to the host. On any error
	// or on cancellation, it has changed none but expendable ones.
	Download(ctx context.Context, transfers ...Transfer) error
	// Run queues steps, each of which sees all that earlier ones wrote. It
	// keeps no reference to them, and may return before they finish.
	Run(ctx context.Context, steps []Step) error
	// Wait returns once queued work has finished.
	Wait() error
	// Trim frees the staging memory kept from earlier transfers.
	Trim()
	// Close frees the device with all its kernels and buffers.
	Close() error
}

// A ParallelCompiler is a Device that compiles shaders sooner side by side.
type ParallelCompiler interface {
	// CompileAll compiles all of them or, on an error, none.
	CompileAll(shaders []*Shader) ([]Kernel, error)
}

// Errors that a Device wraps.
var (
	ErrLost        = errors.New("lanesort: the GPU device was lost")
	ErrOutOfMemory = errors.New("lanesort: out of device memory")
)

// A Kernel is a compiled Shader.
type Kernel interface{ Release() }

// A Buffer is device memory. It may be released while queued work uses it.
type Buffer interface {
	Words() int
	Release()
}

// A Span is a range of a Buffer, in words.
type Span struct {
	Buffer        Buffer
	Offset, Words int
}

// A Transfer pairs host words with the place in a Buffer where they start.
type Transfer struct {
	Buffer Buffer
	Offset int
	Host   []uint32
	// Expendable says that a download that fails need not put back what Host held.
	Expendable bool
}

// MaxBindings is the number of storage buffers that WebGPU grants every kernel.
const MaxBindings = 8

// Params are the words of a kernel's uniform struct, at @binding(0).
// Their size is a power of two, as the alignment of a uniform binding is.
type Params [32]uint32

// A Step is one dispatch, on a one-dimensional grid.
type Step struct {
	Kernel Kernel
	Params Params
	// Bindings[i] is bound at @binding(i+1). Offsets are multiples of
	// Limits.BindingAlign. A buffer that one binding writes cannot be bound
	// read-only, or be Indirect, in the same step.
	Bindings [MaxBindings]Span
	Groups   int
	// Indirect, if it has a Buffer, holds three words that replace Groups.
	Indirect Span
	// Probe marks a step that only shows that its kernel runs, and is no job's work.
	Probe bool
}
