package numeric

import (
	"cmp"
	"math/bits"
	"sort"

	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
)

// Trend is the way that nearly all of an input goes.
type Trend int

// The trends. Keys that tie are Rising.
const (
	Mixed Trend = iota
	Rising
	Falling
)

// trendSteps is how many pairs of keys show a trend.
const trendSteps = 8

// trendOf compares evenly spaced elements of x, which has some.
func trendOf[E cmp.Ordered](x []E) Trend {
	rises, falls, b := 0, 0, x[0]
	for i := 1; i <= trendSteps; i++ {
		a := b
		b = x[uint(i*(len(x)-1))/trendSteps]
		rises, falls = rises+simd.Bit(a < b), falls+simd.Bit(a > b)
	}
	switch {
	case min(rises, falls) > 1:
		return Mixed
	case falls > 3*rises:
		return Falling
	}
	return Rising
}

// Trend returns the trend of keys, of which there are some.
func (o *Ordering[W]) Trend(keys []W) Trend {
	// Outliers gather at the ends.
	var probes [trendSteps + 1]W
	stride := len(keys) / (trendSteps + 2)
	for i := range probes {
		probes[i] = o.Bits(keys[(i+1)*stride])
	}
	return trendOf(probes[:])
}

// sortPresorted sorts the rows if all but a few rows are in order or in
// reverse order, and reports whether it did. If not, it has kept ties in order.
func (s *sorter[W]) sortPresorted(order *keybits.Order) bool {
	o := OrderingOf[W](order)
	if s.home.Len() < 4*maxHighRun {
		return false
	}
	trend := o.Trend(s.home.Keys())
	if trend == Mixed {
		return false
	}
	if trend == Falling {
		s.reverse(s.home)
	}
	sorted := s.sortOutliers(order, &o)
	switch {
	case trend == Rising || s.stopped() || o.TiesAreIdentical(s.home):
	case sorted:
		s.reverseTies(&o)
	default:
		s.reverse(s.home)
	}
	return sorted
}

// reverseTies reverses each run of sorted rows that tie.
func (s *sorter[W]) reverseTies(o *Ordering[W]) {
	keys := s.home.Keys()
	if o.isFloat && !s.home.HasValues() {
		for _, tied := range [...]W{o.floats.Zero, o.floats.NaN} { // no others can differ
			start := sort.Search(len(keys), func(i int) bool { return o.Bits(keys[i]) >= tied })
			n := sort.Search(len(keys)-start, func(i int) bool { return o.Bits(keys[start+i]) > tied })
			s.reverse(s.home.Slice(start, n))
		}
		return
	}
	for at := 0; at < len(keys)-1 && !s.stopped(); {
		start := at + o.Untied(keys[at:min(at+chunk, len(keys))]) - 1
		end := start + 1
		for end < len(keys) && o.Bits(keys[end]) == o.Bits(keys[start]) && (end%chunk > 0 || s.poll()) {
			end++
		}
		s.reverse(s.home.Slice(start, end-start))
		s.spend(end - at)
		at = end
	}
}

// maxHighRun is the most neighbours that can be recognised as all too high.
const maxHighRun = 8

// outlierSpacing returns how many rows can be sorted outright in the time that one outlier takes.
func (s *sorter[W]) outlierSpacing() int {
	passes := bits.Len(uint(s.home.Len()))
	if simd.Vectorized[W]() && s.home.Len() > 2*SmallLimit {
		if _, tied := ninther(s.home.Keys(), simd.View[W]{Mask: ^W(0)}); tied {
			passes = 1 // partitions then end early, and a merge moves as much as ever
		}
	}
	return max(outlierBytes[simd.Active()]/(passes*s.home.RowBytes()), 16)
}

// sortOutliers takes out the rows that break the order, sorts them and merges them
// back, as drop-merge sort does. It reports false if there were too many to reach the end.
//
// Two lists keep it stable: every kept row that ties with a high outlier came after
// it, and every one that ties with a low outlier came before.
func (s *sorter[W]) sortOutliers(order *keybits.Order, o *Ordering[W]) bool {
	keys, n := s.home.Keys(), s.home.Len()
	kept := s.run(keys, o)
	if kept == n || s.stopped() {
		return true
	}
	spacing := s.outlierSpacing()
	if n < 6*spacing {
		return false
	}
	// The second half allows more, since by then less would be saved by giving up.
	budget := func(read int) int { return 2 + (n/16+read+2*max(read-n/2, 0))/spacing }
	room := budget(n) + maxHighRun
	s.reserve(2 * room)
	high, low := s.spare.Slice(0, room), s.spare.Slice(room, room)
	var greatest, greatestLow W
	highs, lows, i, sorted := 0, 0, kept, true
	for ; i < n && sorted && s.spend(1); sorted = highs+lows <= budget(i) {
		top, key := o.Bits(keys[kept-1]), o.Bits(keys[i])
		if top <= key {
			run := s.run(keys[i:], o)
			if i+run == n && greatest <= key {
				break // no outlier belongs among the rest, which can stay
			}
			run = s.move(kept, i, run)
			kept, i = kept+run, i+run
			s.spend(run)
			continue
		}
		// Either key is too low or the rows above it are too high. Those are, if as
		// many rows again are below them, or if key ties with the row before them.
		above := 1
		for above < min(kept, maxHighRun) && o.Bits(keys[kept-1-above]) > key {
			above++
		}
		tooHigh := i+above < n && o.Bits(keys[i+above]) < top || above < kept && o.Bits(keys[kept-1-above]) == key
		if tooHigh && above < maxHighRun && (lows == 0 || key > greatestLow) {
			simd.Copy(high.Slice(highs, above), s.home.Slice(kept-above, above))
			highs, kept, greatest = highs+above, kept-above, max(greatest, top)
			s.move(kept, i, 1)
			kept++
		} else {
			simd.Copy(low.Slice(lows, 1), s.home.Slice(i, 1))
			lows, greatest, greatestLow = lows+1, max(greatest, key), max(greatestLow, key)
		}
		i++
	}
	high, low = high.Slice(0, highs), low.Slice(0, lows)
	if !sorted {
		s.putBack(kept-s.move(highs, 0, kept), high, kept+highs, low)
		return false
	}
	(&request[W]{home: high, spare: s.home.Slice(kept, highs), proxies: s.proxies, order: *order, watch: s.watch}).run()
	(&request[W]{home: low, spare: s.home.Slice(kept, lows), proxies: s.proxies, order: *order, watch: s.watch}).run()
	s.mergeOutliers(kept, high, low, o)
	return true
}

// putBack copies outliers to the gaps at those places.
func (s *sorter[W]) putBack(highAt int, high simd.Rows[W], lowAt int, low simd.Rows[W]) {
	s.copyRows(s.home.Slice(highAt, high.Len()), high)
	s.copyRows(s.home.Slice(lowAt, low.Len()), low)
}

// mergeOutliers merges sorted outliers with the first kept rows, after which there is a gap for them.
func (s *sorter[W]) mergeOutliers(kept int, high, low simd.Rows[W], o *Ordering[W]) {
	keys, highKeys, lowKeys := s.home.Keys(), high.Keys(), low.Keys()
	for highs, lows := high.Len(), low.Len(); highs+lows > 0; {
		if !s.spend(1) {
			s.putBack(kept, high.Slice(0, highs), kept+highs, low.Slice(0, lows))
			return
		}
		var outlier simd.Rows[W]
		var limit W // kept rows above it go after the outlier
		if highs == 0 || lows > 0 && o.Bits(lowKeys[lows-1]) >= o.Bits(highKeys[highs-1]) {
			lows--
			outlier, limit = low.Slice(lows, 1), o.Bits(lowKeys[lows])
		} else {
			highs--
			outlier, limit = high.Slice(highs, 1), o.Bits(highKeys[highs])-1
		}
		end := kept
		for _, step := range [...]int{4096, 256, 16, 1} {
			for kept >= step && o.Bits(keys[kept-step]) > limit {
				kept -= step
			}
		}
		kept = end - s.move(kept+highs+lows+1, kept, end-kept)
		simd.Copy(s.home.Slice(kept+highs+lows, 1), outlier)
		s.spend(end - kept)
	}
}
