package driver

import (
	"context"
	"slices"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/internal/device/plan"
)

// What a pipeline can do is settled only when it is compiled. Metal then gives it
// its own limit on a workgroup's size, and skips larger dispatches in silence
// (wgpu issue 9176); Vulkan gives it its own subgroups. So every pipeline is first
// run as a probe, and is used only if that leaves its mark.

// A verdict is what a kernel's probe showed.
type verdict int

const (
	unprobed verdict = iota
	proven
	skipped
	badSubgroups
)

// probeWords is the most that a probe binds of a buffer. It touches only the first
// word, but a binding must hold the fixed part of its type.
const probeWords = 1 << 16

// prove probes the new kernels of p, which are compiled, and returns the first of
// all its kernels that has failed, if any.
func (c *Compiler) prove(ctx context.Context, p *plan.Plan) (failed kernels.Variant, err error) {
	var spans []device.Span
	defer func() { c.pool.free(spans) }()
	for i := range p.Steps {
		step := &p.Steps[i]
		k := c.kernels[step.Kernel]
		if k.verdict == unprobed {
			if spans == nil {
				spans = spansFor(p)
				for id := range spans {
					spans[id].Words = min(spans[id].Words, probeWords)
				}
				if err := c.pool.lend(spans); err != nil {
					return nil, err
				}
			}
			if k.verdict, err = c.probe(ctx, k, k.bind(step, spans)); err != nil {
				return nil, err
			}
		}
		if k.verdict != proven {
			return step.Kernel, nil
		}
	}
	return nil, nil
}

func (c *Compiler) probe(ctx context.Context, k *compiled, step device.Step) (verdict, error) {
	step.Probe, step.Params[kernels.ProbeParam], step.Groups, step.Indirect = true, 1, 1, device.Span{}
	marks := make([]uint32, len(k.access))
	var firstWords []device.Transfer
	for i, access := range k.access {
		if access == device.ReadWrite {
			firstWords = append(firstWords, device.Transfer{Buffer: step.Bindings[i].Buffer, Host: marks[i : i+1]})
		}
	}
	if err := c.dev.Upload(ctx, firstWords...); err != nil {
		return unprobed, err
	}
	if err := c.dev.Run(ctx, []device.Step{step}); err != nil {
		return unprobed, err
	}
	if err := c.dev.Download(ctx, firstWords...); err != nil {
		return unprobed, err
	}
	switch slices.Max(marks) {
	case kernels.ProbeRan:
		return proven, nil
	case kernels.ProbeRan | kernels.ProbeBadSubgroups:
		return badSubgroups, nil
	}
	return skipped, nil
}
