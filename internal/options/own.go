package options

import (
	"math/bits"
)

// Own is the options that one column has for itself.
type Own struct {
	kind   Kind
	lo, hi int // Bits
}

// AddOwn merges opts into own, but for Descending, which it reports.
func AddOwn[O ~Option](own *Own, opts []O) (descending bool, err error) {
	s := Settings{kind: own.kind, lo: own.lo, hi: own.hi}
	for _, o := range opts {
		if err := s.add(Option(o)); err != nil {
			return false, err
		}
	}
	if refused := s.kind &^ OfOrder; refused != 0 {
		return false, invalid("a column takes no %s", names[bits.TrailingZeros(uint(refused))])
	}
	*own = Own{s.kind &^ Descending, s.lo, s.hi}
	return s.Has(Descending), nil
}

// Over returns the settings of a call with own in place of their like.
func (own Own) Over(call *Settings) Settings {
	s := Settings{kind: call.kind, lo: call.lo, hi: call.hi}
	for _, alike := range [...]Kind{NaNFirst | NaNLast, Halves, Bits} {
		if own.kind&alike != 0 {
			s.kind = s.kind&^alike | own.kind&alike
		}
	}
	if own.kind&Bits != 0 {
		s.lo, s.hi = own.lo, own.hi
	}
	return s
}
