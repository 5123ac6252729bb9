package measure

import (
	"context"
	"slices"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/device/plan"
)

// A recorder stands between Sorters and their device. It does what the public
// API cannot: put an input back without leaving the device, and list a sort's steps.
type recorder struct {
	device.Device
	compiler *driver.Compiler
	names    map[device.Kernel]string
	plan     *plan.Plan // the latest that a Sorter built

	recording bool
	copies    []device.Span // of what was uploaded
	restore   []device.Step // puts the copies back
	steps     []device.Step // all that was run

	prefix []device.Step // goes ahead of the next steps, in the same submission
	joined []device.Step
}

func newRecorder(dev device.Device) *recorder {
	return &recorder{Device: dev, compiler: driver.NewCompiler(dev), names: map[device.Kernel]string{}}
}

// reset forgets the last recording.
func (r *recorder) reset() {
	driver.Release(r.copies)
	r.recording, r.copies, r.restore, r.steps = false, nil, nil, nil
}

// record notes what call uploads and runs.
func (r *recorder) record(call func() error) error {
	r.recording = true
	defer func() { r.recording = false }()
	return call()
}

func (r *recorder) CompileAll(shaders []*device.Shader) ([]device.Kernel, error) {
	kernels, err := driver.CompileAll(r.Device, shaders)
	for i, kernel := range kernels {
		r.names[kernel] = shaders[i].Name
	}
	return kernels, err
}

func (r *recorder) Upload(ctx context.Context, transfers ...device.Transfer) error {
	err := r.Device.Upload(ctx, transfers...)
	for _, t := range transfers {
		if err == nil && r.recording {
			err = r.keep(ctx, t)
		}
	}
	return err
}

func (r *recorder) keep(ctx context.Context, t device.Transfer) error {
	buffer, err := r.Allocate(len(t.Host))
	if err != nil {
		return err
	}
	spans := []device.Span{{Buffer: t.Buffer, Words: t.Offset + len(t.Host)}, {Buffer: buffer, Words: len(t.Host)}}
	r.copies = append(r.copies, spans[1])
	live, kept := plan.Place{Buffer: 0, Offset: t.Offset}, plan.Place{Buffer: 1}
	if r.restore, err = r.copySteps(ctx, r.restore, live, kept, len(t.Host), spans); err != nil {
		return err
	}
	save, err := r.copySteps(ctx, nil, kept, live, len(t.Host), spans)
	if err != nil {
		return err
	}
	return r.Device.Run(ctx, save)
}

func (r *recorder) copySteps(ctx context.Context, steps []device.Step, to, from plan.Place, words int, spans []device.Span) ([]device.Step, error) {
	info, err := r.compiler.Helpers(ctx)
	if err != nil {
		return nil, err
	}
	return r.compiler.Bind(steps, plan.AppendCopy(nil, info, to, from, words), spans)
}

func (r *recorder) Run(ctx context.Context, steps []device.Step) error {
	if r.recording {
		r.steps = append(r.steps, steps...)
	}
	if r.prefix != nil {
		r.joined = append(append(r.joined[:0], r.prefix...), steps...)
		steps, r.prefix = r.joined, nil
	}
	return r.Device.Run(ctx, steps)
}

// restoring returns the steps that restore the input and then run the first n
// recorded ones, so many times.
func (r *recorder) restoring(n, repeats int) []device.Step {
	return slices.Repeat(slices.Concat(r.restore, r.steps[:n]), repeats)
}
