package options

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/lanesort/lanesort/job"
)

// Settings are the options of one call, merged.
type Settings Option

// Decode merges opts into s, which is zero. It refuses those that op does not take.
func Decode[O ~Option](s *Settings, op job.Op, opts []O) error {
	if len(opts) == 0 {
		return nil
	}
	for _, o := range opts {
		if err := s.add(Option(o)); err != nil {
			return err
		}
	}
	d := op.Describe()
	if refused := s.kind &^ takenBy(d); refused != 0 {
		return invalid("%s takes no %s", d.Name, names[bits.TrailingZeros(uint(refused))])
	}
	return nil
}

func (s *Settings) add(o Option) error {
	switch o.kind {
	case Bits:
		if s.Has(Bits) && (s.lo != o.lo || s.hi != o.hi) {
			return invalid("Bits(%d, %d) conflicts with Bits(%d, %d)", o.lo, o.hi, s.lo, s.hi)
		}
		s.lo, s.hi = o.lo, o.hi
	case Segments, Axis:
		if s.Has(Segments | Axis) {
			return invalid("more than one of Segments and Axis")
		}
		s.axis, s.offsets = o.axis, o.offsets
	}
	s.kind |= o.kind
	switch {
	case s.Has(NaNFirst) && s.Has(NaNLast):
		return invalid("NaNFirst conflicts with NaNLast")
	case s.Has(Float16) && s.Has(BFloat16):
		return invalid("Float16 conflicts with BFloat16")
	}
	return o.err
}

// Has reports whether any of those kinds was given.
func (s *Settings) Has(kinds Kind) bool { return s.kind&kinds != 0 }

// Order sets how key, whose kind is set and whose words have that width, compares.
// Strings and bytes have the width 0.
func (s *Settings) Order(key *job.Key, width int) error {
	key.Descending = key.Descending != s.Has(Descending)
	key.NaNLast = s.Has(NaNLast)
	if s.Has(Halves) {
		if key.Kind != job.Unsigned || width != 16 {
			return invalid("Float16 and BFloat16 need uint16 keys")
		}
		key.Kind = job.Float16
		if s.Has(BFloat16) {
			key.Kind = job.BFloat16
		}
	}
	if s.Has(NaNFirst) && key.Descending && key.Kind.IsFloat() { // elsewhere it changes nothing
		key.Kind |= job.NaNFirst
	}
	switch {
	case !s.Has(Bits):
		return nil
	case key.Kind != job.Unsigned || width == 0:
		return BitsNeedUnsigned()
	}
	key.SkipLow, key.SkipHigh = s.lo, width-s.hi
	return CheckBitRange(s.lo, s.hi, width)
}

// BitsNeedUnsigned refuses Bits for any other keys. As a variable, it would link fmt into every program.
func BitsNeedUnsigned() error { return invalid("Bits needs unsigned keys") }

// CheckBitRange reports whether bits lo to hi-1 lie within a key of that width.
func CheckBitRange(lo, hi, width int) error {
	if lo < 0 || lo > hi || hi > width {
		return invalid("bits %d to %d are not a range within a key of %d", lo, hi, width)
	}
	return nil
}

// Layout returns the valid layout of n keys. Its Segments are the caller's own
// offsets if those are as wide as int, and are otherwise in *room, which grows to fit.
func (s *Settings) Layout(n int, room *[]int) (l job.Layout, err error) {
	switch {
	case s.Has(Axis) && s.axis.size != n:
		return l, invalid("the shape has %d elements, but there are %d keys", s.axis.size, n)
	case s.Has(Axis) && s.axis.length > 0:
		l.Length, l.Stride = s.axis.length, s.axis.stride
	case s.Has(Segments) && len(s.offsets.U32) > 0:
		l.Segments = asInts(s.offsets.U32, room)
	case s.Has(Segments):
		l.Segments = asInts(s.offsets.U64, room)
	}
	return l, l.Validate(n)
}

func asInts[W uint32 | uint64](offsets []W, room *[]int) []int {
	if unsafe.Sizeof(offsets[0]) == unsafe.Sizeof(0) {
		return unsafe.Slice((*int)(unsafe.Pointer(&offsets[0])), len(offsets))
	}
	ints := slices.Grow((*room)[:0], len(offsets))[:len(offsets)]
	for i, offset := range offsets {
		ints[i] = int(offset)
	}
	*room = ints
	return ints
}

// Offsets returns the memory of the offsets that were given to Segments.
func (s *Settings) Offsets() []byte { return s.offsets.Bytes() }
