package driver

import (
	"context"
	"fmt"
	"math"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/job"
)

// An allocation is a device buffer that outlives a call. The driver's lock
// guards it.
type allocation struct {
	driver   *Driver
	buffer   device.Buffer // nil if it has no words
	adopted  bool          // the pool does not count it
	released bool
}

// Memory is an array that stays on the device between calls: the Buffer of the
// public packages, without its type. Slices of it share its fate. The zero Memory
// is nowhere, and every use of it is an error.
type Memory struct {
	allocation     *allocation
	offset, length int // in elements
	size           int // bytes in an element: 2, or whole words
}

// NewMemory allocates n zeros of size bytes each.
func (d *Driver) NewMemory(ctx context.Context, n, size int) (Memory, error) {
	if err := d.acquire(ctx); err != nil {
		return Memory{}, err
	}
	defer d.release()
	if n < 0 {
		return Memory{}, fmt.Errorf("%w: a Buffer of %d elements", job.ErrInvalid, n)
	}
	if limit := d.info.Limits.BindingBytes; int64(n) > min(limit&^(wordBytes-1), math.MaxInt-wordBytes)/int64(size) {
		return Memory{}, fmt.Errorf("%w: a Buffer of %d elements; the device's limit is %d bytes", job.ErrTooLarge, n, limit)
	}
	info, err := d.compiler.Helpers(ctx)
	if err != nil {
		return Memory{}, err
	}
	spans := []device.Span{{Words: wordsFor(n * size)}}
	if err := d.pool.lend(spans); err != nil {
		return Memory{}, err
	}
	if n > 0 {
		if err := d.run(ctx, plan.AppendClear(nil, info, plan.Place{}, spans[0].Words), spans); err != nil {
			d.pool.free(spans)
			return Memory{}, err
		}
	}
	return Memory{&allocation{driver: d, buffer: spans[0].Buffer}, 0, n, size}, nil
}

// Adopt returns the Memory of a buffer that was made outside the driver. It calls
// get with the device locked.
func (d *Driver) Adopt(size int, get func() (device.Buffer, error)) (Memory, error) {
	if err := d.acquire(context.Background()); err != nil {
		return Memory{}, err
	}
	defer d.release()
	buffer, err := get()
	if err != nil {
		return Memory{}, err
	}
	return Memory{&allocation{driver: d, buffer: buffer, adopted: true}, 0, buffer.Words() * wordBytes / size, size}, nil
}

// Len returns the number of elements.
func (m Memory) Len() int { return m.length }

// Slice returns the elements [lo, hi).
func (m Memory) Slice(lo, hi int) (Memory, error) {
	if lo < 0 || lo > hi || hi > m.length {
		return Memory{}, fmt.Errorf("%w: slice [%d:%d] of a Buffer of %d elements", job.ErrInvalid, lo, hi, m.length)
	}
	m.offset, m.length = m.offset+lo, hi-lo
	return m, nil
}

// Release frees the whole allocation that m is part of. Releasing again, or after
// the driver is closed, does nothing.
func (m Memory) Release() {
	a := m.allocation
	if a == nil || a.driver.acquire(context.Background()) != nil {
		return
	}
	defer a.driver.release()
	switch {
	case a.released:
	case a.adopted:
		a.buffer.Release()
	default:
		a.driver.giveBack([]device.Span{{Buffer: a.buffer}})
	}
	a.released, a.buffer = true, nil
}

var errNowhere = fmt.Errorf("%w: a nil or zero Buffer", job.ErrInvalid)

// check reports whether d, whose lock is held, can use m.
func (m Memory) check(d *Driver) error {
	switch {
	case m.allocation == nil:
		return errNowhere
	case m.allocation.driver != d:
		return fmt.Errorf("%w: the Buffer belongs to another Sorter", job.ErrInvalid)
	case m.allocation.released:
		return fmt.Errorf("%w: the Buffer was released", job.ErrClosed)
	}
	return nil
}

// span returns the words that hold the first n elements, or all if there are fewer.
func (m Memory) span(n int) device.Span {
	first := m.start() / wordBytes
	return device.Span{Buffer: m.allocation.buffer, Offset: first, Words: wordsFor(m.start()+min(n, m.length)*m.size) - first}
}

// start returns the byte of the buffer at which m starts.
func (m Memory) start() int { return m.offset * m.size }

func (m Memory) sharesBuffer(other Memory) bool {
	return m.allocation.buffer == other.allocation.buffer
}

func (m Memory) overlaps(other Memory) bool {
	return m.sharesBuffer(other) && max(m.start(), other.start()) < min(m.start()+m.length*m.size, other.start()+other.length*other.size)
}

// giveBack frees lent buffers outside a job.
func (d *Driver) giveBack(spans []device.Span) {
	d.pool.free(spans)
	d.scheduleEviction() // a runtime frees them only when it next has work, as Trim is
}
