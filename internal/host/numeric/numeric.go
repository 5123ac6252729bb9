// Package numeric sorts machine words stably on one thread.
//
// Input that is nearly in order only has its outliers moved (presorted.go, short.go).
// Otherwise floats are divided into classes that order as integers (float.go), and
// keys with few values are only counted (counting.go). The rest are split, by a radix
// digit (radix.go) or about a pivot (quick.go) as a sample suggests (dispatch.go),
// until the parts fit a sorting network (leaf.go).
package numeric

import (
	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
)

// SmallLimit is the most keys that Keys and Pairs sort without a Scratch.
const SmallLimit = simd.MaxNetwork

// Value is a word that travels with a key.
type Value = simd.Value

// Scratch is memory that sorts reuse: at most one copy of the largest input so far.
// The zero value is ready.
type Scratch struct{ words []uint64 }

// Bytes returns how much memory s holds.
func (s *Scratch) Bytes() int { return 8 * len(s.words) }

// Keys sorts keys. Up to SmallLimit keys, s may be nil and nothing is allocated.
func Keys[W keybits.Word](keys []W, o keybits.Order, s *Scratch) {
	(&request[W]{home: simd.KeysOnly(keys), src: atHome, order: o, scratch: s}).submit()
}

// Pairs sorts keys and moves values, which is as long or empty, with them.
// Up to SmallLimit keys, s may be nil and nothing is allocated.
func Pairs[W keybits.Word, V Value](keys []W, values []V, o keybits.Order, s *Scratch) {
	(&request[W]{home: simd.RowsOf(keys, values), src: atHome, order: o, scratch: s}).submit()
}

// SortInto sorts src into dst, which is as long. It needs no scratch, and leaves rubbish in src.
func SortInto[W keybits.Word](dst, src simd.Rows[W], o keybits.Order) {
	(&request[W]{home: dst, spare: src, order: o}).submit()
}
