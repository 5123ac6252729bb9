package numeric

import (
	"math/bits"
	"slices"

	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
)

// MaxBuckets is the most buckets that Splitters define.
const MaxBuckets = 256

// samplesPerBucket keeps nearly all buckets within half of their aim.
const samplesPerBucket = 16

// Splitters divide keys into buckets that are in order and about equally full,
// except that a key which would fill several has one to itself. The zero value is ready to Fit.
type Splitters[W keybits.Word] struct {
	order    keybits.Order
	ordering Ordering[W]
	// Bucket b takes the ordered bits above limits[b-1], up to limits[b]. The last limit,
	// and all after it, are the greatest W.
	limits  [MaxBuckets]W
	buckets int

	sample  []W
	scratch Scratch
	table   []uint8 // the bucket of every key, if they are narrow
}

// Fit chooses up to that many buckets, from a sample of keys at the places that pick returns.
func (s *Splitters[W]) Fit(keys []W, o keybits.Order, buckets int, pick func(n int) int) {
	s.order, s.ordering = o, OrderingOf[W](&o)
	s.sample = slices.Grow(s.sample[:0], buckets*samplesPerBucket)[:buckets*samplesPerBucket]
	for i := range s.sample {
		s.sample[i] = keys[pick(len(keys))]
	}
	for i, key := range s.sample { // apart, so that the cache misses above overlap
		s.sample[i] = s.ordering.Bits(key)
	}
	Keys(s.sample, keybits.Order{}, &s.scratch)

	limits := s.limits[:0]
	for b := 1; b < buckets; b++ {
		switch limit, last := s.sample[b*samplesPerBucket], len(limits)-1; {
		case last < 0 || limit != limits[last]:
			limits = append(limits, limit)
		case limit > 0 && (last == 0 || limits[last-1] < limit-1):
			limits = append(limits[:last], limit-1, limit)
		}
	}
	simd.Repeat(s.limits[len(limits):], ^W(0))
	s.buckets = slices.Index(s.limits[:], ^W(0)) + 1

	if keybits.Width[W]() <= 16 {
		s.table = slices.Grow(s.table[:0], int(^W(0))+1)
		for b, limit := range s.limits[:s.buckets] {
			start := len(s.table)
			s.table = s.table[:int(limit)+1]
			simd.Repeat(s.table[start:], uint8(b))
		}
	}
}

// Buckets returns how many buckets there are.
func (s *Splitters[W]) Buckets() int { return s.buckets }

// Tied reports whether all keys of a bucket tie.
func (s *Splitters[W]) Tied(b int) bool {
	return s.limits[b] == 0 || b > 0 && s.limits[b] == s.limits[b-1]+1
}

// Distribute copies up to [simd.ChunkLimit] rows to dst in the order of their buckets, as a stable sort
// would need them, and sets ends to where each bucket ends. Either column of src may be that of dst.
func (s *Splitters[W]) Distribute(dst, src simd.Rows[W], ends []uint32, scratch *Scratch) {
	if !simd.Vectorized[W]() {
		s.scatter(dst, src, ends[:s.buckets], scratch)
		return
	}
	d := sorter[W]{home: dst, scratch: scratch}
	d.unstable = s.ordering.TiesAreIdentical(src)
	d.reserve(src.Len())
	p, last, hasNaN := part[W]{n: src.Len(), src: atHome}, s.buckets-1, false
	if s.ordering.isFloat {
		least, greatest := simd.Bounds(src.Keys(), simd.View[W]{Mask: ^signBit[W]()})
		d.unstable, hasNaN = !src.HasValues() && least > 0, greatest > keybits.Infinity[W]()
	}
	if d.unstable || hasNaN || last == 0 {
		if simd.Copy(dst, src); hasNaN {
			d.setNaNsApart(&p, &s.order) // which is within the first bucket or the last
		}
	} else { // the first partition is the copy, and works while it waits for memory
		var right part[W]
		view, pivot := s.ordering.atMost(s.limits[last/2])
		d.partitionStably(&p, &right, src, view, pivot)
		s.partition(&d, &right, ends, last/2+1, last)
		last /= 2
	}
	s.partition(&d, &p, ends, 0, last)
	ends[s.buckets-1] = uint32(src.Len())
}

// partition divides p, which holds the buckets from first to last, by a tree of vector partitions.
func (s *Splitters[W]) partition(d *sorter[W], p *part[W], ends []uint32, first, last int) {
	var right part[W]
	for first < last && p.n > 0 {
		middle := (first + last) / 2
		view, pivot := s.ordering.atMost(s.limits[middle])
		d.partition(p, &right, view, pivot)
		s.partition(d, &right, ends, middle+1, last)
		last = middle
	}
	d.bringHome(p)
	for b := first; b <= last; b++ {
		ends[b] = uint32(p.home + p.n)
	}
}

// scatter is Distribute without vectors: it finds each row's place, and moves it once.
func (s *Splitters[W]) scatter(rows, src simd.Rows[W], ends []uint32, scratch *Scratch) {
	n := rows.Len()
	scratch.Grow(8*rows.Words(n) + 2*n)
	spare, places := rows.In(scratch.words, n), as[uint16](scratch.words[rows.Words(n):], n)
	simd.Copy(spare, src)
	s.classify(places, spare.Keys())

	var next [MaxBuckets]uint32
	for _, b := range places {
		next[uint8(b)]++
	}
	end := uint32(0)
	for b := range ends {
		next[b], end = end, end+next[b]
		ends[b] = end
	}
	keys, dst := spare.Keys()[:len(places)], rows.Keys()
	for i, b := range places {
		place := next[uint8(b)]
		next[uint8(b)], places[i], dst[place] = place+1, uint16(place), keys[i]
	}
	scatterTo(simd.Values[uint32](rows), simd.Values[uint32](spare), places)
	scatterTo(simd.Values[uint64](rows), simd.Values[uint64](spare), places)
}

func scatterTo[V Value](dst, src []V, places []uint16) {
	for i, value := range src {
		dst[places[i]] = value
	}
}

// classify finds the bucket of each key, by four searches at a time that do not branch.
func (s *Splitters[W]) classify(buckets []uint16, keys []W) {
	o, limits := s.ordering, &s.limits
	if keybits.Width[W]() <= 16 {
		words, view := Viewed(as[W](buckets, len(keys)), keys, s.order)
		for i, word := range words {
			buckets[i] = uint16(s.table[view.OrderedBits(word)])
		}
		return
	}
	top := 1 << bits.Len(uint(s.buckets-1)) >> 1
	descend := func(b, step int, ordered W) int { return b + step&-simd.Bit(limits[uint8(b+step-1)] < ordered) }
	for i := 0; i < len(keys); i += 4 {
		j, k, l := min(i+1, len(keys)-1), min(i+2, len(keys)-1), min(i+3, len(keys)-1)
		w, x, y, z := o.Bits(keys[i]), o.Bits(keys[j]), o.Bits(keys[k]), o.Bits(keys[l])
		var a, b, c, d int
		for step := top; step > 0; step >>= 1 {
			a, b, c, d = descend(a, step, w), descend(b, step, x), descend(c, step, y), descend(d, step, z)
		}
		buckets[i], buckets[j], buckets[k], buckets[l] = uint16(a), uint16(b), uint16(c), uint16(d)
	}
}
