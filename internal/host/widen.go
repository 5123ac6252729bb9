package host

import (
	"github.com/lanesort/lanesort/internal/host/numeric"
	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/job"
)

// rankBlock is how many keys are ranked at a time, on the stack.
const rankBlock = 256

// WideOrderedBits sets each of ranks to the [keybits.OrderedBits] of the key at its index.
func WideOrderedBits[W keybits.Word](ranks []uint64, keys []W, o keybits.Order) {
	keys = keys[:len(ranks)]
	if o.Kind != job.Float {
		// An integer's rank is its compared bits, some of them flipped.
		flip := keybits.OrderedBits(o, W(0))
		mask, shift := keybits.OrderedBits(o, ^W(0))^flip, o.SkipLow&63
		for i, key := range keys {
			ranks[i] = uint64(key>>shift&mask ^ flip)
		}
		return
	}
	var block [rankBlock]W
	for start := 0; start < len(keys); start += rankBlock {
		part := keys[start:min(start+rankBlock, len(keys))]
		simd.OrderedFloats(block[:], part, o)
		for i, rank := range block[:len(part)] {
			ranks[start+i] = uint64(rank)
		}
	}
}

// WideOrderedBitsAt is WideOrderedBits of keys[indices[i]*stride].
func WideOrderedBitsAt[W keybits.Word, V numeric.Value](ranks []uint64, keys []W, indices []V, stride int, o keybits.Order) {
	const worthABlock = 16
	if len(indices) < worthABlock {
		for i, index := range indices {
			ranks[i] = uint64(keybits.OrderedBits(o, keys[int(index)*stride]))
		}
		return
	}
	var block [rankBlock]W
	for start := 0; start < len(indices); start += rankBlock {
		part := indices[start:min(start+rankBlock, len(indices))]
		// A loop of bare loads keeps more cache misses in flight.
		for i, index := range part {
			block[i] = keys[int(index)*stride]
		}
		WideOrderedBits(ranks[start:][:len(part)], block[:], o)
	}
}
