// Package numeric sorts machine words stably on one thread.
//
// Input that is nearly in order only has its outliers moved (presorted.go, short.go).
// Otherwise floats are divided into classes that order as integers (float.go), and
// the keys are split, about a pivot (quick.go) or by a radix digit (radix.go) as a sample
// suggests (dispatch.go), until a part can be counted (counting.go, placing.go), has a range that
// 32-bit words can stand for (proxy.go), or fits a sorting network (leaf.go).
//
// Splitters (distribute.go) do one worker's share of a sort that several make together.
package numeric

import (
	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/workers"
)

// SmallLimit is the most keys that Keys and Pairs sort without a Scratch.
const SmallLimit = 256

// Value is a word that travels with a key.
type Value = simd.Value

// Scratch is memory that sorts reuse: at most one copy of the largest input so far, and 256 KiB.
// The zero value is ready.
type Scratch struct{ words []uint64 }

// Bytes returns how much memory s holds.
func (s *Scratch) Bytes() int { return 8 * len(s.words) }

// Grow makes s hold at least so many bytes.
func (s *Scratch) Grow(bytes int) {
	if s.Bytes() < bytes {
		s.words = make([]uint64, (bytes+7)/8)
	}
}

// Keys sorts keys. Up to SmallLimit keys, s may be nil and nothing is allocated.
func Keys[W keybits.Word](keys []W, o keybits.Order, s *Scratch) {
	(&request[W]{home: simd.KeysOnly(keys), order: o, scratch: s}).submit()
}

// Pairs sorts keys and moves values, which is as long or empty, with them.
// Up to SmallLimit keys, s may be nil and nothing is allocated.
func Pairs[W keybits.Word, V Value](keys []W, values []V, o keybits.Order, s *Scratch) {
	(&request[W]{home: simd.RowsOf(keys, values), order: o, scratch: s}).submit()
}

// Sort is [Pairs] that stops soon after ctx has ended, and then leaves a permutation of rows.
func Sort[W keybits.Word](ctx workers.Context, rows simd.Rows[W], o keybits.Order, s *Scratch) error {
	w := watch{ctx: ctx}
	(&request[W]{home: rows, order: o, scratch: s, watch: &w}).submit()
	return w.err
}

// SlowsOutsideCache reports whether a sort of rows that overflow the cache loses more than
// it would cost to split them first. Stable partitions go through memory twice as often as others,
// and on other paths radix passes are used instead.
func SlowsOutsideCache[W keybits.Word](rows simd.Rows[W]) bool {
	return rows.HasValues() && simd.Vectorized[W]() && simd.Active() == simd.AVX512
}
