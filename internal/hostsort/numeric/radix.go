package numeric

import (
	"math/bits"

	"github.com/lanesort/lanesort/internal/hostsort/numeric/lanes"
	"github.com/lanesort/lanesort/internal/keybits"
)

// maxDigitBits keeps the counters within 8 KiB of the first-level cache.
const maxDigitBits = 11

type counters [1 << maxDigitBits]uint32

// digit is a field of the keys' own bits. The ranks of a part, shifted down,
// are so few and so close that the field tells them apart. So the loops over
// keys ignore the view, and only the order in which buckets are laid out heeds it.
type digit[W keybits.Word] struct {
	shift   int
	mask    uint
	first   W // the smallest rank, shifted down
	flip    W // the view's, shifted down
	buckets int
	last    bool // no lower bit matters, so each bucket's keys tie
}

// counter returns the field's value in the keys of a bucket.
func (d *digit[W]) counter(bucket int) uint {
	return uint((d.first+W(bucket))^d.flip) & d.mask % (1 << maxDigitBits)
}

func (s *sorter[W, V]) lowestBit() int { return bits.TrailingZeros64(uint64(s.view.Mask)) }

// dense reports whether one radix pass finishes p, without more buckets than keys.
func (s *sorter[W, V]) dense(p *part[W]) bool {
	low := s.lowestBit()
	return uint64(p.hi>>low-p.lo>>low) < uint64(min(p.n, 1<<maxDigitBits))
}

func (s *sorter[W, V]) chooseDigit(p *part[W], t tuning) digit[W] {
	low := s.lowestBit()
	shift := low
	if !s.dense(p) {
		width := max(bits.Len(uint((p.n-1)/t.bucket)), 2)
		if width > maxDigitBits {
			width = min(max(width-maxDigitBits, TuneFirst), maxDigitBits)
		}
		shift = max(bitLen(p.hi-p.lo)-width, low)
		if uint64(p.hi>>shift-p.lo>>shift) >= 1<<maxDigitBits {
			shift++
		}
	}
	span := p.hi>>shift - p.lo>>shift
	return digit[W]{
		shift: shift, mask: (1<<bitLen(span) - 1) & uint(s.view.Mask>>shift),
		first: p.lo >> shift, flip: s.view.Flip >> shift,
		buckets: int(span) + 1, last: shift == low,
	}
}

// sortByDigit sorts p with a most-significant-digit pass and then each bucket.
func (s *sorter[W, V]) sortByDigit(p *part[W], t tuning) {
	d, src := s.chooseDigit(p, t), s.rows(p)
	var next counters
	count(&next, src.Keys, d.shift, d.mask)
	if d.last && tiesAreIdentical(src.Values, s.view) {
		fill(s.home.Keys[p.home:p.home+p.n], &next, &d)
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
	scatter(s.rows(&dst), src, &next, d.shift, d.mask)
	if d.last {
		s.bringHome(&dst)
		return
	}
	s.sortBuckets(&dst, &next, &d, t.leaf)
}

// sortBuckets sorts the buckets of p, given where each ends. Neighbours that fit
// one network together go to it together, since a full one costs no more.
func (s *sorter[W, V]) sortBuckets(p *part[W], ends *counters, d *digit[W], leaf int) {
	start := 0
	for bucket := 0; start < p.n; {
		first, end := bucket, int(ends[d.counter(bucket)])
		for bucket++; bucket < d.buckets && int(ends[d.counter(bucket)])-start <= leaf; bucket++ {
			end = int(ends[d.counter(bucket)])
		}
		child := part[W]{
			n: end - start, home: p.home + start, spare: p.spare, src: atHome,
			lo: max(p.lo, (d.first+W(first))<<d.shift), hi: min(p.hi, (d.first+W(bucket))<<d.shift-1),
		}
		if p.src != atHome {
			// The rows that earlier buckets have left are in cache; use them if they suffice.
			if child.src = p.src + start; start < child.n {
				child.spare = child.src
			}
		}
		if child.n <= leaf {
			s.sortLeaf(&child)
		} else {
			s.sort(child)
		}
		start = end
	}
}

//go:noinline
func count[W keybits.Word](c *counters, keys []W, shift int, mask uint) {
	mask %= 1 << maxDigitBits
	shift &= 63
	for _, key := range keys {
		c[uint(uint64(key)>>shift)&mask]++
	}
}

//go:noinline
func scatter[W keybits.Word, V Value](dst, src lanes.Rows[W, V], next *counters, shift int, mask uint) {
	mask %= 1 << maxDigitBits
	shift &= 63
	if len(src.Values) == 0 {
		for _, key := range src.Keys {
			c := &next[uint(uint64(key)>>shift)&mask]
			at := *c
			*c = at + 1
			dst.Keys[at] = key
		}
		return
	}
	values, dstValues := src.Values[:len(src.Keys)], dst.Values[:len(dst.Keys)]
	for i, key := range src.Keys {
		c := &next[uint(uint64(key)>>shift)&mask]
		at := *c
		*c = at + 1
		dst.Keys[at], dstValues[at] = key, values[i]
	}
}

// fill writes each key as many times as it was counted.
func fill[W keybits.Word](dst []W, counts *counters, d *digit[W]) {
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
