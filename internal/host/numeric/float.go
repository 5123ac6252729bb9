package numeric

import (
	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/job"
)

// signViews returns the views of the sign that sorts first, from infinity down to
// zero, and of the other, from zero up. Each ranks its own sign below the other.
func signViews[W keybits.Word](o *keybits.Order) (early, late simd.View[W]) {
	late = simd.View[W]{Mask: ^W(0)}
	if o.Descending {
		late.Flip = signBit[W]()
	}
	return late.Reversed(), late
}

// leading returns how many keys have the top bit of their rank clear, given that
// those come first. It is a binary search without branches.
func leading[W keybits.Word](keys []W, v simd.View[W]) (n int) {
	for step := 1 << bitLen(uint64(len(keys))) >> 1; step > 0; step >>= 1 {
		next := min(n+step, len(keys))
		n += (next - n) & -simd.Bit(v.OrderedBits(keys[next-1]) < signBit[W]())
	}
	return n
}

// sortFloats sorts p, which is the whole input. Floats of one sign compare as
// their bits do, or the other way round, so each sign is sorted as integers.
// NaNs and zeros tie without being identical: those that could lose their order
// are set apart by partitions, which keep it.
func (s *sorter[W, V]) sortFloats(p *part[W], o *keybits.Order) {
	sign, infinity := signBit[W](), keybits.Infinity[W]()
	early, late := signViews[W](o)

	// Each view's smallest rank belongs to its own sign and its largest to the other.
	keys := s.keys(p)
	lateLo, lateTop := simd.Bounds(keys, late)
	earlyLo, earlyHi, lateHi := ^lateTop, ^lateLo, lateTop
	hasEarly, hasLate := lateTop >= sign, lateLo < sign
	if hasEarly && hasLate {
		a, b := simd.Bounds(keys, simd.View[W]{Mask: ^W(0), Flip: late.Flip ^ sign})
		earlyHi, lateHi = ^(a ^ sign), b^sign
	}
	hasNaN := hasEarly && earlyLo < ^sign-infinity || hasLate && lateHi > infinity
	if hasNaN || hasEarly && hasLate && earlyHi == ^sign && lateLo == 0 {
		s.sortFloatsWithTies(p, o, early, late)
		return
	}

	second := p
	if hasEarly {
		second = new(part[W])
		if hasLate {
			s.partition(p, second, early, ^sign)
		}
	}
	if hasLate {
		second.lo, second.hi, second.measured = lateLo, lateHi, true
		s.sortSign(second, late)
	}
	if hasEarly {
		p.lo, p.hi, p.measured = earlyLo, earlyHi, true
		s.sortSign(p, early)
	}
}

func (s *sorter[W, V]) sortSign(p *part[W], v simd.View[W]) {
	if p.n > 0 {
		s.view = v
		s.sortInput(p)
	}
}

func (s *sorter[W, V]) sortFloatsWithTies(p *part[W], o *keybits.Order, early, late simd.View[W]) {
	sign, infinity := signBit[W](), keybits.Infinity[W]()
	magnitude := simd.View[W]{Mask: ^sign}
	split := func(p *part[W], v simd.View[W], pivot W) (right part[W]) {
		s.partition(p, &right, v, pivot)
		s.bringHome(&right)
		return right
	}
	if o.NaNLast || o.Descending {
		split(p, magnitude, infinity)
	} else {
		*p = split(p, magnitude.Reversed(), ^sign-infinity-1)
	}
	zeros := split(p, early, ^sign-1)
	second := split(&zeros, magnitude, 0)
	p.lo, p.hi, second.lo, second.hi = 0, ^sign, 0, ^sign
	s.sortSign(&second, late)
	s.sortSign(p, early)
}

// sortFloatsDirectly sorts rows that are few or seem nearly in order, for which
// a partition by sign would be wasted, and reports whether it did.
func sortFloatsDirectly[W keybits.Word, V Value](rows simd.Rows[W, V], o *keybits.Order, s *Scratch) bool {
	// NaNs at the end where they belong can stay.
	keys, first, end := rows.Keys(), 0, rows.Len()
	if o.NaNLast || o.Descending {
		for end > 1 && isNaNBits(keys[end-1]) {
			end--
		}
	} else {
		for first < end-1 && isNaNBits(keys[first]) {
			first++
		}
	}
	rows = rows.Slice(first, end-first)
	rises, falls := floatTrend(rows.Keys(), o)
	if rises && falls {
		return rows.Len() <= SmallLimit && sortFolded(rows, o, s)
	}
	return sortMonotoneFloats(rows, o, falls) || sortFolded(rows, o, s)
}

func isNaNBits[W keybits.Word](key W) bool { return key&^signBit[W]() > keybits.Infinity[W]() }

// floatTrend reports whether any of five keys sorts after the one before, and any before.
func floatTrend[W keybits.Word](keys []W, o *keybits.Order) (rises, falls bool) {
	_, late := signViews[W](o)
	place := func(i int) W { // a rank, but for NaNs and zeros
		rank := late.OrderedBits(keys[i])
		return rank ^ signBit[W]() ^ -(rank>>(keybits.Width[W]()-1))>>1
	}
	n := len(keys)
	a, b, c, d, e := place(0), place(n/4), place(n/2), place(3*n/4), place(n-1)
	if n > SmallLimit { // a stray at either end should not hide the trend
		a, e = place(n/16), place(n-n/16)
	}
	return simd.Bit(a < b)|simd.Bit(b < c)|simd.Bit(c < d)|simd.Bit(d < e) != 0,
		simd.Bit(a > b)|simd.Bit(b > c)|simd.Bit(c > d)|simd.Bit(d > e) != 0
}

// sortFolded sorts rows as integers, unless they hold a NaN or a negative zero,
// and reports whether it did.
func sortFolded[W keybits.Word, V Value](rows simd.Rows[W, V], o *keybits.Order, s *Scratch) bool {
	keys := rows.Keys()
	tied := simd.FoldSigns(keys)
	if !tied {
		asIntegers := &keybits.Order{Kind: job.Signed, Descending: o.Descending}
		if v := viewOf[W](asIntegers); fitsNetwork(rows, v) {
			simd.Network(keys, keys, v.Flip)
		} else {
			sortWithSpare(rows, asIntegers, s)
		}
	}
	simd.FoldSigns(keys)
	return !tied
}

// sortMonotoneFloats is sortMonotone for floats, in one direction. It declines
// NaNs, and input that must be reversed and has both zeros.
func sortMonotoneFloats[W keybits.Word, V Value](rows simd.Rows[W, V], o *keybits.Order, reversed bool) bool {
	keys, n, sign := rows.Keys(), rows.Len(), signBit[W]()
	first, second := signViews[W](o)
	if reversed {
		first.Flip, second.Flip = first.Flip^sign, second.Flip^sign
	}
	// The search leaves keys[split-1] with the first sign, so all before it have that sign too if they are in order.
	split := leading(keys, first)
	if isNaNBits(keys[0]) || isNaNBits(keys[n-1]) ||
		simd.Run(keys[:split], first) < split ||
		split < n && (second.OrderedBits(keys[n-1]) >= sign || simd.Run(keys[split:], second) < n-split) {
		return false
	}
	if reversed {
		if split > 0 && split < n && (keys[split-1]|keys[split])&^sign == 0 {
			return false
		}
		reverseStably(rows, first)
	}
	return true
}
