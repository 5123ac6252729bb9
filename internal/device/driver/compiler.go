package driver

import (
	"context"
	"fmt"
	"math/bits"
	"slices"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/internal/workers"
	"github.com/lanesort/lanesort/job"
)

// smallestWorkgroup is where the search for kernels that a device runs gives up.
const smallestWorkgroup = 32

// A Compiler turns shapes into steps that one device is proven to run, and
// compiles each kernel once. Like the device, it is not safe for concurrent use.
// Its kernels are freed when the device is closed.
type Compiler struct {
	dev     device.Device
	info    device.Info
	pool    *pool // lends the buffers for probes
	kernels map[kernels.Variant]*compiled
	observe func(*plan.Plan) // may be nil
}

type compiled struct {
	kernel  device.Kernel
	access  [device.MaxBindings]device.Access
	verdict verdict
}

// NewCompiler returns a Compiler for dev.
func NewCompiler(dev device.Device) *Compiler {
	return &Compiler{dev: dev, info: dev.Info(), pool: &pool{dev: dev, limit: unlimited}, kernels: map[kernels.Variant]*compiled{}}
}

// Info is what plans are built from: the device's own Info, less the subgroups
// and the sizes of workgroup that probes have found wanting.
func (c *Compiler) Info() device.Info { return c.info }

// Plan builds the plan for shape and compiles its kernels.
func (c *Compiler) Plan(ctx context.Context, shape plan.Shape, tuning job.Tuning) (*plan.Plan, error) {
	return c.planWithin(ctx, shape, tuning, unlimited)
}

// planWithin is Plan, but compiles nothing if the buffers would pass limit bytes.
// If the device fails a probe's own calls, it returns the plan with the error.
func (c *Compiler) planWithin(ctx context.Context, shape plan.Shape, tuning job.Tuning, limit int64) (*plan.Plan, error) {
	p, err := c.search(ctx, c.info, func(info device.Info) (*plan.Plan, error) {
		p, err := plan.Build(shape, info, tuning)
		if err == nil && p.Bytes() > limit {
			return nil, fmt.Errorf("%w: %d keys need %d bytes of device memory, and MaxDeviceBytes leaves %d",
				job.ErrTooLarge, shape.N, p.Bytes(), limit)
		}
		return p, err
	})
	if err == nil && c.observe != nil {
		c.observe(p)
	}
	return p, err
}

// Helpers compiles the kernels of package plan's Append functions, and returns the
// Info to give those.
func (c *Compiler) Helpers(ctx context.Context) (device.Info, error) {
	_, err := c.search(ctx, c.info, func(info device.Info) (*plan.Plan, error) { return plan.Helpers(info), nil })
	return c.info, err
}

// search builds a plan for info or, if a kernel fails its probe, for less. The
// Info that works is kept for later plans.
func (c *Compiler) search(ctx context.Context, info device.Info, build func(device.Info) (*plan.Plan, error)) (*plan.Plan, error) {
	p, err := build(info)
	if err != nil {
		return nil, err
	}
	if err := c.compile(ctx, p); err != nil {
		return nil, err
	}
	failed, err := c.prove(ctx, p)
	if err != nil {
		return p, err
	}
	if failed == nil {
		c.info = info
		return p, nil
	}

	why := "the device's subgroups are partial or misreported, so they are not used"
	if c.kernels[failed].verdict == badSubgroups {
		info.SubgroupMin, info.SubgroupMax = 0, 0
		c.info.SubgroupMin, c.info.SubgroupMax = 0, 0
	} else {
		needs := kernels.NeedsOf(failed)
		why = fmt.Sprintf("the device skips kernel %s with %d invocations", needs.Name, needs.WorkgroupSize)
		if needs.WorkgroupSize <= smallestWorkgroup || needs.WorkgroupSize > info.Limits.WorkgroupSize {
			return nil, fmt.Errorf("%w: %s", job.ErrTuning, why)
		}
		info.Limits.WorkgroupSize = 1 << (bits.Len(uint(needs.WorkgroupSize-1)) - 1)
	}
	if p, err = c.search(ctx, info, build); err != nil {
		return nil, fmt.Errorf("%w (%s)", err, why)
	}
	return p, nil
}

// compile compiles those kernels of p that are new.
func (c *Compiler) compile(ctx context.Context, p *plan.Plan) error {
	var fresh []kernels.Variant
	for i := range p.Steps {
		if v := p.Steps[i].Kernel; c.kernels[v] == nil && !slices.Contains(fresh, v) {
			fresh = append(fresh, v)
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	shaders := make([]*device.Shader, len(fresh))
	if err := workers.Default().For(ctx, len(fresh), func(i int) { shaders[i] = kernels.Shader(fresh[i]) }); err != nil {
		return err
	}
	made, err := CompileAll(c.dev, shaders)
	for i, kernel := range made {
		c.kernels[fresh[i]] = &compiled{kernel: kernel, access: shaders[i].Bindings}
	}
	return err
}

// CompileAll returns the kernels of all the shaders or, with an error, of the first few.
func CompileAll(dev device.Device, shaders []*device.Shader) (made []device.Kernel, err error) {
	if parallel, ok := dev.(device.ParallelCompiler); ok {
		return parallel.CompileAll(shaders)
	}
	for _, shader := range shaders {
		kernel, err := dev.Compile(shader)
		if err != nil {
			return made, fmt.Errorf("compiling kernel %s: %w", shader.Name, err)
		}
		made = append(made, kernel)
	}
	return made, nil
}

// Bind appends to dst the device's form of steps, where spans[id] holds the
// buffer of that ID. Their kernels must come from Plan or Helpers.
func (c *Compiler) Bind(dst []device.Step, steps []plan.Step, spans []device.Span) ([]device.Step, error) {
	for i := range steps {
		k := c.kernels[steps[i].Kernel]
		if k == nil || k.verdict != proven {
			return dst, fmt.Errorf("lanesort: kernel %s is not proven to run", kernels.NeedsOf(steps[i].Kernel).Name)
		}
		dst = append(dst, k.bind(&steps[i], spans))
	}
	return dst, nil
}

func (k *compiled) bind(step *plan.Step, spans []device.Span) device.Step {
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
	return bound
}
