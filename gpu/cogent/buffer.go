//go:build cgo && (linux || darwin || windows) && (amd64 || arm64)

package cogent

import (
	"fmt"
	"sync"

	"github.com/cogentcore/webgpu/wgpu"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/gpu"
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/device/webgpu/bundled"
)

// A Buffer is a range of a lent wgpu.Buffer, seen as an array of T.
type Buffer[T gpu.Element] struct {
	memory driver.Memory
	sorter *Sorter
	end    func() // undoes Lend, once; called with the Sorter locked
}

// A loan is the Sorter's reference to a wgpu.Buffer. All Buffers on it share
// one, so that the driver can tell when keys and values overlap.
type loan struct {
	buffer device.Buffer
	users  int // calls of Lend that are not yet released
}

// Lend returns all of buffer as an array of T. The buffer must come from the
// Sorter's device and have wgpu.BufferUsageStorage. Lend it once, not every
// frame: bindings are cached until it is released. To see parts of it as
// different types, lend it once for each and take slices.
//
// The Sorter keeps the buffer's memory alive until [Buffer.Release]. Do not
// destroy the buffer before then.
func Lend[T gpu.Element](s *Sorter, buffer *wgpu.Buffer) (*Buffer[T], error) {
	if err := s.lock(); err != nil {
		return nil, err
	}
	defer s.mu.Unlock()
	handle := bundled.ChildHandle(s.handle, buffer)
	switch {
	case handle == 0:
		return nil, fmt.Errorf("%w: the wgpu.Buffer is nil or another device's", lanesort.ErrInvalid)
	case buffer.GetUsage()&wgpu.BufferUsageStorage == 0:
		return nil, fmt.Errorf("%w: the wgpu.Buffer lacks BufferUsageStorage", lanesort.ErrInvalid)
	}
	l := s.loans[handle]
	if l == nil {
		bundled.RetainBuffer(handle)
		l = &loan{buffer: s.device.Import(handle, int(buffer.GetSize()/4))}
		s.loans[handle] = l
	}
	l.users++
	memory := s.driver.Adopt(l.buffer)
	return &Buffer[T]{memory, s, sync.OnceFunc(func() {
		memory.Release()
		if l.users--; l.users == 0 {
			l.buffer.Release()
			delete(s.loans, handle)
		}
	})}, nil
}

// Len returns the number of elements.
func (b *Buffer[T]) Len() int { return b.words().Words() / driver.WordsIn[T]() }

// Slice returns a Buffer for the elements [lo, hi) of b.
func (b *Buffer[T]) Slice(lo, hi int) (*Buffer[T], error) {
	if b == nil || lo < 0 || lo > hi || hi > b.Len() {
		return nil, fmt.Errorf("%w: slice [%d:%d] of a Buffer of %d elements", lanesort.ErrInvalid, lo, hi, b.Len())
	}
	part, width := *b, driver.WordsIn[T]()
	part.memory = b.words().Slice(lo*width, hi*width)
	return &part, nil
}

// Release undoes the [Lend] that b came from, for all its slices. Sorts that are
// already recorded still run. Later use gives [lanesort.ErrClosed], and releasing
// again does nothing.
func (b *Buffer[T]) Release() {
	if b == nil || b.sorter.lock() != nil {
		return
	}
	defer b.sorter.mu.Unlock()
	b.end()
}

func (b *Buffer[T]) words() driver.Memory {
	if b == nil {
		return driver.Memory{}
	}
	return b.memory
}
