package webgpu

import (
	"context"
	"time"

	"github.com/lanesort/lanesort/internal/device/webgpu/api"
)

const (
	// maxQueued bounds the submits in flight, each of which holds driver memory.
	maxQueued = 64
	// spinFor is how long a wait polls before it starts to sleep. A sleep can
	// overshoot by a millisecond, which is more than most sorts take.
	spinFor = 25 * time.Millisecond
	// A software adapter needs the cores that spinning would take.
	spinForSoftware = 50 * time.Microsecond
)

type queue struct {
	held    []api.Handle // command buffers that will go with the next submit
	submits int          // since the device opened
	queued  int          // since it was last seen idle
	garbage bool         // buffers were released, and may still hold memory
}

func (d *Device) submit() error {
	if err := d.c.Err(); err != nil {
		return err
	}
	d.c.Submit(d.queue.held)
	d.queue.held = d.queue.held[:0]
	d.queue.submits++
	d.queue.queued++
	return d.c.Err()
}

// flush submits the held command buffers, if there are any.
func (d *Device) flush() error {
	if len(d.queue.held) == 0 {
		return nil
	}
	return d.submit()
}

func (d *Device) poll() error {
	if d.c.Poll() {
		d.queue.queued = 0
	}
	return d.c.Err()
}

// Wait returns once queued work has finished.
func (d *Device) Wait() error {
	if err := d.enter(context.Background()); err != nil {
		return err
	}
	defer d.c.Leave()
	return d.drain(context.Background())
}

func (d *Device) drain(ctx context.Context) error {
	if err := d.flush(); err != nil {
		return err
	}
	for start := time.Now(); ; d.pause(start) {
		if err := d.poll(); err != nil || d.queue.queued == 0 {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
}

func (d *Device) makeRoom(ctx context.Context) error {
	if d.queue.queued < maxQueued {
		return nil
	}
	return d.drain(ctx)
}

// pause spaces the polls of a wait that began at start.
func (d *Device) pause(start time.Time) {
	limit := spinFor
	if d.info.Software {
		limit = spinForSoftware
	}
	d.c.Pause(time.Since(start) < limit)
}

// discard releases a buffer, if there is one.
func (d *Device) discard(buffer api.Handle) {
	if buffer != 0 {
		d.c.Release(api.Buffer, buffer)
		d.queue.garbage = true
	}
}

// reclaim frees the memory of released buffers, which takes a submit and a
// poll. A borrowed device's owner does both in its own time.
func (d *Device) reclaim() error {
	if !d.queue.garbage || d.c.Borrowed() {
		return nil
	}
	d.queue.garbage = false
	if err := d.submit(); err != nil {
		return err
	}
	return d.drain(context.Background())
}
