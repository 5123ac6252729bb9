package plan

import (
	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/job"
)

// A sweep is what the steps of one radix sort or multisplit share.
type sweep struct {
	*builder
	pass   kernels.OneSweep
	finish kernels.Finish // of the Hybrid algorithm; zero otherwise
	// workgroups bounds those of a pass or the finish, if they are persistent.
	workgroups int
	lowBit     int
	digits     int // of the number that pass sorts by
	rankDigits int // the same, unless that is a float's value

	home, spare                            arrays
	tallies, schedule, indirect, splitters BufferID
}

func (b *builder) radixSort(data arrays, algorithm job.Algorithm) error {
	order := b.shape.Order
	s, err := b.newSweep(int(order.SkipLow), order.Bits(32*b.shape.KeyWords), None)
	if err != nil {
		return err
	}
	// Finishing must replace two passes, after one at least.
	if algorithm == job.Hybrid && s.digits > 2 {
		s.planFinish()
	}
	s.sort(data)
	return nil
}

// newSweep chooses the kernel for passes over that many bits, from lowBit up.
func (b *builder) newSweep(lowBit, bits int, splitters BufferID) (*sweep, error) {
	defaults := radixDefaultsFor(b.info.Vendor, b.shape.KeyWords, b.shape.ValueWords)
	start := defaults.pass
	// A tuning of the tile is for the kernel that large sorts use.
	if b.shape.N < defaults.passFrom && b.wanted.WorkgroupSize == 0 && b.wanted.KeysPerThread == 0 {
		start = defaults.smallPass
	}
	digits := kernels.Digits{Key: b.keyFormat(), Splitters: splitters != None}
	pass, err := choosePass(kernels.OneSweep{Digits: digits, ValueWords: b.shape.ValueWords, Persistent: start.persistent}, b.info, b.wanted, start)
	if err != nil {
		return nil, err
	}
	b.Tuning = job.Tuning{
		Algorithm:     job.OneSweep,
		Ranking:       job.Barrier,
		WorkgroupSize: pass.WorkgroupSize,
		KeysPerThread: pass.KeysPerThread,
	}
	if pass.Ballot() {
		b.Tuning.Ranking = job.Ballot
	}
	workgroups := MaxKeys // no bound: each tile has its own
	if start.persistent {
		workgroups = mostProcessors * (b.info.Limits.WorkgroupBytes / kernels.WorkgroupBytes(pass))
	}
	s := &sweep{builder: b, pass: pass, workgroups: workgroups, lowBit: lowBit, splitters: splitters}
	s.digits = ceilDiv(bits, kernels.DigitBits)
	s.rankDigits = s.digits
	return s, nil
}

// sort sorts data in place or, under OpPerm, its keys (or a copy) with their indices.
func (s *sweep) sort(data arrays) {
	perm := s.shape.Op == job.OpPerm
	if s.digits == 0 {
		if perm {
			s.fill(Place{Buffer: data.values}, s.shape.N, 0, 1)
		}
		return
	}
	s.home = data
	if perm && !s.shape.KeysExpendable {
		s.home.keys = s.buffer(Scratch, s.words(data.keys))
	}
	s.spare = s.scratchLike(s.home)
	s.allocateState()

	// An odd number of passes starts from the spare buffers so as to end at
	// home. The histogram makes that copy of the keys while it reads them.
	first := 0
	if !s.hybrid() {
		first = s.digits % 2
	}
	input := alternation(s.home, s.spare, first)
	if perm {
		s.fill(Place{Buffer: input.values}, s.shape.N, 0, 1)
	} else if input.values != data.values {
		s.copyWords(Place{Buffer: input.values}, Place{Buffer: data.values}, s.words(data.values))
	}
	if s.hybrid() {
		s.hybridStages(data.keys)
		return
	}
	s.histogram(data.keys, input.keys, kernels.Always)
	s.passes(kernels.AllFromHome+first, first, first+s.digits)
}

func (s *sweep) tiles() int      { return ceilDiv(s.shape.N, s.pass.Tile()) }
func (s *sweep) tableWords() int { return s.tiles() * kernels.Radix }

// indirectParts is how many dispatches each indirect step has room for.
func (s *sweep) indirectParts() int {
	return s.dispatchParts(max(s.tiles(), s.finishTiles()))
}

func (s *sweep) arguments(dispatch int) Place {
	return Place{s.indirect, dispatch * s.indirectParts() * IndirectWords}
}

func (s *sweep) allocateState() {
	s.tallies = s.buffer(Scratch, kernels.TalliesWords+2*s.tableWords())
	s.schedule = s.buffer(Scratch, kernels.ScheduleWords)
	s.indirect = s.buffer(Scratch, kernels.IndirectDispatches*s.indirectParts()*IndirectWords)
	// The first pass clears the second status table.
	s.fill(Place{Buffer: s.tallies}, kernels.TalliesWords+s.tableWords(), 0, 0)
}

func (s *sweep) params() kernels.RadixParams {
	return kernels.RadixParams{LowBit: s.lowBit, Digits: s.digits, SplitterCount: s.shape.Splitters}
}

// histogram counts the digits of keys, and copies them to input if that is another buffer.
func (s *sweep) histogram(keys, input BufferID, when int) {
	// Enough workgroups to fill a large GPU; past that, fewer merges of counts.
	const maxRounds = 32
	wantedGroups := 1024
	if s.digits == 0 {
		wantedGroups *= 4 // with no counts to merge, short workgroups end more evenly
	}
	batch := s.plainSize().Threads() * kernels.HistogramKeysPerThread
	rounds := min(ceilDiv(s.shape.N, batch*wantedGroups), maxRounds)
	copying := input != keys
	if !copying {
		input = s.indirect // bound, but not written
	}
	kernel := kernels.Histogram{Digits: s.pass.Digits, WorkgroupSize: s.plainSize().Threads()}
	s.dispatch(kernel.With(kernels.HistogramArgs{
		RadixParams: s.params(), Capacity: s.shape.N, CountOnDevice: s.shape.CountOnDevice, Rounds: rounds, CopyKeys: copying, Occasion: when,
		KeysIn: keys, KeysOut: input, CountBuffer: s.countOr(keys), Tallies: s.tallies, Schedule: s.schedule, Splitters: s.splitters,
	}), ceilDiv(s.shape.N, batch*rounds))
}

// countOr returns the Count buffer or, without one, a stand-in that is not read.
func (s *sweep) countOr(standIn BufferID) BufferID {
	if s.shape.CountOnDevice {
		return s.count
	}
	return standIn
}

// wholeKeys reports whether keys are all that moves, and all their bits are compared.
func (s *sweep) wholeKeys() bool {
	order := s.shape.Order
	return s.shape.Op == job.OpSort && s.shape.ValueWords == 0 && order.SkipLow == 0 && order.SkipHigh == 0
}

// passes schedules a stage and queues the slots, from first up to end, that it may use.
func (s *sweep) passes(stage int, first, end int) {
	s.dispatch(kernels.Schedule{Digits: s.pass.Digits, WorkgroupSize: s.plainSize().Threads()}.With(kernels.ScheduleArgs{
		RadixParams: s.params(), Capacity: s.shape.N, CountOnDevice: s.shape.CountOnDevice, Stage: stage,
		TileKeys: s.pass.Tile(), FinishKeys: s.finish.Tile(), Workgroups: s.workgroups,
		DispatchLimit: min(s.info.Limits.DispatchGroups, MaxKeys), DispatchParts: s.indirectParts(),
		WholeKeys: s.wholeKeys(), RankDigits: s.rankDigits, EvenPasses: s.leadsInPairs(),
		IndirectArgs: s.indirect, CountBuffer: s.countOr(s.home.keys), Tallies: s.tallies, Schedule: s.schedule,
	}), 1+s.digits)

	groups, firstTicket := min(s.tiles(), s.workgroups), 0
	if stage == kernels.Leading {
		firstTicket = kernels.Slots
	}
	for slot := first; slot < end; slot++ {
		from, to := alternation(s.home, s.spare, slot), alternation(s.home, s.spare, slot+1)
		s.dispatchIndirect(s.pass.With(kernels.OneSweepArgs{
			RadixParams: s.params(), Slot: slot, Ticket: firstTicket + slot, TableWords: s.tableWords(), Workgroups: groups,
			KeysIn: from.keys, KeysOut: to.keys, ValuesIn: from.values, ValuesOut: to.values,
			Tallies: s.tallies, Schedule: s.schedule, Splitters: s.splitters,
		}), groups, s.arguments(slot))
	}
}
