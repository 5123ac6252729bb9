package plan

import (
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/kernels"
)

// SubgroupCheck returns nil for a kernel without subgroups. Otherwise it returns
// a plan that runs that very kernel, since a driver picks a width for each, and
// leaves its Verdict non-zero if the subgroups are not as the kernel assumes.
func SubgroupCheck(kernel kernels.Variant, info device.Info) *Plan {
	pass, ok := kernel.(kernels.OneSweep)
	if !ok || !pass.Ballot() {
		return nil
	}
	s := sweep{builder: &builder{shape: Shape{KeyWords: 1}, info: info}}
	// The kernel touches none of these, but each must be as large as its type.
	readable := s.buffer(Scratch, kernels.ScheduleWords)
	writable := func() BufferID { return s.buffer(Scratch, kernels.TalliesWords+2) }
	verdict := s.buffer(Verdict, 1)
	s.fill(Place{Buffer: verdict}, 1, 0, 0)
	bindings := []BufferID{readable, writable(), readable, writable(), writable(), readable, readable, verdict}
	const slot, ticket, tableWords, workgroups, checkOnly = 0, 0, 0, 0, 1
	s.dispatch(s.radixStep(pass, bindings, slot, ticket, tableWords, workgroups, checkOnly), 1)
	return &s.Plan
}
