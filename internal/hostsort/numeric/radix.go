package numeric

import (
	"math/bits"

	"github.com/lanesort/lanesort/internal/hostsort/numeric/lanes"
	"github.com/lanesort/lanesort/internal/keybits"
)

// maxDigitBits keeps the counters within 8 KiB of the first-level cache.
const maxDigitBits = 11

// digit is a field of the keys' own bits. The ranks of a part, shifted down,
// are so few and so close that the field tells them apart. So the loops over
// keys ignore the view, and only the order in which buckets are laid out heeds it.
type digit[W keybits.Word] struct {
	lanes.Digit
	first   W // the smallest rank, shifted down
	flip    W // the view's, shifted down
	buckets int
	last    bool // no lower bit matters, so each bucket's keys tie
}

// counter returns the field's value in the keys of a bucket.
func (d *digit[W]) counter(bucket int) uint {
	return uint((d.first+W(bucket))^d.flip) & (1<<(d.Width&31) - 1)
}

func (s *sorter[W, V]) lowestBit() int { return bits.TrailingZeros64(uint64(s.view.Mask)) }

// dense reports whether one radix pass finishes p, without more buckets than keys.
func (s *sorter[W, V]) dense(p *part[W]) bool {
	low := s.lowestBit()
	return uint64(p.hi>>low-p.lo>>low) < uint64(min(p.n, 1<<maxDigitBits))
}

func (s *sorter[W, V]) chooseDigit(p *part[W]) digit[W] {
	low := s.lowestBit()
	shift := low
	if !s.dense(p) {
		width := max(bits.Len(uint((p.n-1)/s.bucket)), 2)
		if width > maxDigitBits+TuneX {
			width = max(width-maxDigitBits, TuneFirst)
		}
		width = min(width, maxDigitBits)
		shift = max(bitLen(p.hi-p.lo)-width, low)
		if uint64(p.hi>>shift-p.lo>>shift) >= 1<<maxDigitBits {
			shift++
		}
	}
	span := p.hi>>shift - p.lo>>shift
	return digit[W]{
		Digit: lanes.Digit{Shift: shift, Width: bitLen(span)},
		first: p.lo >> shift, flip: s.view.Flip >> shift,
		buckets: int(span) + 1, last: shift == low,
	}
}

// sortByDigit sorts p with a most-significant-digit pass and then each bucket.
func (s *sorter[W, V]) sortByDigit(p *part[W]) {
	// Clearing the most counters takes as long as a pass over a hundred keys.
	const fewBits = 7
	if d := s.chooseDigit(p); d.Width <= fewBits {
		s.sortWithCounters(p, &d, make([]uint32, 1<<fewBits))
	} else {
		s.sortWithCounters(p, &d, make([]uint32, 1<<maxDigitBits))
	}
}

func (s *sorter[W, V]) sortWithCounters(p *part[W], d *digit[W], next []uint32) {
	src := s.rows(p)
	lanes.Count(next, src.Keys(), d.Digit)
	if d.last && tiesAreIdentical(src, s.view) {
		fill(s.homeOf(p).Keys(), next, d)
		return
	}
	var start uint32
	for bucket := range d.buckets {
		c := &next[d.counter(bucket)]
		*c, start = start, start+*c
	}

	dst := *p
	dst.src = p.spare
	if p.src == p.spare {
		dst.src = atHome
	}
	lanes.Scatter(s.rows(&dst), src, next, d.Digit)
	if d.last {
		s.bringHome(&dst)
		return
	}
	s.sortBuckets(&dst, next, d)
}

// sortBuckets sorts the buckets of p, given where each ends. Neighbours that fit
// one network together go to it together, since a full one costs no more.
func (s *sorter[W, V]) sortBuckets(p *part[W], ends []uint32, d *digit[W]) {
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
		s.sort(&child)
		start = end
	}
}

// fill writes each key as many times as it was counted.
func fill[W keybits.Word](dst []W, counts []uint32, d *digit[W]) {
	for bucket := range d.buckets {
		n := counts[d.counter(bucket)]
		repeat(dst[:n], (d.first+W(bucket))^d.flip)
		dst = dst[n:]
	}
}

func repeat[W keybits.Word](dst []W, key W) {
	const byHand = 32 // below this, a call of copy costs more than it saves
	for i := range dst[:min(len(dst), byHand)] {
		dst[i] = key
	}
	for done := byHand; done < len(dst); {
		done += copy(dst[done:], dst[:min(done, 2048)])
	}
}
