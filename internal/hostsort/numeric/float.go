package numeric

import (
	"github.com/lanesort/lanesort/internal/hostsort/numeric/lanes"
	"github.com/lanesort/lanesort/internal/keybits"
)

// sortFloats sorts p, which is the whole input. Floats of one sign compare as
// their bits do, or the other way round, so each sign is sorted as integers.
// NaNs and zeros tie without being identical: those that could lose their order
// are set apart by partitions, which keep it.
func (s *sorter[W, V]) sortFloats(p part[W], o keybits.Order) {
	sign, infinity := signBit[W](), keybits.Infinity[W]()
	// Flipping by toward puts the sign that sorts last in the lower half of the words.
	var toward W
	if o.Descending {
		toward = sign
	}
	early := lanes.View[W]{Mask: ^W(0), Flip: ^toward} // from infinity down to zero, then the late sign
	late := lanes.View[W]{Mask: ^W(0), Flip: toward}   // from zero up to infinity, then the early sign

	// Each view's smallest rank belongs to its own sign and its largest to the other.
	keys := s.keys(&p)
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

	first, second := p, p
	switch {
	case !hasEarly:
		first.n = 0
	case !hasLate:
		second.n = 0
	default:
		first, second = s.partition(&p, early, ^sign)
	}
	second.lo, second.hi, second.measured = lateLo, lateHi, true
	first.lo, first.hi, first.measured = earlyLo, earlyHi, true
	s.sortSign(second, late)
	s.sortSign(first, early)
}

func (s *sorter[W, V]) sortSign(p part[W], v lanes.View[W]) {
	if p.n > 0 {
		s.view = v
		s.sortInput(p)
	}
}

func (s *sorter[W, V]) sortFloatsWithTies(p part[W], o keybits.Order, early, late lanes.View[W]) {
	sign, infinity := signBit[W](), keybits.Infinity[W]()
	magnitude := lanes.View[W]{Mask: ^sign}
	split := func(p part[W], v lanes.View[W], pivot W) (left, right part[W]) {
		left, right = s.partition(&p, v, pivot)
		s.bringHome(&right)
		return left, right
	}
	if o.NaNLast || o.Descending {
		p, _ = split(p, magnitude, infinity)
	} else {
		_, p = split(p, magnitude.Reversed(), ^sign-infinity-1)
	}
	first, p := split(p, early, ^sign-1)
	_, second := split(p, magnitude, 0)
	first.lo, first.hi, second.lo, second.hi = 0, ^sign, 0, ^sign
	s.sortSign(second, late)
	s.sortSign(first, early)
}

// sortMonotoneFloats sorts rows that are in order or strictly in reverse order,
// and have no NaN. It reports whether they were.
func sortMonotoneFloats[W keybits.Word, V Value](rows lanes.Rows[W, V], descending bool) bool {
	var inOrder, reversed bool
	if n := len(rows.Keys); keybits.Width[W]() == 32 {
		inOrder, reversed = direction(as[float32](rows.Keys, n), descending)
	} else {
		inOrder, reversed = direction(as[float64](rows.Keys, n), descending)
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
	if (bit(a < b)|bit(b < c)|bit(c < d))&(bit(a > b)|bit(b > c)|bit(c > d)) != 0 {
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
