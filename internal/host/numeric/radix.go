package numeric

import (
	"math/bits"

	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
)

// maxDigitBits keeps the counters within 8 KiB of the first-level cache.
const maxDigitBits = 11

// Of two passes, the first runs outside the caches, where few buckets are
// cheapest: it grows only once the second is at its limit.
const firstDigitBits, secondDigitBits = 6, 10

// digit is a field of the keys' own bits. The ordered bits of a part, shifted down,
// are so few and so close that the field tells them apart. So the loops over
// keys ignore the view, and only the order in which buckets are laid out heeds it.
type digit[W keybits.Word] struct {
	simd.Digit
	first   W // the least ordered bits, shifted down
	flip    W // the view's, shifted down
	buckets int
}

// counter returns the field's value in the keys of a bucket.
func (d *digit[W]) counter(bucket int) uint {
	return uint((d.first+W(bucket))^d.flip) & (1<<(d.Width&31) - 1)
}

func (s *sorter[W]) lowestBit() int { return bits.TrailingZeros64(uint64(s.view.Mask)) }

// dense reports whether one radix pass finishes p, without more buckets than keys.
func (s *sorter[W]) dense(p *part[W]) bool {
	if s.unstable {
		return false
	}
	low := s.lowestBit()
	span := uint64(p.hi>>low - p.lo>>low)
	return span < uint64(min(p.n, 1<<maxDigitBits)) && p.n <= s.radixMax
}

// topDigit returns the digit that divides the range of p by about 2^width.
func (s *sorter[W]) topDigit(p *part[W], width int) digit[W] {
	shift := max(bitLen(p.hi-p.lo)-width, s.lowestBit())
	if uint64(p.hi>>shift-p.lo>>shift) >= 1<<width {
		shift++
	}
	span := p.hi>>shift - p.lo>>shift
	return digit[W]{
		Digit: simd.Digit{Shift: shift, Width: bitLen(span)},
		first: p.lo >> shift, flip: s.view.Flip >> shift, buckets: int(span) + 1,
	}
}

// tieBits is how many bits two digits take beyond those that count the keys, so
// that at most one key in 64 ties with another.
const tieBits = 6

// digitWidth returns the bits that a radix pass over p should take, and whether two should.
func (s *sorter[W]) digitWidth(p *part[W]) (width int, twoDigits bool) {
	low := s.lowestBit()
	rangeBits := bitLen(p.hi>>low - p.lo>>low)
	switch width = bits.Len(uint((p.n - 1) / s.bucket)); {
	case s.dense(p):
		width = rangeBits
	case p.n <= s.twoDigits:
		width, twoDigits = (min(bits.Len(uint(p.n-1))+tieBits, rangeBits)+1)/2, true
	case width > maxDigitBits+1: // two passes, or more
		width = max(width-secondDigitBits, firstDigitBits)
	}
	return min(max(width, 2), maxDigitBits), twoDigits
}

// sortByRadix sorts p with one or two radix passes, and then what they leave.
func (s *sorter[W]) sortByRadix(p *part[W]) {
	width, twoDigits := s.digitWidth(p)
	// Clearing the most counters takes as long as a pass over a hundred keys.
	const fewBits = 8
	var counters []uint32
	if width <= fewBits {
		counters = make([]uint32, 1<<fewBits)
	} else {
		counters = make([]uint32, 1<<maxDigitBits)
	}
	d := s.topDigit(p, width)
	switch {
	case twoDigits && d.Shift > s.lowestBit():
		s.sortByTwoDigits(p, &d, counters[:1<<width])
	case s.pass(p, &d, counters) && d.Shift > s.lowestBit():
		s.sortBuckets(p, counters, &d)
	default:
		s.bringHome(p)
	}
}

// pass moves the rows of p, stably, into the order of a digit. It turns
// counters from zeros to the ends of the buckets. It reports false if it was cut short.
func (s *sorter[W]) pass(p *part[W], d *digit[W], counters []uint32) bool {
	src := s.rows(p)
	if s.count(counters, src.Keys(), d.Digit); s.stopped() {
		return false
	}
	var start uint32
	for bucket := range d.buckets {
		c := &counters[d.counter(bucket)]
		*c, start = start, start+*c
	}
	from := p.src
	if p.src = p.spare; from == p.spare {
		p.src = atHome
	}
	if s.scatter(s.rows(p), src, counters, d.Digit); s.stopped() {
		p.src = from
	}
	return !s.stopped()
}

// sortByTwoDigits sorts on the digit below top and then on top, which leaves few
// ties among keys that spread. It takes the place of networks where those are slow.
func (s *sorter[W]) sortByTwoDigits(p *part[W], top *digit[W], counters []uint32) {
	shift := max(top.Shift-bits.Len(uint(len(counters)-1)), s.lowestBit())
	width := top.Shift - shift
	s.pass(p, &digit[W]{Digit: simd.Digit{Shift: shift, Width: width}, flip: s.view.Flip >> shift, buckets: 1 << width}, counters)
	clear(counters)
	s.pass(p, top, counters)
	s.bringHome(p)
	if shift > s.lowestBit() && !s.stopped() {
		s.breakTies(p, 0, shift, false)
	}
}

// sortBuckets sorts the buckets of p, given where each ends. Neighbours that fit
// one network together go to it together, since a full one costs no more.
func (s *sorter[W]) sortBuckets(p *part[W], ends []uint32, d *digit[W]) {
	var child part[W]
	start := 0
	for bucket := 0; start < p.n; {
		first, end := bucket, int(ends[d.counter(bucket)])
		for bucket++; bucket < d.buckets && int(ends[d.counter(bucket)])-start <= s.leaf; bucket++ {
			end = int(ends[d.counter(bucket)])
		}
		child = part[W]{
			n: end - start, home: p.home + start, spare: p.spare, src: atHome,
			lo: max(p.lo, (d.first+W(first))<<d.Shift), hi: min(p.hi, (d.first+W(bucket))<<d.Shift-1),
		}
		if p.src != atHome {
			// The rows that earlier buckets have left are in cache; use them if they suffice.
			if child.src = p.src + start; start < child.n {
				child.spare = child.src
			}
		}
		s.spend(child.n)
		s.sort(&child)
		start = end
	}
}
