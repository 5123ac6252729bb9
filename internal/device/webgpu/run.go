package webgpu

import (
	"context"
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/webgpu/api"
)

// Run submits the steps. If one is refused, none runs.
func (d *Device) Run(ctx context.Context, steps []device.Step) error {
	if err := d.enter(ctx); err != nil {
		return err
	}
	defer d.c.Leave()
	if err := d.makeRoom(ctx); err != nil {
		return err
	}
	if err := d.resolve(steps); err != nil || len(d.dispatches) == 0 {
		return err
	}
	if d.worthHeadStart(steps) {
		return d.runWithHeadStart(d.dispatches)
	}
	if err := d.hold(d.dispatches); err != nil {
		return err
	}
	return d.submit()
}

// Recording costs the host about 7 µs a dispatch, and a second submit 55. With so
// many dispatches, on so many words, an idle GPU gains by starting on the first
// third while the rest is recorded.
const (
	headStartDispatches = 12
	headStartWords      = 1 << 22
)

func (d *Device) worthHeadStart(steps []device.Step) bool {
	large := func(s device.Span) bool { return s.Words >= headStartWords }
	return d.queue.queued == 0 && len(d.dispatches) >= headStartDispatches &&
		slices.ContainsFunc(steps, func(step device.Step) bool { return slices.ContainsFunc(step.Bindings[:], large) })
}

func (d *Device) runWithHeadStart(dispatches []api.Dispatch) error {
	head := len(dispatches) / 3
	if err := d.hold(dispatches[:head]); err != nil {
		return err
	}
	err := d.submit()
	if err == nil {
		err = d.hold(dispatches[head:])
	}
	if err != nil {
		// Half a sort is no permutation, so nobody may read it.
		d.c.Lose(fmt.Sprintf("only part of a sort was submitted: %v", err))
		return d.c.Lost()
	}
	return d.submit()
}

// hold records dispatches as one compute pass, for the next submit. None is recorded on a
// guess: the native runtime never frees the buffers of commands that are not submitted.
func (d *Device) hold(dispatches []api.Dispatch) error {
	encoder, err := d.c.NewEncoder()
	if err != nil {
		return err
	}
	d.c.Pass(encoder, dispatches)
	commands, err := d.c.Finish(encoder)
	if err == nil {
		d.queue.held = append(d.queue.held, commands)
	}
	return err
}

// resolve checks the steps and turns them into d.dispatches.
func (d *Device) resolve(steps []device.Step) error {
	d.dispatches = d.dispatches[:0]
	if err := d.reserveParams(len(steps)); err != nil {
		return err
	}
	if len(d.groups) > maxCachedGroups {
		d.dropGroups()
	}
	for i := range steps {
		step := &steps[i]
		k, key, grid, err := d.checkStep(step)
		if err != nil {
			return fmt.Errorf("%w: step %d: %w", errInvalid, i, err)
		}
		next := api.Dispatch{Pipeline: k.pipeline, Groups: uint32(step.Groups)}
		if grid.buffer != nil {
			next.Indirect, next.IndirectOffset = grid.buffer.handle, 4*uintptr(grid.offset)
		} else if step.Groups == 0 {
			continue
		}
		if next.BindGroup, err = d.bindGroup(&key); err != nil {
			return err
		}
		next.ParamOffset = d.params.offsetOf(&step.Params)
		d.dispatches = append(d.dispatches, next)
	}
	return d.writeParams()
}
