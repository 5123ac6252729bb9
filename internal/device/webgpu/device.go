package webgpu

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/webgpu/api"
)

// Device implements device.Device on any runtime.
type Device struct {
	c      api.Device
	info   device.Info
	closed bool

	kernels map[*kernel]struct{}
	buffers map[*buffer]struct{}
	layouts map[[device.MaxBindings]device.Access]api.Handle
	groups  map[groupKey]api.Handle
	params  paramTable

	queue      queue
	dispatches []api.Dispatch // reused by every Run
	up, down   staging
	transfer   transfer
}

type buffer struct {
	owner  *Device
	handle api.Handle // zero once released
	words  int
	shares int // imports beyond the first
}

func newDevice(c api.Device, a adapter) *Device {
	limits := c.Limits()
	info := a.info(limits)
	info.Seed = rand.Uint32()
	return &Device{
		c:       c,
		info:    info,
		kernels: map[*kernel]struct{}{},
		buffers: map[*buffer]struct{}{},
		layouts: map[[device.MaxBindings]device.Access]api.Handle{},
		groups:  map[groupKey]api.Handle{},
		params:  paramTable{stride: (api.ParamBytes + int(limits.UniformAlign) - 1) &^ (int(limits.UniformAlign) - 1), slots: map[device.Params]int{}},
		up:      staging{mode: api.MapWrite, usage: api.CopySrc},
		down:    staging{mode: api.MapRead, usage: api.CopyDst, firstSlot: maxStagingBuffers},
	}
}

// enter starts a call that may fail. Unless it fails, d.c.Leave must follow.
func (d *Device) enter(ctx context.Context) error {
	if d.closed {
		return errClosed
	}
	if err := cmp.Or(d.c.Lost(), ctx.Err()); err != nil {
		return err
	}
	return d.c.Enter()
}

// Info describes the adapter.
func (d *Device) Info() device.Info { return d.info }

// Allocate returns a buffer that can be bound, copied and dispatched from.
func (d *Device) Allocate(words int) (device.Buffer, error) {
	if err := d.enter(context.Background()); err != nil {
		return nil, err
	}
	defer d.c.Leave()
	if words < 0 || int64(words) > d.info.Limits.BindingBytes/4 {
		return nil, fmt.Errorf("%w: a buffer of %d words, where the limit is %d", errInvalid, words, d.info.Limits.BindingBytes/4)
	}
	if err := d.reclaim(); err != nil {
		return nil, err
	}
	words = max(words, 1)
	handle, err := d.c.NewBuffer(4*uint64(words), api.Storage|api.Indirect|api.CopySrc|api.CopyDst)
	if err != nil {
		return nil, err
	}
	return d.track(handle, words), nil
}

func (d *Device) track(handle api.Handle, words int) *buffer {
	b := &buffer{owner: d, handle: handle, words: words}
	d.buffers[b] = struct{}{}
	return b
}

func (b *buffer) Words() int { return b.words }

// Release drops a reference and never destroys, so queued work is unharmed.
func (b *buffer) Release() {
	if b.shares--; b.shares >= 0 || b.handle == 0 {
		return
	}
	d := b.owner
	d.dropGroupsOf(b)
	d.discard(b.handle)
	b.handle = 0
	delete(d.buffers, b)
}

// Trim frees the memory of released buffers, and all staging buffers but one each
// way: pinning host memory again would cost a small job hundreds of times its
// sort. It leaves a borrowed device alone, whose owner expects no calls from a timer.
func (d *Device) Trim() {
	if d.c.Borrowed() || d.enter(context.Background()) != nil {
		return
	}
	defer d.c.Leave()
	d.freeStaging(1)
	_ = d.reclaim() // only a loss can fail it, and the next call reports that
}

// Close waits for queued work and frees everything. It may be called again.
func (d *Device) Close() error {
	if d.closed {
		return nil
	}
	alive := d.enter(context.Background()) == nil
	if alive {
		d.c.Leave()
	}
	for k := range d.kernels {
		k.Release()
	}
	d.dropGroups()
	for b := range d.buffers {
		b.shares = 0
		b.Release()
	}
	for _, layout := range d.layouts {
		d.c.Release(api.Layout, layout)
	}
	d.discard(d.params.buffer)
	d.freeStaging(0)
	if alive && !d.c.Borrowed() && d.reclaim() == nil {
		_ = d.drain(context.Background()) // a lost device closes all the same
	}
	for _, commands := range d.queue.held {
		d.c.Release(api.CommandBuffer, commands)
	}
	d.closed = true
	d.c.Close()
	return nil
}
