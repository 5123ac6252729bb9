package words

import (
	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/job"
)

const (
	// blockKeys is how many keys are converted at a time, on the stack.
	blockKeys = 256
	// Fewer keys than worthABlock are converted one by one.
	worthABlock = 16
)

// OrderedBits fills dst with the [keybits.OrderedBits] of a column's keys from start on.
func OrderedBits(dst []uint64, column *job.Key, start int) {
	switch w, o := &column.Words, keybits.OrderOf(*column); w.Bits() {
	case 8:
		OrderedBitsOf(dst, w.U8[start:], o)
	case 16:
		OrderedBitsOf(dst, w.U16[start:], o)
	case 32:
		OrderedBitsOf(dst, w.U32[start:], o)
	case 64:
		OrderedBitsOf(dst, w.U64[start:], o)
	}
}

// OrderedBitsOf is OrderedBits for keys of a known width.
func OrderedBitsOf[W keybits.Word](dst []uint64, keys []W, o keybits.Order) {
	keys = keys[:len(dst)]
	switch {
	case !o.Kind.IsFloat():
		// An integer's ordered bits are its compared bits, some of them flipped.
		flip := keybits.OrderedBits(o, W(0))
		mask, shift := keybits.OrderedBits(o, ^W(0))^flip, o.SkipLow&63
		for i, key := range keys {
			dst[i] = uint64(key>>shift&mask ^ flip)
		}
	case len(keys) < worthABlock:
		for i, key := range keys {
			dst[i] = uint64(keybits.OrderedBits(o, key))
		}
	default:
		var block [blockKeys]W
		for start := 0; start < len(keys); start += blockKeys {
			part := keys[start:min(start+blockKeys, len(keys))]
			simd.OrderedFloats(block[:], part, o)
			convert(dst[start:], block[:len(part)])
		}
	}
}

// OrderedBitsAt is OrderedBits of the keys at base + indices[i]*stride. dst may be indices.
func OrderedBitsAt[V uint32 | uint64](dst []uint64, column *job.Key, indices []V, base, stride int) {
	switch w, o := &column.Words, keybits.OrderOf(*column); w.Bits() {
	case 8:
		orderedBitsAt(dst, w.U8, indices, base, stride, o)
	case 16:
		orderedBitsAt(dst, w.U16, indices, base, stride, o)
	case 32:
		orderedBitsAt(dst, w.U32, indices, base, stride, o)
	case 64:
		orderedBitsAt(dst, w.U64, indices, base, stride, o)
	}
}

func orderedBitsAt[W keybits.Word, V uint32 | uint64](dst []uint64, keys []W, indices []V, base, stride int, o keybits.Order) {
	if len(indices) < worthABlock {
		for i, index := range indices {
			dst[i] = uint64(keybits.OrderedBits(o, keys[base+int(index)*stride]))
		}
		return
	}
	var block [blockKeys]W
	for start := 0; start < len(indices); start += blockKeys {
		part := indices[start:min(start+blockKeys, len(indices))]
		// A loop of bare loads keeps more cache misses in flight.
		for i, index := range part {
			block[i] = keys[base+int(index)*stride]
		}
		OrderedBitsOf(dst[start:][:len(part)], block[:], o)
	}
}
