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

// sortFloats sorts p. Floats of one sign compare as
// their bits do, or the other way round, so each sign is sorted as integers.
// NaNs and zeros tie without being identical: those that could lose their order
// are set apart by partitions, which keep it.
func (s *sorter[W]) sortFloats(p *part[W], o *keybits.Order) {
	sign, infinity := signBit[W](), keybits.InfinityOf[W](o.Kind)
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
	switch hasNaN := hasEarly && earlyLo < ^sign-infinity || hasLate && lateHi > infinity; {
	case s.stopped():
		s.bringHome(p)
		return
	case hasNaN:
		s.setNaNsApart(p, o)
		if p.n > 0 {
			s.sortFloats(p, o)
		}
		return
	case hasEarly && hasLate && earlyHi == ^sign && lateLo == 0:
		s.sortAboutZeros(p, early, late)
		return
	case hasEarly && hasLate && keybits.Width[W]() == 16:
		s.sortFolded(p, late.Flip, earlyLo, lateHi)
		return
	}

	s.use(late, p.n)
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

// sortFolded sorts both signs at once, as signed integers: for halves, a partition by sign would cost
// as much as a radix pass. It takes the late view's flip, and the outer bounds in the two signs' views.
func (s *sorter[W]) sortFolded(p *part[W], lateFlip, earlyLo, lateHi W) {
	sign := signBit[W]()
	view := simd.View[W]{Mask: ^W(0), Flip: sign}
	if lateFlip != 0 {
		view = view.Reversed()
	}
	s.bringHome(p)
	keys := s.keys(p)
	s.foldSigns(keys)
	s.use(view, p.n)
	p.lo, p.hi, p.measured = earlyLo, lateHi+sign, true
	s.sort(p)
	s.foldSigns(keys)
}

func (s *sorter[W]) sortSign(p *part[W], v simd.View[W]) {
	if p.n > 0 {
		s.view = v
		s.sort(p)
	}
}

// split is a stable partition that leaves both sides at home.
func (s *sorter[W]) split(p *part[W], v simd.View[W], pivot W) (right part[W]) {
	s.reserve(p.n)
	s.partitionStably(p, &right, s.rows(p), v, pivot)
	s.bringHome(&right)
	return right
}

// setNaNsApart moves the NaNs to their end of p, and leaves p with the rest.
func (s *sorter[W]) setNaNsApart(p *part[W], o *keybits.Order) {
	magnitude, infinity := simd.View[W]{Mask: ^signBit[W]()}, keybits.InfinityOf[W](o.Kind)
	if o.NaNsAtEnd() {
		s.split(p, magnitude, infinity)
	} else {
		*p = s.split(p, magnitude.Reversed(), magnitude.Mask-infinity-1)
	}
}

// sortAboutZeros sorts floats that have both zeros and no NaN.
func (s *sorter[W]) sortAboutZeros(p *part[W], early, late simd.View[W]) {
	magnitude := simd.View[W]{Mask: ^signBit[W]()}
	zeros := s.split(p, early, magnitude.Mask-1)
	second := s.split(&zeros, magnitude, 0)
	p.lo, p.hi, second.lo, second.hi = 0, magnitude.Mask, 0, magnitude.Mask
	if !s.stopped() {
		s.use(late, max(p.n, second.n))
		s.sortSign(&second, late)
		s.sortSign(p, early)
	}
}
