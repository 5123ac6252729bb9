package plan

import (
	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/kernels"
)

func (s *sweep) planFinish() {
	start := radixDefaultsFor(s.info.Vendor, s.shape.KeyWords, s.shape.ValueWords).finish
	s.finish = chooseFinish(s.pass, s.info.Limits, start)
	s.Tuning.Algorithm = lanesort.Hybrid
}

func (s *sweep) hybrid() bool { return s.finish.Tile() > 0 }

// finishTiles returns the most finishing tiles that the schedule can ask for.
func (s *sweep) finishTiles() int {
	if !s.hybrid() {
		return 0
	}
	return ceilDiv(s.shape.N, s.finish.Tile()/kernels.MinFinishShare)
}

// hybridStages queues passes on the leading digits, the finish, and then passes
// on all digits for data that does not suit those. The device runs what it needs.
func (s *sweep) hybridStages() {
	s.passes(kernels.Leading, 0, s.digits-2)

	tileEnds := s.buffer(Scratch, s.finishTiles())
	bindings := []BufferID{s.home.keys, s.spare.keys, s.home.values, s.spare.values, s.tallies, s.schedule, None, tileEnds}
	cuts := s.radixStep(kernels.Cuts{Key: s.finish.Key}, bindings, s.finish.Tile())
	cuts.Gate = s.gate(kernels.CutsGate)
	s.dispatch(cuts, ceilDiv(s.finishTiles(), kernels.CutsWorkgroupSize))

	// In units of 256 comparisons: 16 for each key, about the cost of a pass,
	// and a few of the largest bins, as floats have next to zero.
	crowdingBudget := s.shape.N/16 + 1<<14
	const ticket = 2 * kernels.Slots // after those of the two stages
	finish := s.radixStep(s.finish, bindings, ticket, crowdingBudget)
	finish.Gate = s.gate(kernels.FinishGate)
	s.dispatch(finish, min(s.finishTiles(), s.workgroups))

	// These may start on either side, and must end at home.
	s.passes(kernels.Remaining, 0, (s.digits+2)&^1)
}
