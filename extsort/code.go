package extsort

import (
	"encoding/binary"
	"math/bits"
)

// A code is a word that orders a key among others that share its first bytes.
// It is an offset-value code (Conner, 1977) against one of them, the pivot:
//
//	13 bits  where the key leaves the pivot: early and below it, up to early and above it
//	48 bits  its next valueBytes, padded with zeros
//	 3 bits  how many of those are real, or goesOn if more follow
//
// So one pass skips a shared prefix of any length, whether all keys have it or only some.
const (
	valueBytes  = 6
	goesOn      = valueBytes + 1
	offsetShift = 8*valueBytes + 3
	maxOffset   = 1<<12 - 1
	above       = 2*maxOffset + 1 // flips an offset to the upper half, in reverse
)

// encode sets x's codes from the bytes of its keys after depth.
func (x index) encode(depth int, pivot []byte) {
	data, codes := x.data, x.codes[:len(x.offsets)]
	pivot = pivot[:min(len(pivot), maxOffset)]
	padded := pivot[:len(pivot)+overread]
	for i, at := range x.offsets {
		if i%prefetchStep == 0 {
			prefetch(data, upcoming(x.offsets, i), depth+16)
		}
		start, end, _ := locate(data, int(at))
		start += depth
		limit, offset := min(end-start, len(pivot)), 0
		for {
			differ := binary.LittleEndian.Uint64(data[start+offset:]) ^ binary.LittleEndian.Uint64(padded[offset:])
			if offset += bits.TrailingZeros64(differ) / 8; differ != 0 || offset >= limit {
				break
			}
		}
		offset = min(offset, limit)
		value := valueOf(data[start+offset:], end-start-offset)
		_, below := bits.Sub64(value, valueOf(padded[offset:], len(pivot)-offset), 0)
		codes[i] = (uint64(offset)^(below-1)&above)<<offsetShift | value
	}
}

// valueOf returns the low bits of a code, for the n bytes that b starts with.
func valueOf(b []byte, n int) uint64 {
	n = min(n, goesOn)
	return binary.BigEndian.Uint64(b)&valueMasks[n&7]>>(64-offsetShift) | uint64(n)
}

var valueMasks = [8]uint64{0, 0xFF << 56, 0xFFFF << 48, 0xFFFFFF << 40, 0xFFFFFFFF << 32, 0xFFFFFFFFFF << 24, 0xFFFFFFFFFFFF << 16, 0xFFFFFFFFFFFF << 16}

// undecided reports whether keys that have this code may still differ.
func undecided(code uint64) bool { return code&7 == goesOn }

// covered returns how many bytes of their keys the holders of an undecided code share.
func covered(code uint64) int {
	offset := int(code >> offsetShift)
	return min(offset, offset^above) + valueBytes
}
