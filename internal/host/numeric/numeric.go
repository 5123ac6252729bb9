// Package numeric sorts machine words stably on one thread.
//
// Every routine ranks keys through a simd.View, and floats are first divided
// into classes that each have one (float.go). Input that is nearly in order is
// only mended (presorted.go, short.go), and input with few values is only
// counted (tally.go). The rest is split, by a radix digit (radix.go) or about a
// pivot (quick.go) as a sample suggests (dispatch.go), until the parts fit a
// sorting network (leaf.go).
package numeric

import (
	"unsafe"

	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
)

// SmallLimit is the most keys that Keys and Pairs sort without a Scratch.
const SmallLimit = simd.MaxNetwork

// Value is a word that travels with a key.
type Value = simd.Value

// Scratch is memory that sorts reuse: one copy of the largest input so far, and 1 KiB.
// The zero value is ready.
type Scratch struct{ words []uint64 }

// Bytes returns how much memory s holds.
func (s *Scratch) Bytes() int { return 8 * len(s.words) }

// Keys sorts keys. Up to SmallLimit keys, s may be nil and nothing is allocated.
func Keys[W keybits.Word](keys []W, o keybits.Order, s *Scratch) {
	Pairs[W, uint32](keys, nil, o, s)
}

// Pairs sorts keys and moves values, which is as long or empty, with them.
// Up to SmallLimit keys, s may be nil and nothing is allocated.
func Pairs[W keybits.Word, V Value](keys []W, values []V, o keybits.Order, s *Scratch) {
	var c call
	c.n, c.order, c.scratch = len(keys), o, s
	c.dst.keys, c.dst.values = pointers(keys, values)
	c.run(unsafe.Sizeof(W(0)), unsafe.Sizeof(V(0)))
}

// PairsInto sorts src and srcValues, which may be empty, into dst and dstValues,
// which are as long. It needs no scratch, and leaves rubbish in the sources.
func PairsInto[W keybits.Word, V Value](dst, src []W, dstValues, srcValues []V, o keybits.Order) {
	c := call{n: len(src), order: o}
	c.dst.keys, c.dst.values = pointers(dst[:len(src)], dstValues[:len(srcValues)])
	c.src.keys, c.src.values = pointers(src, srcValues)
	c.run(unsafe.Sizeof(W(0)), unsafe.Sizeof(V(0)))
}
