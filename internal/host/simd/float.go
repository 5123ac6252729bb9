package simd

import (
	"unsafe"

	"github.com/lanesort/lanesort/internal/keybits"
)

// FloatView is a [View] of floats: the ordered bits of a zero and of a NaN, and the bits of +Inf, fix all others.
type FloatView[W keybits.Word] struct{ Zero, NaN, Infinity W }

// FloatViewOf returns the view that agrees with [keybits.OrderedBits].
func FloatViewOf[W keybits.Word](o keybits.Order) FloatView[W] {
	return FloatView[W]{^W(0)>>1 + W(Bit(!o.Descending)), -W(Bit(o.NaNsAtEnd())), keybits.InfinityOf[W](o.Kind)}
}

// OrderedBits returns an integer that is smaller exactly when key sorts earlier.
func (v FloatView[W]) OrderedBits(key W) W {
	magnitude, negative := key<<1>>1, -(key >> (keybits.Width[W]() - 1))
	ordered := (magnitude ^ negative - negative) ^ v.Zero
	if magnitude > v.Infinity {
		ordered = v.NaN
	}
	return ordered
}

// Reversed returns the opposite order.
func (v FloatView[W]) Reversed() FloatView[W] { return FloatView[W]{^v.Zero, ^v.NaN, v.Infinity} }

// OrderedFloats sets dst[i] to keybits.OrderedBits(o, keys[i]), for floats.
func OrderedFloats[W keybits.Word](dst, keys []W, o keybits.Order) {
	FloatViewOf[W](o).orderAll(dst, keys)
}

func (v FloatView[W]) orderAll(dst, keys []W) {
	dst = dst[:len(keys)]
	if a := assembly[W](len(keys)); a != nil {
		a.orderedFloats(first(dst), first(keys), len(keys), ^W(0)>>1, v.Infinity, v.Zero, v.NaN)
		return
	}
	for i, key := range keys {
		dst[i] = v.OrderedBits(key)
	}
}

// FloatRun is [Run] for floats.
func FloatRun[W keybits.Word](keys []W, v FloatView[W]) int {
	if a := assembly[W](len(keys) - 1); a != nil {
		return a.floatRun(first(keys), len(keys), ^W(0)>>1, v.Infinity, v.Zero, v.NaN)
	}
	switch keybits.Width[W]() {
	case 32:
		return floatRunGo[float32](keys, v)
	case 64:
		return floatRunGo[float64](keys, v)
	}
	for i := 1; i < len(keys); i++ {
		if v.OrderedBits(keys[i-1]) > v.OrderedBits(keys[i]) {
			return i
		}
	}
	return len(keys)
}

// floatRunGo compares floats as such, and asks v only about those that seem out of order.
func floatRunGo[F float32 | float64, W keybits.Word](keys []W, v FloatView[W]) int {
	if len(keys) == 0 {
		return 0
	}
	floats := unsafe.Slice((*F)(unsafe.Pointer(&keys[0])), len(keys))
	lesser, greater := floats[:len(keys)-1], floats[1:]
	if v.Zero <= ^W(0)>>1 { // descending
		lesser, greater = greater, lesser
	}
	greater = greater[:len(lesser)]
	for i, f := range lesser {
		if inOrder := f <= greater[i]; !inOrder && keys[i] != keys[i+1] && v.OrderedBits(keys[i]) > v.OrderedBits(keys[i+1]) {
			return i + 1
		}
	}
	return len(keys)
}

// FoldSigns inverts the magnitude of negative floats, so that all order as signed
// integers, and a second call undoes that. It reports whether it met a NaN or a
// negative zero, for which that order is not the whole truth.
func FoldSigns[W keybits.Word](keys []W, infinity W) (tied bool) {
	magnitude, ties := ^W(0)>>1, 0
	if a := assembly[W](len(keys)); a != nil {
		return a.foldSigns(first(keys), len(keys), ^magnitude, infinity) != 0
	}
	for i, key := range keys {
		ties |= Bit(key&magnitude > infinity) | Bit(key == ^magnitude)
		keys[i] = key ^ magnitude&-W(Bit(key > magnitude))
	}
	return ties != 0
}
