// Package numeric sorts machine words stably on one thread.
//
// Keys are never transformed: every routine ranks them through a lanes.View.
// Floats are first divided into classes that each have one (float.go). Input
// that is nearly in order is only mended (presorted.go). The rest is split, by
// a radix digit (radix.go) or about a pivot (quick.go) as a sample suggests
// (dispatch.go), until the parts fit a sorting network (leaf.go).
package numeric

import (
	"unsafe"

	"github.com/lanesort/lanesort/internal/hostsort/numeric/lanes"
	"github.com/lanesort/lanesort/internal/keybits"
)

// SmallLimit is the most keys that Keys and Pairs sort without a Scratch.
const SmallLimit = lanes.MaxNetwork

// Value is a word that travels with a key.
type Value = lanes.Value

// Scratch is memory that sorts reuse: one copy of the largest input so far.
// The zero value is ready.
type Scratch struct{ words []uint64 }

// Bytes returns how much memory s holds.
func (s *Scratch) Bytes() int { return 8 * len(s.words) }

// spareFor returns rows as long as like, growing s if it must.
func spareFor[W keybits.Word, V Value](s *Scratch, like lanes.Rows[W, V]) lanes.Rows[W, V] {
	keyWords, valueWords := wordsIn(like.Keys), wordsIn(like.Values)
	if len(s.words) < keyWords+valueWords {
		s.words = make([]uint64, keyWords+valueWords)
	}
	return lanes.Rows[W, V]{Keys: as[W](s.words, len(like.Keys)), Values: as[V](s.words[keyWords:], len(like.Values))}
}

func wordsIn[W keybits.Word](x []W) int { return (len(x)*int(unsafe.Sizeof(W(0))) + 7) / 8 }

// as reads the memory of x as n elements of another type.
func as[To, From keybits.Word | float32 | float64](x []From, n int) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(x))), n)
}

// Keys sorts keys. Up to SmallLimit keys, s may be nil and nothing is allocated.
func Keys[W keybits.Word](keys []W, o keybits.Order, s *Scratch) {
	Pairs[W, uint32](keys, nil, o, s)
}

// Pairs sorts keys and moves values, which is as long or empty, with them.
// Up to SmallLimit keys, s may be nil and nothing is allocated.
func Pairs[W keybits.Word, V Value](keys []W, values []V, o keybits.Order, s *Scratch) {
	rows := lanes.Rows[W, V]{Keys: keys, Values: values}
	switch n := len(keys); {
	case n < 2:
	case o.Kind == keybits.Float && sortMonotoneFloats(rows, o.Descending):
	case o.Kind != keybits.Float && sortWithoutSpare(rows, viewOf[W](o)):
	case n <= SmallLimit:
		sortSmall(rows, o)
	default:
		sortWith(rows, spareFor(s, rows), atHome, o)
	}
}

// PairsInto sorts src and srcValues, which may be empty, into dst and dstValues,
// which are as long. It needs no scratch, and leaves rubbish in the sources.
func PairsInto[W keybits.Word, V Value](dst, src []W, dstValues, srcValues []V, o keybits.Order) {
	if len(src) > 0 {
		sortWith(lanes.Rows[W, V]{Keys: dst, Values: dstValues}, lanes.Rows[W, V]{Keys: src, Values: srcValues}, 0, o)
	}
}

// viewOf returns the view of integer keys.
func viewOf[W keybits.Word](o keybits.Order) lanes.View[W] {
	v := lanes.View[W]{Mask: ^W(0)}
	if o.Kind == keybits.Signed {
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

// sortSmall keeps its spare rows on the stack, in a frame that other sorts do not pay for.
//
//go:noinline
func sortSmall[W keybits.Word, V Value](rows lanes.Rows[W, V], o keybits.Order) {
	var keys [SmallLimit]W
	spare := lanes.Rows[W, V]{Keys: keys[:]}
	if len(rows.Values) > 0 {
		var values [SmallLimit]V
		spare.Values = values[:]
	}
	sortWith(rows, spare, atHome, o)
}

// sortWith sorts into home the rows that are at src: atHome, or 0 for spare.
func sortWith[W keybits.Word, V Value](home, spare lanes.Rows[W, V], src int, o keybits.Order) {
	s := sorter[W, V]{home: home, spare: spare}
	whole := part[W]{n: len(home.Keys), src: src}
	if o.Kind == keybits.Float {
		s.sortFloats(whole, o)
		return
	}
	s.view = viewOf[W](o)
	whole.hi = s.view.Mask
	s.sortInput(whole)
}
