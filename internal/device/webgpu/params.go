package webgpu

import (
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/webgpu/api"
)

const minParamSlots = 2048

// A paramTable is the uniform buffer that steps index by dynamic offset. Each
// distinct Params has its own slot, so repeating a plan writes nothing.
type paramTable struct {
	buffer   api.Handle
	stride   int // bytes between slots
	capacity int
	slots    map[device.Params]int
	fresh    []uint32 // the last slots, not yet on the device
}

// reserveParams makes room for n more slots.
func (d *Device) reserveParams(n int) error {
	t := &d.params
	if len(t.slots)+n <= t.capacity {
		return nil
	}
	// Writes are ordered with submits, so old slots can be reused, unless a
	// borrowed device's owner still holds recordings that read them.
	if 2*n > t.capacity || d.c.Borrowed() {
		capacity := max(4*n, minParamSlots)
		buffer, err := d.c.NewBuffer(uint64(capacity)*uint64(t.stride), api.Uniform|api.CopyDst)
		if err != nil {
			return err
		}
		d.dropGroups()
		d.discard(t.buffer)
		t.buffer, t.capacity = buffer, capacity
	}
	t.reset()
	return nil
}

func (t *paramTable) reset() {
	clear(t.slots)
	t.fresh = t.fresh[:0]
}

func (t *paramTable) offsetOf(params *device.Params) uint32 {
	slot, known := t.slots[*params]
	if !known {
		slot = len(t.slots)
		t.slots[*params] = slot
		t.fresh = append(t.fresh, params[:]...)
		for range t.stride/4 - len(params) {
			t.fresh = append(t.fresh, 0)
		}
	}
	return uint32(slot * t.stride)
}

// writeParams sends the fresh slots ahead of the next submit.
func (d *Device) writeParams() error {
	t := &d.params
	if len(t.fresh) == 0 {
		return nil
	}
	if err := d.c.Write(t.buffer, len(t.slots)*t.stride-4*len(t.fresh), t.fresh); err != nil {
		t.capacity = 0 // the table no longer says what the buffer holds
		return err
	}
	t.fresh = t.fresh[:0]
	return nil
}
