package webgpu

import (
	"context"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/webgpu/api"
)

// Borrow returns a Device on a device that another part of the program opened
// and goes on using.
func Borrow(c api.Device, info api.AdapterInfo) *Device {
	return newDevice(c, adapter{AdapterInfo: info})
}

// Import returns a storage buffer of the borrowed device. All imports of one handle
// are the same Buffer, so that overlaps show. It is retained until each is released.
func (d *Device) Import(handle api.Handle, words int, retain func(api.Handle)) device.Buffer {
	for b := range d.buffers {
		if b.handle == handle {
			b.shares++
			return b
		}
	}
	retain(handle)
	return d.track(handle, words)
}

// Record is like Run, but adds the pass to an encoder of the borrowed device. Its
// parameters are never overwritten, so it may be submitted at any later time.
func (d *Device) Record(encoder api.Handle, steps []device.Step) error {
	if err := d.enter(context.Background()); err != nil {
		return err
	}
	defer d.c.Leave()
	if err := d.flush(); err != nil {
		return err
	}
	if err := d.resolve(steps); err != nil || len(d.dispatches) == 0 {
		return err
	}
	d.c.Pass(encoder, d.dispatches)
	return d.c.Err()
}
