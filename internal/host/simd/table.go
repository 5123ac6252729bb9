package simd

import (
	"math/bits"
	"unsafe"

	"github.com/lanesort/lanesort/internal/keybits"
)

// Slot is an entry of a [Table]. It is empty while its count is zero.
type Slot[W keybits.Word] struct {
	Key   W
	Count uint32
}

// Table counts keys, by Fibonacci hashing and linear probing. Its length is a power of two.
type Table[W keybits.Word] []Slot[W]

// Golden is 2^64 over the golden ratio, whose multiples spread evenly.
const Golden = 0x9E37_79B9_7F4A_7C15

// longestProbe bounds the work on keys that were made to collide.
const longestProbe = 32

func (t Table[W]) shift() int { return bits.LeadingZeros64(uint64(len(t) - 1)) }

// Find returns the slot that holds key or would, or nil if that is too far from the first that it tries.
func (t Table[W]) Find(key W) *Slot[W] {
	at := int(uint64(key) * Golden >> (t.shift() & 63))
	for range longestProbe {
		if slot := &t[at]; slot.Key == key || slot.Count == 0 {
			return slot
		}
		at = (at + 1) & (len(t) - 1)
	}
	return nil
}

// Count adds keys to t, in which it may take so many vacant slots. It returns how many
// of those are left, or -1 if it gave up.
func (t Table[W]) Count(keys []W, vacant int) int {
	if a := wideAssembly[W](len(keys)); a != nil {
		done := len(keys) &^ (step - 1)
		if vacant = a.countInTable((*byte)(unsafe.Pointer(first(t))), t.shift(), first(keys), done, vacant); vacant < 0 {
			return -1
		}
		keys = keys[done:]
	}
	for keys = t.countInFirstSlots(keys); len(keys) > 0; keys = t.countInFirstSlots(keys[1:]) {
		slot := t.Find(keys[0])
		if slot == nil || slot.Key != keys[0] && vacant == 0 {
			return -1
		}
		vacant -= Bit(slot.Key != keys[0])
		slot.Key, slot.Count = keys[0], slot.Count+1
	}
	return vacant
}

// countInFirstSlots returns the keys from the first that is not in the first slot that it tries.
//
//go:noinline
func (t Table[W]) countInFirstSlots(keys []W) []W {
	shift := t.shift() & 63
	for i, key := range keys {
		slot := &t[uint64(key)*Golden>>shift]
		if slot.Key != key {
			return keys[i:]
		}
		slot.Count++
	}
	return nil
}
