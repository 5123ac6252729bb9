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

	home, spare                                  arrays
	tallies, schedule, gates, splitters, verdict BufferID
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
		workgroups = mostProcessors * (b.info.Limits.WorkgroupBytes / pass.WorkgroupBytes())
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
	s.passes(kernels.AllFromHome+kernels.Stage(first), first, first+s.digits)
}

func (s *sweep) tiles() int      { return ceilDiv(s.shape.N, s.pass.Tile()) }
func (s *sweep) tableWords() int { return s.tiles() * kernels.Radix }

// gateParts is how many dispatches each gate has room for.
func (s *sweep) gateParts() int {
	return s.dispatchParts(max(s.tiles(), s.finishTiles()))
}

func (s *sweep) gate(index int) Gate {
	return Gate{Used: true, Buffer: s.gates, Offset: index * s.gateParts() * gateWords}
}

func (s *sweep) allocateState() {
	s.tallies = s.buffer(Scratch, kernels.TalliesWords+2*s.tableWords())
	s.schedule = s.buffer(Scratch, kernels.ScheduleWords)
	s.gates = s.buffer(Scratch, kernels.Gates*s.gateParts()*gateWords)
	s.verdict = s.buffer(Scratch, oneIf(s.pass.Ballot()))
	// The first pass clears the second status table.
	s.fill(Place{Buffer: s.tallies}, kernels.TalliesWords+s.tableWords(), 0, 0)
}

// radixStep is step, for a kernel whose parameters begin with radix_params.wgsl.
func (s *sweep) radixStep(kernel kernels.Variant, bindings []BufferID, own ...int) Step {
	return s.step(kernel, bindings, append([]int{s.lowBit, s.digits, s.shape.Splitters}, own...)...)
}

// histogram counts the digits of keys, and copies them to input if that is another buffer.
func (s *sweep) histogram(keys, input BufferID, when kernels.Occasion) {
	// Enough workgroups to fill a large GPU; past that, fewer merges of counts.
	const maxRounds = 32
	wantedGroups := 1024
	if s.digits == 0 {
		wantedGroups *= 4 // with no counts to merge, short workgroups end more evenly
	}
	batch := s.plainThreads() * kernels.HistogramKeysPerThread
	rounds := min(ceilDiv(s.shape.N, batch*wantedGroups), maxRounds)
	copying := input != keys
	if !copying {
		input = s.gates // bound, but not written
	}
	kernel := kernels.Histogram{Digits: s.pass.Digits, WorkgroupSize: s.plainThreads()}
	bindings := []BufferID{keys, input, s.countOr(keys), None, s.tallies, s.schedule, s.splitters}
	step := s.radixStep(kernel, bindings, s.shape.N, oneIf(s.shape.CountOnDevice), rounds, oneIf(copying), int(when))
	s.dispatch(step, ceilDiv(s.shape.N, batch*rounds))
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
func (s *sweep) passes(stage kernels.Stage, first, end int) {
	bindings := []BufferID{s.gates, None, s.countOr(s.home.keys), None, s.tallies, s.schedule}
	step := s.radixStep(kernels.Schedule{Digits: s.pass.Digits, WorkgroupSize: s.plainThreads()}, bindings,
		s.shape.N, oneIf(s.shape.CountOnDevice), int(stage), s.pass.Tile(), s.finish.Tile(),
		s.workgroups, min(s.info.Limits.DispatchGroups, MaxKeys), s.gateParts(), oneIf(s.wholeKeys()), s.rankDigits,
		oneIf(s.leadsInPairs()))
	s.dispatch(step, 1+s.digits)

	groups := min(s.tiles(), s.workgroups)
	for slot := first; slot < end; slot++ {
		from, to := alternation(s.home, s.spare, slot), alternation(s.home, s.spare, slot+1)
		bindings := []BufferID{from.keys, to.keys, from.values, to.values, s.tallies, s.schedule, s.splitters, s.verdict}
		step := s.radixStep(s.pass, bindings, slot, oneIf(stage == kernels.Leading)*kernels.Slots+slot, s.tableWords(), groups)
		step.Gate = s.gate(slot)
		s.dispatch(step, groups)
	}
}
