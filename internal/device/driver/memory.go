package driver

import (
	"context"
	"fmt"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/job"
)

// An allocation is a device buffer that outlives a call. The driver's lock
// guards it.
type allocation struct {
	driver   *Driver
	buffer   device.Buffer // nil if it has no words
	adopted  bool          // the driver must neither count nor free it
	released bool
}

// Memory is a range of words that stays on the device between calls. Slices of
// it share its fate. The zero Memory is nowhere, and every use of it is an error.
type Memory struct {
	allocation    *allocation
	offset, words int
}

// NewMemory allocates that many words and sets them to zero.
func (d *Driver) NewMemory(ctx context.Context, words int) (Memory, error) {
	if err := d.acquire(ctx); err != nil {
		return Memory{}, err
	}
	defer d.release()
	if limit := d.info.Limits.BindingBytes; int64(words) > limit/wordBytes {
		return Memory{}, fmt.Errorf("%w: a buffer of %d 32-bit words; the device's limit is %d bytes",
			job.ErrTooLarge, words, limit)
	}
	spans := []device.Span{{Words: words}}
	if err := d.pool.lend(spans); err != nil {
		return Memory{}, err
	}
	if words > 0 {
		if err := d.run(ctx, plan.AppendClear(nil, d.info, plan.Place{}, words), spans); err != nil {
			d.pool.free(spans)
			return Memory{}, err
		}
	}
	return Memory{&allocation{driver: d, buffer: spans[0].Buffer}, 0, words}, nil
}

// Adopt returns the Memory of a buffer on d's device that remains the caller's.
func (d *Driver) Adopt(buffer device.Buffer) Memory {
	return Memory{&allocation{driver: d, buffer: buffer, adopted: true}, 0, buffer.Words()}
}

// Words returns the length of m.
func (m Memory) Words() int { return m.words }

// Slice returns the words [lo, hi), which must lie within m.
func (m Memory) Slice(lo, hi int) Memory { return Memory{m.allocation, m.offset + lo, hi - lo} }

// Upload copies host to the start of m, which must be long enough.
func (m Memory) Upload(ctx context.Context, host []uint32) error {
	return m.transfer(ctx, host, device.Device.Upload)
}

// Download waits for queued work, and fills host from the start of m, which must
// be long enough. After an error host is untouched.
func (m Memory) Download(ctx context.Context, host []uint32) error {
	return m.transfer(ctx, host, device.Device.Download)
}

func (m Memory) transfer(ctx context.Context, host []uint32, move func(device.Device, context.Context, ...device.Transfer) error) error {
	if m.allocation == nil {
		return errNowhere
	}
	d := m.allocation.driver
	if err := d.acquire(ctx); err != nil {
		return err
	}
	defer d.release()
	if err := m.check(d); err != nil || len(host) == 0 {
		return err
	}
	d.scheduleSweep()
	return move(d.dev, ctx, device.Transfer{Buffer: m.allocation.buffer, Offset: m.offset, Host: host})
}

// Release frees the whole allocation that m is part of. Releasing again, or after
// the driver is closed, does nothing.
func (m Memory) Release() {
	a := m.allocation
	if a == nil || a.driver.acquire(context.Background()) != nil {
		return
	}
	defer a.driver.release()
	if !a.released && !a.adopted {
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

func (m Memory) span() device.Span {
	return device.Span{Buffer: m.allocation.buffer, Offset: m.offset, Words: m.words}
}

func (m Memory) overlaps(other Memory) bool {
	return m.allocation.buffer == other.allocation.buffer &&
		max(m.offset, other.offset) < min(m.offset+m.words, other.offset+other.words)
}

// giveBack frees lent buffers outside a job.
func (d *Driver) giveBack(spans []device.Span) {
	d.pool.free(spans)
	d.scheduleSweep() // a runtime frees them only when it next has work, as Trim is
}
