package webgpu

import (
	"context"
	"fmt"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/webgpu/api"
)

// Run submits the steps together. If one is refused, none runs.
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
	before, rest := d.takePrerecorded(d.dispatches)
	if len(before) > 0 {
		commands, err := d.record(before)
		if err != nil {
			d.c.Release(api.CommandBuffer, rest)
			return err
		}
		d.queue.held = append(d.queue.held, commands)
	}
	if rest != 0 {
		d.queue.held = append(d.queue.held, rest)
	}
	return d.submit()
}

// record returns a command buffer that holds the dispatches as one compute pass.
func (d *Device) record(dispatches []api.Dispatch) (api.Handle, error) {
	encoder, err := d.c.NewEncoder()
	if err != nil {
		return 0, err
	}
	d.c.Pass(encoder, dispatches)
	return d.c.Finish(encoder)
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
