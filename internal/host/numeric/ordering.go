package numeric

import (
	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/job"
)

// viewOf returns the view of integer keys.
func viewOf[W keybits.Word](o *keybits.Order) simd.View[W] {
	v := simd.View[W]{Mask: ^W(0)}
	if o.Kind == job.Signed {
		v.Flip = signBit[W]()
	} else {
		v.Mask = v.Mask >> o.SkipLow << o.SkipLow << o.SkipHigh >> o.SkipHigh
	}
	if o.Descending {
		return v.Reversed()
	}
	return v
}

func signBit[W keybits.Word]() W { return ^(^W(0) >> 1) }

// Viewed returns words, and a view of them, that order as a block of keys do.
// They are the keys themselves, except for floats, whose ordered bits go in room.
func Viewed[W keybits.Word](room, keys []W, o keybits.Order) ([]W, simd.View[W]) {
	if !o.Kind.IsFloat() {
		return keys, viewOf[W](&o)
	}
	simd.OrderedFloats(room, keys, o)
	return room[:len(keys)], simd.View[W]{Mask: ^W(0)}
}

// Ordering is an order of any kind of key, ready for loops.
type Ordering[W keybits.Word] struct {
	integers simd.View[W]
	floats   simd.FloatView[W]
	isFloat  bool
}

// OrderingOf returns o for keys of type W.
func OrderingOf[W keybits.Word](o *keybits.Order) Ordering[W] {
	return Ordering[W]{viewOf[W](o), simd.FloatViewOf[W](*o), o.Kind.IsFloat()}
}

// Reversed returns the opposite order.
func (o *Ordering[W]) Reversed() Ordering[W] {
	return Ordering[W]{o.integers.Reversed(), o.floats.Reversed(), o.isFloat}
}

// Bits returns an integer that is smaller exactly when key sorts earlier.
func (o *Ordering[W]) Bits(key W) W {
	if o.isFloat {
		return o.floats.OrderedBits(key)
	}
	return o.integers.OrderedBits(key)
}

// Run returns how many of the first keys are in order. It takes up to [simd.ChunkLimit].
func (o *Ordering[W]) Run(keys []W) int {
	if o.isFloat {
		return simd.FloatRun(keys, o.floats)
	}
	return simd.Run(keys, o.integers)
}

// MarkAtMost is [simd.MarkAtMost] for a limit of Bits.
func (o *Ordering[W]) MarkAtMost(marks []uint64, keys []W, limit W) {
	if o.isFloat {
		simd.MarkFloatsAtMost(marks, keys, o.floats, limit)
	} else {
		simd.MarkAtMost(marks, keys, o.integers, limit)
	}
}

// Untied returns how many of the first keys, of which there are some, do not tie with the one before.
func (o *Ordering[W]) Untied(keys []W) int {
	for i, view, previous := 1, *o, o.Bits(keys[0]); i < len(keys); i++ {
		ordered := view.Bits(keys[i])
		if ordered == previous {
			return i
		}
		previous = ordered
	}
	return len(keys)
}

// TiesAreIdentical reports whether no one could tell if a sort of rows were unstable.
func (o *Ordering[W]) TiesAreIdentical(rows simd.Rows[W]) bool {
	return !o.isFloat && tiesAreIdentical(rows, o.integers)
}

func tiesAreIdentical[W keybits.Word](rows simd.Rows[W], v simd.View[W]) bool {
	return !rows.HasValues() && v.Mask == ^W(0)
}

// atMost returns a view and a pivot under which a partition sends left the keys whose
// Bits are at most limit, which is not the greatest W. It may send NaNs either way.
func (o *Ordering[W]) atMost(limit W) (simd.View[W], W) {
	if !o.isFloat {
		return o.integers, limit
	}
	descending := o.floats.Zero < signBit[W]()
	if descending {
		limit = ^limit - 1
	}
	// As signed integers, floats are in order from zero up. Reversed, they are from zero down.
	view, pivot := simd.View[W]{Mask: ^W(0), Flip: signBit[W]()}, limit
	if limit < signBit[W]() {
		view.Flip, pivot = ^W(0), max(limit, 1)-1
	}
	if descending {
		return view.Reversed(), ^pivot - 1
	}
	return view, pivot
}
