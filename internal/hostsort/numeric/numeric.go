// Package numeric sorts machine words stably on one thread.
package numeric

import (
	"unsafe"

	"github.com/lanesort/lanesort/internal/keybits"
)

// SmallLimit is the most keys that Keys and Pairs sort without a Scratch.
const SmallLimit = 256

// Value is a word that travels with a key.
type Value interface{ uint32 | uint64 }

// Scratch is memory that sorts reuse. The zero value is ready.
type Scratch struct{ keys, values []uint64 }

// Bytes returns how much memory s holds.
func (s *Scratch) Bytes() int { return 8 * (len(s.keys) + len(s.values)) }

func grow[W keybits.Word](b *[]uint64, n int) []W {
	if words := (n*keybits.Width[W]() + 63) / 64; len(*b) < words {
		*b = make([]uint64, words)
	}
	return unsafe.Slice((*W)(unsafe.Pointer(unsafe.SliceData(*b))), n)
}

// Keys sorts keys. Up to SmallLimit keys, s may be nil and nothing is allocated.
func Keys[W keybits.Word](keys []W, o keybits.Order, s *Scratch) {
	Pairs[W, uint32](keys, nil, o, s)
}

// Pairs sorts keys and moves values with them. Up to SmallLimit keys, s may be nil.
func Pairs[W keybits.Word, V Value](keys []W, values []V, o keybits.Order, s *Scratch) {
	if len(keys) <= SmallLimit {
		insertion(keys, values, o)
		return
	}
	radix(keys, grow[W](&s.keys, len(keys)), values, grow[V](&s.values, len(values)), o)
}

// KeysInto sorts src into dst, which is as long, and leaves rubbish in src.
// It takes only a fixed amount of memory from s.
func KeysInto[W keybits.Word](dst, src []W, o keybits.Order, s *Scratch) {
	PairsInto[W, uint32](dst, src, nil, nil, o, s)
}

// PairsInto is KeysInto with values.
func PairsInto[W keybits.Word, V Value](dst, src []W, dstValues, srcValues []V, o keybits.Order, _ *Scratch) {
	copy(dst, src)
	copy(dstValues, srcValues)
	radix(dst, src, dstValues, srcValues, o)
}

func insertion[W keybits.Word, V Value](keys []W, values []V, o keybits.Order) {
	for i := range keys {
		for j := i; j > 0 && keybits.Rank(o, keys[j]) < keybits.Rank(o, keys[j-1]); j-- {
			keys[j], keys[j-1] = keys[j-1], keys[j]
			if len(values) > 0 {
				values[j], values[j-1] = values[j-1], values[j]
			}
		}
	}
}

func radix[W keybits.Word, V Value](keys, spare []W, values, spareValues []V, o keybits.Order) {
	for shift := 0; shift < keybits.Width[W](); shift += 8 {
		var next [256]int
		for _, k := range keys {
			next[uint8(keybits.Rank(o, k)>>shift)]++
		}
		sum := 0
		for d, count := range next {
			next[d], sum = sum, sum+count
		}
		for i, k := range keys {
			at := &next[uint8(keybits.Rank(o, k)>>shift)]
			spare[*at] = k
			if len(values) > 0 {
				spareValues[*at] = values[i]
			}
			*at++
		}
		copy(keys, spare)
		copy(values, spareValues)
	}
}
