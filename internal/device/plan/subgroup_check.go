package plan

import (
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/job"
)

// SubgroupCheck returns nil for a kernel without subgroups. Otherwise it returns
// a plan that runs that very kernel, since a driver picks a width for each, and
// leaves its Verdict at ProbeRan if the subgroups are as the kernel assumes.
func SubgroupCheck(kernel kernels.Variant, info device.Info) *Plan {
	pass, ok := kernel.(kernels.OneSweep)
	if !ok || !pass.Ballot() {
		return nil
	}
	b := newBuilder(Shape{KeyWords: 1}, info, job.Tuning{})
	// The kernel touches none of these, but each must be as large as its type.
	readable, verdict := b.buffer(Scratch, kernels.ScheduleWords), b.buffer(Verdict, kernels.TalliesWords+2)
	b.fill(Place{Buffer: verdict}, 1, 0, 0)
	call := pass.With(kernels.OneSweepArgs{
		KeysIn: readable, ValuesIn: readable, Schedule: readable, Splitters: readable,
		KeysOut: b.buffer(Scratch, 2), ValuesOut: b.buffer(Scratch, 2), Tallies: verdict,
	})
	call.Params[kernels.ProbeParam] = 1
	b.dispatch(call, 1)
	return &b.Plan
}
