//go:build cgo && (linux || darwin || windows) && (amd64 || arm64)

package cogent

import (
	"fmt"

	"github.com/cogentcore/webgpu/wgpu"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/device/webgpu/bundled"
)

// A Buffer is a range of a lent wgpu.Buffer, seen as an array of T, which is any type
// that a [github.com/lanesort/lanesort/gpu.Buffer] holds. A uint16 lies as WGSL's f16 does.
type Buffer[T any] struct{ memory driver.Memory }

// Lend returns all of buffer as an array of T. The buffer must come from the
// Sorter's device and have wgpu.BufferUsageStorage. Lend it once, not every
// frame: bindings are cached until it is released. To see parts of it as
// different types, lend it once for each and take slices. WebGPU binds whole 32-bit
// words, so pad an odd number of 16-bit elements with one more.
//
// The Sorter keeps the buffer's memory alive until [Buffer.Release]. Do not
// destroy the buffer before then.
func Lend[T any](s *Sorter, buffer *wgpu.Buffer) (*Buffer[T], error) {
	if err := driver.CheckElement[T](); err != nil {
		return nil, err
	}
	memory, err := s.inner().Adopt(driver.SizeOf[T](), func() (device.Buffer, error) {
		handle := bundled.ChildHandle(s.handle, buffer)
		switch {
		case handle == 0:
			return nil, fmt.Errorf("%w: the wgpu.Buffer is nil or another device's", lanesort.ErrInvalid)
		case buffer.GetUsage()&wgpu.BufferUsageStorage == 0:
			return nil, fmt.Errorf("%w: the wgpu.Buffer lacks BufferUsageStorage", lanesort.ErrInvalid)
		}
		return s.device.Import(handle, int(buffer.GetSize()/4), bundled.RetainBuffer), nil
	})
	return driver.OrNil(Buffer[T]{memory}, err)
}

// Len returns the number of elements.
func (b *Buffer[T]) Len() int { return b.inner().Len() }

// Slice returns a Buffer for the elements [lo, hi) of b.
func (b *Buffer[T]) Slice(lo, hi int) (*Buffer[T], error) {
	memory, err := b.inner().Slice(lo, hi)
	return driver.OrNil(Buffer[T]{memory}, err)
}

// Release undoes the [Lend] that b came from, for all its slices. Sorts that are
// already recorded still run. Later use gives [lanesort.ErrClosed], and releasing
// again does nothing.
func (b *Buffer[T]) Release() { b.inner().Release() }

func (b *Buffer[T]) inner() driver.Memory { return driver.OrZero(b).memory }
