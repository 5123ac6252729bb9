package plan

import (
	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/job"
)

// passes is what the steps of one OneSweep sort or multisplit share.
type passes struct {
	*builder
	pass           kernels.OneSweep
	workgroups     int // the most that a pass has
	lowBit, digits int

	home, spare                   arrays
	counters, schedule, splitters BufferID
}

func (b *builder) oneSweep(data arrays) error {
	lowBit, bits := b.shape.comparedBits()
	s, err := b.newPasses(b.inputFormat(), lowBit, bits, None)
	if err == nil {
		s.sort(data)
	}
	return err
}

// newPasses chooses the kernel for passes over that many bits, from lowBit up.
func (b *builder) newPasses(key kernels.KeyFormat, lowBit, bits int, splitters BufferID) (*passes, error) {
	defaults := radixDefaultsFor(b.info, b.shape.KeyWords, b.shape.ValueWords)
	start := defaults.pass
	// A tuning of the tile is for the kernel that large sorts use.
	if b.shape.N < defaults.passFrom && b.wanted.WorkgroupSize == 0 && b.wanted.KeysPerThread == 0 {
		start = defaults.smallPass
	}
	tile, err := b.useTile(job.OneSweep, start)
	if err != nil {
		return nil, err
	}
	digits := kernels.Digits{Key: key, Splitters: splitters != None}
	s := &passes{
		builder: b, pass: kernels.OneSweep{Digits: digits, ValueWords: b.shape.ValueWords, Tile: tile, Persistent: start.persistent},
		lowBit: lowBit, digits: ceilDiv(bits, kernels.DigitBits), splitters: splitters,
	}
	s.workgroups = s.tiles()
	if start.persistent {
		s.workgroups = min(s.tiles(), mostProcessors*(b.info.Limits.WorkgroupBytes/tileBytes(tile)))
	}
	return s, nil
}

// sort sorts data in place or, under OpPerm, its keys (or a copy) with their indices.
func (s *passes) sort(data arrays) {
	perm := s.shape.Op == job.OpPerm
	if s.digits == 0 {
		if perm {
			s.number(data.values)
		}
		return
	}
	if s.home = data; !s.packed() {
		s.home = s.homeOf(data)
	}
	s.spare = arrays{s.buffer(Scratch, s.shape.N*s.shape.KeyWords), s.buffer(Scratch, s.words(data.values))}
	s.allocateState()

	// An odd number of passes starts from the spare buffers so as to end at
	// home. The histogram makes that copy of the keys while it reads them.
	first := s.digits % 2
	input := alternation(s.home, s.spare, first)
	if perm {
		s.number(input.values)
	} else if input.values != data.values {
		s.copyWords(Place{Buffer: input.values}, Place{Buffer: data.values}, s.words(data.values))
	}
	s.histogram(data.keys, input.keys)
	s.queue(first)
}

// packed reports whether the keys are 16-bit ones, two to a word at home.
func (s *passes) packed() bool { return s.pass.Digits.Key.Half != 0 }

// passFor returns the kernel for a slot.
func (s *passes) passFor(slot int) kernels.OneSweep {
	pass := s.pass
	switch {
	case !s.packed():
	case slot%2 == 0:
		pass.Halves = kernels.Widens
	case s.shape.Op == job.OpPerm:
		pass.Halves = kernels.DropsKeys
	default:
		pass.Halves = kernels.Narrows
	}
	return pass
}

func (s *passes) tiles() int      { return ceilDiv(s.shape.N, s.pass.Tile.Keys()) }
func (s *passes) tableWords() int { return s.tiles() * kernels.Radix }

func (s *passes) allocateState() {
	s.counters = s.buffer(Scratch, kernels.CountersWords+2*s.tableWords())
	s.schedule = s.buffer(Scratch, kernels.ScheduleWords)
	// The first pass clears the second status table.
	s.fill(Place{Buffer: s.counters}, kernels.CountersWords+s.tableWords(), 0, 0)
}

func (s *passes) params() kernels.RadixParams {
	return kernels.RadixParams{LowBit: s.lowBit, Digits: s.digits, SplitterCount: s.shape.Splitters}
}

// histogram counts the digits of keys, and copies them to input if that is another buffer.
func (s *passes) histogram(keys, input BufferID) {
	// Enough workgroups to fill a large GPU; past that, fewer merges of counts.
	const wantedGroups, maxRounds = 1024, 32
	batch := s.plainSize().Threads() * kernels.HistogramBatch
	rounds := min(ceilDiv(s.shape.N, batch*wantedGroups), maxRounds)
	copying := input != keys
	if !copying {
		input = s.schedule // bound, but not written
	}
	s.dispatch(kernels.Histogram{Digits: s.pass.Digits, PlainSize: s.plainSize()}.With(kernels.HistogramArgs{
		RadixParams: s.params(), CountParams: s.countParams(), Rounds: rounds, CopyKeys: copying,
		KeysIn: keys, KeysOut: input, CountBuffer: s.countOr(keys), Counters: s.counters, Splitters: s.splitters,
	}), ceilDiv(s.shape.N, batch*rounds))
}

// queue schedules the passes, and queues a slot for each digit from the first slot on.
func (s *passes) queue(first int) {
	sized := s.indirectTable(kernels.Slots, s.tiles())
	s.dispatch(kernels.Schedule{PlainSize: s.plainSize()}.With(kernels.ScheduleArgs{
		CountParams: s.countParams(), IndirectParams: sized.params, Digits: s.digits, FirstSlot: first,
		TileKeys: s.pass.Tile.Keys(), Workgroups: s.workgroups, WholeKeys: s.wholeKeys(),
		IndirectArgs: sized.buffer, CountBuffer: s.countOr(s.home.keys), Counters: s.counters, Schedule: s.schedule,
	}), 1+s.digits)

	for slot := first; slot < first+s.digits; slot++ {
		from, to := alternation(s.home, s.spare, slot), alternation(s.home, s.spare, slot+1)
		s.dispatchIndirect(s.passFor(slot).With(kernels.OneSweepArgs{
			RadixParams: s.params(), Slot: slot, TableWords: s.tableWords(),
			KeysIn: from.keys, KeysOut: to.keys, ValuesIn: from.values, ValuesOut: to.values,
			Counters: s.counters, Schedule: s.schedule, Splitters: s.splitters,
		}), s.tiles(), sized.arguments(slot))
	}
}
