package driver

import (
	"slices"

	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/job"
)

// Hybrid's kernels take several times as long to compile as OneSweep's, up to a
// second, and save a job on host slices only a small part of its round trip. So, as
// in a tiered compiler, they wait until about this many words of keys have gone
// without them, when that has cost as much as compiling them does.
const hybridPaysAfter = 1 << 33

// tuningFor returns the tuning for a job on host slices.
func (d *Driver) tuningFor(shape plan.Shape) job.Tuning {
	if !d.config.Tiered || d.config.Tuning != (job.Tuning{}) || d.withoutHybrid >= hybridPaysAfter {
		return d.config.Tuning
	}
	best, err := plan.Build(shape, d.compiler.info, job.Tuning{})
	if err != nil || best.Tuning.Algorithm != job.Hybrid ||
		!slices.ContainsFunc(best.Steps, func(step plan.Step) bool { return d.compiler.kernels[step.Kernel] == nil }) {
		return job.Tuning{}
	}
	d.withoutHybrid += int64(shape.N * shape.KeyWords)
	return job.Tuning{Algorithm: job.OneSweep}
}
