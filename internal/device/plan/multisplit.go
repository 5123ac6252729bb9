package plan

import (
	"math/bits"

	"github.com/lanesort/lanesort/internal/device/kernels"
)

// multisplit is OneSweep with the bucket as the key: one pass, or two for more
// than 256 buckets.
func (b *builder) multisplit(data arrays) error {
	lowBit, width := b.shape.comparedBits()
	buckets := b.shape.Splitters + 1
	if b.shape.Splitters > 0 {
		lowBit, width = 0, bits.Len(uint(b.shape.Splitters))
	} else {
		buckets = 1 << width
	}
	s, err := b.newPasses(b.keyFormat(), lowBit, width, b.splitters())
	if err != nil {
		return err
	}
	offsets := b.buffer(Offsets, buckets+1)
	if s.digits == 1 && !b.shape.HalfWords { // which are narrowed again from where they were
		s.splitInOnePass(data, offsets, buckets)
		return nil
	}
	s.sort(data)
	b.dispatch(kernels.BucketOffsets{Digits: s.pass.Digits, Counted: b.count != None}.With(kernels.BucketOffsetsArgs{
		RadixParams: s.params(), Count: b.shape.N, Buckets: buckets, Keys: data.keys, Offsets: offsets, Splitters: s.splitters, CountIn: b.count,
	}), ceilDiv(buckets+1, kernels.RadixLanes))
	return nil
}

// splitInOnePass leaves the result where the pass puts it, since it is only ever
// downloaded. The digit's bucket starts are the offsets.
func (s *passes) splitInOnePass(data arrays, offsets BufferID, buckets int) {
	s.spare = data
	s.home = arrays{s.buffer(SplitKeys, s.words(data.keys)), s.buffer(SplitValues, s.words(data.values))}
	s.allocateState()
	s.histogram(data.keys, data.keys)
	s.queue(1)
	s.copyWords(Place{Buffer: offsets}, Place{s.schedule, kernels.ScheduleBucketStartsAt}, buckets)
	if s.count == None {
		s.fill(Place{offsets, buckets}, 1, s.shape.N, 0)
	} else {
		s.Steps = AppendClamp(s.Steps, s.info, Place{offsets, buckets}, Place{Buffer: s.count}, s.shape.N)
	}
}
