package host

import (
	"slices"

	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/workers"
)

// A tally is a counting sort of narrow keys that carry nothing, by several workers. Each counts
// the bit patterns in its part of the keys, and then writes its part of the result.
type tally[W keybits.Word] struct {
	task[W]
	parts, patterns int
	counts          []uint32 // of each pattern, for each part in turn
	present         []W      // the patterns that occur, in order
	ends            []int    // where the run of each ends
}

// tallyParts returns how many workers should tally the narrow keys of t, or under two if none should.
func (t task[W]) tallyParts(workerCount int) int {
	if t.rows.HasValues() || t.order.SkipLow+t.order.SkipHigh > 0 || uint64(t.rows.Len())>>32 > 0 {
		return 0
	}
	return min(workerCount, t.rows.Len()/limits.tallied)
}

//go:noinline
func tally8(t *task[uint8], parts int) error { return sortByTally(*t, parts) }

//go:noinline
func tally16(t *task[uint16], parts int) error { return sortByTally(*t, parts) }

func sortByTally[W keybits.Word](t task[W], parts int) error {
	s := &tally[W]{task: t, parts: parts, patterns: int(^W(0)) + 1}
	counts := workers.Borrow[uint32](t.pool, parts*s.patterns)
	defer counts.Release()
	s.counts = counts.Words
	if err := t.pool.TryRange(t.ctx, parts, 1, s.countParts); err != nil {
		return err
	}
	present, ends := workers.Borrow[W](t.pool, s.patterns), workers.Borrow[int](t.pool, s.patterns)
	defer present.Release()
	defer ends.Release()
	s.layOut(present.Words, ends.Words)

	var ties []tie[W]
	if t.order.Kind.IsFloat() {
		infinity := keybits.InfinityOf[W](t.order.Kind)
		ties = []tie[W]{{}, {least: infinity + 1, most: ^W(0) >> 1}}
	}
	for i := range ties {
		s.setAside(&ties[i])
		defer ties[i].keys.Release()
	}
	if err := t.ctx.Err(); err != nil {
		return err
	}
	// From here the keys are lost until all are written, so nothing may stop.
	t.pool.AllRanges(t.rows.Len(), simd.ChunkLimit, s.write)
	for _, tie := range ties {
		workers.Copy(t.pool, t.rows.Keys()[tie.start:][:len(tie.keys.Words)], tie.keys.Words)
	}
	return nil
}

func (s *tally[W]) part(i int) (keys []W, counts []uint32) {
	return s.rows.Slice(portion(s.rows.Len(), s.parts, i)).Keys(), s.counts[i*s.patterns:][:s.patterns]
}

func (s *tally[W]) countParts(first, end int) error {
	for i := first; i < end; i++ {
		keys, counts := s.part(i)
		clear(counts)
		for block := range slices.Chunk(keys, simd.ChunkLimit) {
			if err := s.ctx.Err(); err != nil {
				return err
			}
			simd.Histogram(counts, block, 0, 0)
		}
	}
	return nil
}

// layOut fills present and ends, in the room given.
func (s *tally[W]) layOut(present []W, ends []int) {
	totals := workers.Borrow[uint32](s.pool, s.patterns)
	defer totals.Release()
	s.pool.AllRanges(s.patterns, workers.Pieces(s.patterns, s.parts), func(lo, hi int) {
		sums := totals.Words[lo:hi]
		clear(sums)
		for counts := range slices.Chunk(s.counts, s.patterns) {
			for i, count := range counts[lo:hi] {
				sums[i] += count
			}
		}
	})
	n, end := 0, 0
	for _, run := range patternsInOrder[W](s.order) {
		for bits := run.first; bits <= run.last; bits++ {
			total := int(totals.Words[bits^run.flip])
			end += total
			present[n], ends[n] = W(bits^run.flip), end
			n += simd.Bit(total > 0)
		}
	}
	s.present, s.ends = present[:n], ends[:n]
}

// A patternRun is the numbers from first to last, each with some bits flipped.
type patternRun struct{ first, last, flip int }

// patternsInOrder lists every bit pattern once.
func patternsInOrder[W keybits.Word](o keybits.Order) []patternRun {
	if !o.Kind.IsFloat() {
		return []patternRun{{0, int(^W(0)), int(keybits.OrderedBits(o, W(0)))}}
	}
	most, infinity := int(^W(0)>>1), int(keybits.InfinityOf[W](o.Kind))
	sign := most + 1
	lateSign := sign * simd.Bit(o.Descending)
	numbers := []patternRun{{most - infinity, most, most | sign&^lateSign}, {0, infinity, lateSign}}
	nans := []patternRun{{infinity + 1, most, 0}, {infinity + 1, most, sign}}
	if o.NaNsAtEnd() {
		return append(numbers, nans...)
	}
	return append(nans, numbers...)
}

func (s *tally[W]) write(lo, hi int) {
	i, _ := slices.BinarySearch(s.ends, lo+1)
	for keys := s.rows.Keys(); lo < hi; i++ {
		end := min(s.ends[i], hi)
		simd.Repeat(keys[lo:end], s.present[i])
		lo = end
	}
}

// A tie is the floats with magnitudes from least to most, which sort as one: the zeros or the NaNs.
type tie[W keybits.Word] struct {
	least, most W
	start       int               // in the result
	keys        workers.Buffer[W] // in the order of the input; none if all have the same bits
}

func (t *tie[W]) holds(key W) bool { return key&(^W(0)>>1)-t.least <= t.most-t.least }

// setAside fills t.keys.
func (s *tally[W]) setAside(t *tie[W]) {
	first := slices.IndexFunc(s.present, t.holds)
	end := first + 1
	for first >= 0 && end < len(s.present) && t.holds(s.present[end]) {
		end++
	}
	if end-first == 1 { // one pattern, or none, has no order to lose
		return
	}
	starts := make([]int, s.parts+1)
	for i := range s.parts {
		_, counts := s.part(i)
		starts[i+1] = starts[i]
		for _, pattern := range s.present[first:end] {
			starts[i+1] += int(counts[pattern])
		}
	}
	if first > 0 {
		t.start = s.ends[first-1]
	}
	t.keys = workers.Borrow[W](s.pool, starts[s.parts])
	s.pool.All(s.parts, func(i int) {
		keys, _ := s.part(i)
		for found := t.keys.Words[starts[i]:starts[i+1]]; len(found) > 0 && s.ctx.Err() == nil; {
			n := min(len(keys), simd.ChunkLimit)
			found, keys = found[t.collect(found, keys[:n]):], keys[n:]
		}
	})
}

// collect copies the keys that t holds to found, and returns how many they are.
//
//go:noinline
func (t *tie[W]) collect(found, keys []W) (n int) {
	wanted := tie[W]{least: t.least, most: t.most} // which stays in registers
	for _, key := range keys {
		if wanted.holds(key) {
			found[n] = key
			n++
		}
	}
	return n
}
