package plan

import (
	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/job"
)

func (s *sweep) planFinish() {
	digits := s.pass.Digits
	bare := s.wholeKeys() && s.shape.KeyWords == 1
	digits.ByValue = digits.Key.Float
	digits.PlainFloats = digits.ByValue && bare
	finish := kernels.Finish{
		Digits:     digits,
		ValueWords: s.shape.ValueWords,
		Bare:       bare,
		Persistent: s.pass.Persistent,
	}
	start := radixDefaultsFor(s.info.Vendor, s.shape.KeyWords, s.shape.ValueWords).finish
	s.finish = chooseFinish(finish, s.pass.Tile(), s.info.Limits, start)
	s.Tuning.Algorithm = job.Hybrid
}

func (s *sweep) hybrid() bool { return s.finish.Tile() > 0 }

// finishTiles returns the most finishing tiles that the schedule can ask for.
func (s *sweep) finishTiles() int {
	if !s.hybrid() {
		return 0
	}
	return ceilDiv(s.shape.N, s.finish.Tile()/kernels.MinFinishShare)
}

// hybridStages sorts keys, or a copy of them at home. It queues passes on the leading
// digits, the finish, and then passes on all digits for data that does not suit
// those. The device runs what it needs.
func (s *sweep) hybridStages(keys BufferID) {
	byValue := s.finish.Digits.ByValue
	leading := *s
	if byValue {
		survey := *s
		survey.digits = 0
		survey.histogram(keys, s.home.keys, kernels.Always)
		keys = s.home.keys
		leading.pass.Digits, leading.digits = s.finish.Digits, kernels.ValueDigits(s.keyFormat())
	}
	leading.histogram(keys, s.home.keys, kernels.Always)
	leading.passes(kernels.Leading, 0, min(leading.digits, s.digits-2))
	s.finishRuns()
	if byValue {
		s.histogram(s.home.keys, s.home.keys, kernels.UnfinishedAtHome)
	}
	slots := s.digits
	if !s.leadsInPairs() {
		if byValue {
			s.histogram(s.spare.keys, s.spare.keys, kernels.UnfinishedInSpare)
		}
		slots = (s.digits + 2) &^ 1 // they may start on either side, and must end at home
	}
	s.passes(kernels.Remaining, 0, slots)
}

// leadsInPairs reports whether the leading passes are two or none, because one is too
// few and three would not pay. No steps need then be queued for data in the spare buffers.
func (s *sweep) leadsInPairs() bool {
	return s.rankDigits == 4 && !s.shape.CountOnDevice && s.shape.N > kernels.Radix*s.finish.Tile()
}

func (s *sweep) finishRuns() {
	cuts := s.finishTiles() + 1
	table := s.buffer(Scratch, cuts*kernels.CutWords)
	s.dispatchIndirect(kernels.Cuts{Digits: s.finish.Digits}.With(kernels.CutsArgs{
		RadixParams: s.params(), FinishKeys: s.finish.Tile(),
		HomeKeys: s.home.keys, SpareKeys: s.spare.keys, Tallies: s.tallies, Schedule: s.schedule, Cuts: table,
	}), ceilDiv(cuts, kernels.CutsWorkgroupSize), s.arguments(kernels.CutsDispatch))

	s.dispatchIndirect(s.finish.With(kernels.FinishArgs{
		RadixParams: s.params(),
		Ticket:      2 * kernels.Slots, // after those of the two stages
		// In units of 256 comparisons: 16 for each key, about the cost of a pass,
		// and a few of the largest bins.
		CrowdingBudget: s.shape.N/16 + 1<<14,
		HomeKeys:       s.home.keys, SpareKeys: s.spare.keys, HomeValues: s.home.values, SpareValues: s.spare.values,
		Tallies: s.tallies, Schedule: s.schedule, Cuts: table,
	}), min(s.finishTiles(), s.workgroups), s.arguments(kernels.FinishDispatch))
}
