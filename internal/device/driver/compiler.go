package driver

import (
	"context"
	"fmt"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/job"
)

// A Compiler turns shapes into steps that one device can run, and compiles each
// kernel once. Like the device, it is not safe for concurrent use. Its kernels
// are freed when the device is closed.
type Compiler struct {
	dev     device.Device
	info    device.Info
	kernels map[kernels.Variant]compiled
	observe func(*plan.Plan) // may be nil
}

type compiled struct {
	kernel device.Kernel
	access [device.MaxBindings]device.Access
}

// NewCompiler returns a Compiler for dev.
func NewCompiler(dev device.Device) *Compiler {
	return &Compiler{dev: dev, info: dev.Info(), kernels: map[kernels.Variant]compiled{}}
}

// Info is what plans are built from: the device's own Info, less its subgroups
// once a kernel has found them partial or misreported.
func (c *Compiler) Info() device.Info { return c.info }

// Plan builds the plan for shape and compiles its kernels.
func (c *Compiler) Plan(ctx context.Context, shape plan.Shape, tuning job.Tuning) (*plan.Plan, error) {
	return c.planWithin(ctx, shape, tuning, unlimited)
}

// planWithin is Plan, but compiles nothing if the buffers would pass limit bytes.
func (c *Compiler) planWithin(ctx context.Context, shape plan.Shape, tuning job.Tuning, limit int64) (*plan.Plan, error) {
	p, err := plan.Build(shape, c.info, tuning)
	if err != nil {
		return nil, err
	}
	if need := p.Bytes(); need > limit {
		return nil, fmt.Errorf("%w: %d keys need %d bytes of device memory, and MaxDeviceBytes leaves %d",
			job.ErrTooLarge, shape.N, need, limit)
	}
	for i := range p.Steps {
		sound, err := c.compileChecked(ctx, p.Steps[i].Kernel)
		if err != nil {
			return nil, err
		}
		if !sound {
			c.info.SubgroupMin, c.info.SubgroupMax = 0, 0
			if p, err = c.planWithin(ctx, shape, tuning, limit); err != nil {
				return nil, fmt.Errorf("%w (the device's subgroups are partial or misreported, so they are not used)", err)
			}
			return p, nil
		}
	}
	if c.observe != nil {
		c.observe(p)
	}
	return p, nil
}

// compileChecked compiles v and reports whether it gets the subgroups it relies
// on. The driver picks a width for each pipeline, so one probe cannot tell.
func (c *Compiler) compileChecked(ctx context.Context, v kernels.Variant) (sound bool, err error) {
	if _, ok := c.kernels[v]; ok {
		return true, nil
	}
	if err := ctx.Err(); err != nil {
		return false, err
	}
	k, err := c.compile(v)
	if err != nil {
		return false, err
	}
	check := plan.SubgroupCheck(v, c.info)
	if check == nil {
		return true, nil
	}
	if sound, err = c.passes(ctx, check); !sound {
		k.kernel.Release()
		delete(c.kernels, v)
	}
	return sound, err
}

func (c *Compiler) compile(v kernels.Variant) (compiled, error) {
	if k, ok := c.kernels[v]; ok {
		return k, nil
	}
	shader := kernels.Shader(v)
	kernel, err := c.dev.Compile(shader)
	if err != nil {
		return compiled{}, fmt.Errorf("compiling kernel %s: %w", shader.Name, err)
	}
	k := compiled{kernel, shader.Bindings}
	c.kernels[v] = k
	return k, nil
}

// passes runs a subgroup check.
func (c *Compiler) passes(ctx context.Context, check *plan.Plan) (bool, error) {
	spans, err := Allocate(ctx, c.dev, check)
	if err != nil {
		return false, err
	}
	defer Release(spans)
	steps, err := c.Bind(nil, check.Steps, spans)
	if err != nil {
		return false, err
	}
	if err := c.dev.Run(ctx, steps); err != nil {
		return false, err
	}
	verdict := device.Transfer{Buffer: spans[Find(check, plan.Verdict)].Buffer, Host: make([]uint32, 1)}
	if err := c.dev.Download(ctx, verdict); err != nil {
		return false, err
	}
	return verdict.Host[0] == kernels.ProbeRan, nil
}

// Bind appends to dst the device's form of steps, where spans[id] holds the
// buffer of that ID. It compiles helpers such as a copy that no plan has needed yet.
func (c *Compiler) Bind(dst []device.Step, steps []plan.Step, spans []device.Span) ([]device.Step, error) {
	for i := range steps {
		step := &steps[i]
		k, err := c.compile(step.Kernel)
		if err != nil {
			return dst, err
		}
		bound := device.Step{Kernel: k.kernel, Params: step.Params, Groups: step.Groups}
		for binding, access := range k.access {
			if access != device.Unbound {
				bound.Bindings[binding] = spans[step.Bindings[binding]]
			}
		}
		if at := step.Indirect; at.Buffer != plan.None {
			span := spans[at.Buffer]
			bound.Indirect = device.Span{Buffer: span.Buffer, Offset: span.Offset + at.Offset, Words: plan.IndirectWords}
		}
		dst = append(dst, bound)
	}
	return dst, nil
}
