package numeric

import (
	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
)

// signViews returns the views of the sign that sorts first, from infinity down to
// zero, and of the other, from zero up. Each puts its own sign before the other.
func signViews[W keybits.Word](o *keybits.Order) (early, late simd.View[W]) {
	late = simd.View[W]{Mask: ^W(0)}
	if o.Descending {
		late.Flip = signBit[W]()
	}
	return late.Reversed(), late
}

// sortFloats sorts p, which is the whole input. Floats of one sign compare as
// their bits do, or the other way round, so each sign is sorted as integers.
// NaNs and zeros tie without being identical: those that could lose their order
// are set apart by partitions, which keep it.
func (s *sorter[W]) sortFloats(p *part[W], o *keybits.Order) {
	sign, infinity := signBit[W](), keybits.Infinity[W]()
	early, late := signViews[W](o)

	// Each view's least ordered bits belong to its own sign and its greatest to the other.
	keys := s.keys(p)
	lateLo, lateTop := s.bounds(keys, late)
	earlyLo, earlyHi, lateHi := ^lateTop, ^lateLo, lateTop
	hasEarly, hasLate := lateTop >= sign, lateLo < sign
	if hasEarly && hasLate {
		a, b := s.bounds(keys, simd.View[W]{Mask: ^W(0), Flip: late.Flip ^ sign})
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

func (s *sorter[W]) sortSign(p *part[W], v simd.View[W]) {
	if p.n > 0 {
		s.view = v
		s.sort(p)
	}
}

func (s *sorter[W]) sortFloatsWithTies(p *part[W], o *keybits.Order, early, late simd.View[W]) {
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
