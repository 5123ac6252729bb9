package numeric

import (
	"slices"

	"github.com/lanesort/lanesort/internal/hostsort/numeric/lanes"
	"github.com/lanesort/lanesort/internal/keybits"
)

// sortFloats sorts p, which is the whole input. Floats of one sign compare as
// their bits do, or the other way round, so each sign is sorted as integers.
// NaNs and zeros tie without being identical: those that could lose their order
// are set apart by partitions, which keep it.
func (s *sorter[W, V]) sortFloats(p *part[W], o keybits.Order) {
	sign, infinity := signBit[W](), keybits.Infinity[W]()
	// Flipping by toward puts the sign that sorts last in the lower half of the words.
	var toward W
	if o.Descending {
		toward = sign
	}
	early := lanes.View[W]{Mask: ^W(0), Flip: ^toward} // from infinity down to zero, then the late sign
	late := lanes.View[W]{Mask: ^W(0), Flip: toward}   // from zero up to infinity, then the early sign

	// Each view's smallest rank belongs to its own sign and its largest to the other.
	keys := s.keys(p)
	lateLo, lateTop := lanes.Bounds(keys, late)
	earlyLo, earlyHi, lateHi := ^lateTop, ^lateLo, lateTop
	hasEarly, hasLate := lateTop >= sign, lateLo < sign
	if hasEarly && hasLate {
		a, b := lanes.Bounds(keys, lanes.View[W]{Mask: ^W(0), Flip: toward ^ sign})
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

func (s *sorter[W, V]) sortSign(p *part[W], v lanes.View[W]) {
	if p.n > 0 {
		s.view = v
		s.sortInput(p)
	}
}

func (s *sorter[W, V]) sortFloatsWithTies(p *part[W], o keybits.Order, early, late lanes.View[W]) {
	sign, infinity := signBit[W](), keybits.Infinity[W]()
	magnitude := lanes.View[W]{Mask: ^sign}
	split := func(p *part[W], v lanes.View[W], pivot W) (right part[W]) {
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

// sortFewFloats sorts up to SmallLimit keys without values, unless they hold a
// NaN or a zero, and reports whether it did. Read as signed integers they come
// out right but for the negative ones being backwards, and one sort of all costs
// less than a partition and a sort of each sign.
func sortFewFloats[W keybits.Word, V Value](rows lanes.Rows[W, V], descending bool) bool {
	keys := rows.Keys()
	if len(keys) > SmallLimit || rows.HasValues() {
		return false
	}
	if lo, hi := lanes.Bounds(keys, lanes.View[W]{Mask: ^signBit[W]()}); lo == 0 || hi > keybits.Infinity[W]() {
		return false
	}
	o := keybits.Order{Kind: keybits.Signed, Descending: descending}
	v := viewOf[W](o)
	if fitsNetwork(rows, v) {
		sortByNetwork(rows, rows, v)
	} else {
		sortSmall(rows, o)
	}
	early := 0 // how many have the sign that sorts first, by a binary search without branches
	for step := 1 << (bitLen(uint64(len(keys))) - 1); step > 0; step /= 2 {
		next := min(early+step, len(keys))
		early += (next - early) & -lanes.Bit(v.Rank(keys[next-1]) < signBit[W]())
	}
	if descending {
		slices.Reverse(keys[early:])
	} else {
		slices.Reverse(keys[:early])
	}
	return true
}

// sortMonotoneFloats sorts rows that are in order or strictly in reverse order,
// and have no NaN. It reports whether they were.
func sortMonotoneFloats[W keybits.Word, V Value](rows lanes.Rows[W, V], descending bool) bool {
	var inOrder, reversed bool
	if n := rows.Len(); keybits.Width[W]() == 32 {
		inOrder, reversed = direction(as[float32](rows.Keys(), n), descending)
	} else {
		inOrder, reversed = direction(as[float64](rows.Keys(), n), descending)
	}
	if reversed {
		reverse(rows)
	}
	return inOrder || reversed
}

func direction[F float32 | float64](keys []F, descending bool) (inOrder, reversed bool) {
	// Four keys, compared without a branch, dismiss most input.
	n := len(keys)
	a, b, c, d := keys[0], keys[n/3], keys[n-1-n/3], keys[n-1]
	if (lanes.Bit(a < b)|lanes.Bit(b < c)|lanes.Bit(c < d))&(lanes.Bit(a > b)|lanes.Bit(b > c)|lanes.Bit(c > d)) != 0 {
		return false, false
	}
	toward := F(1)
	if descending {
		toward = -1
	}
	previous := a * toward
	reversed = previous > d*toward
	for _, key := range keys[1:] {
		key *= toward
		if reversed && !(previous > key) || !reversed && !(previous <= key) {
			return false, false
		}
		previous = key
	}
	return !reversed, reversed
}
