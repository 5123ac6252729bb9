package numeric

import (
	"math/bits"
	"unsafe"

	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
)

// Keys whose ties are identical can be counted and written out again. The counters
// are in an array if the keys' range is short, and in a hash table if it has few of them.

// room returns memory that p does not need while it is at home, as elements of type T.
func room[T any, W keybits.Word](s *sorter[W], p *part[W]) []T {
	words := s.spare.Keys()[p.spare:]
	start := unsafe.Pointer(unsafe.SliceData(words))
	skip := -uintptr(start) % unsafe.Alignof(*new(T))
	bytes := uintptr(min(p.n, len(words)))*unsafe.Sizeof(words[0]) - skip
	return unsafe.Slice((*T)(unsafe.Add(start, skip)), bytes/unsafe.Sizeof(*new(T)))
}

// countable reports whether p is worth counting in an array, if its bounds are so far apart.
func (s *sorter[W]) countable(p *part[W], span W) bool {
	return uint64(span) < uint64(p.n) && p.n <= s.counted && int(span) < len(room[uint32](s, p))
}

func (s *sorter[W]) sortByCounting(p *part[W]) {
	s.bringHome(p)
	keys, counts := s.keys(p), room[uint32](s, p)[:int(p.hi-p.lo)+1]
	if s.histogram(counts, keys, p.lo); !s.stopped() {
		s.fill(keys, counts, p.lo)
	}
}

// A table has from fewestSlots to mostSlots for each value that it may take. Nearly every
// key must be in its own slot, as each other one costs a mispredicted branch.
const fewestSlots, mostSlots = 4, 16

// tableFor returns the size of a table for about so many values, or 0 if hashing p would not pay,
// and how many it may take at first: few, since a sample misses the long tail of skewed keys.
func (s *sorter[W]) tableFor(p *part[W], values int) (slots, vacant int) {
	most := len(room[simd.Slot[W]](s, p))
	if vacant = max(2*values, 256); values > p.n/s.hashedRepeats || p.n > s.counted {
		return 0, 0
	}
	slots = 1 << bits.Len(uint(fewestSlots*vacant-1))
	for slots < mostSlots*vacant && 2*slots <= min(most, p.n/8) {
		slots *= 2
	}
	return slots * simd.Bit(slots <= most), vacant
}

// sortByHashing reports false, having moved no key, if p has too many values. More slots fall
// vacant as it goes, so that new values may go on coming if they are rare.
func (s *sorter[W]) sortByHashing(p *part[W], slots, vacant int) bool {
	s.bringHome(p)
	keys, table := s.keys(p), simd.Table[W](room[simd.Slot[W]](s, p)[:slots])
	clear(table)
	const block, rarity = 4096, 32
	for i, reserve := 0, slots/fewestSlots-vacant; i < len(keys) && vacant >= 0 && s.spend(block); i += block {
		rare := min(block/rarity, reserve)
		vacant, reserve = table.Count(keys[i:min(len(keys), i+block)], vacant+rare), reserve-rare
	}
	if vacant < 0 || s.stopped() {
		return false
	}
	// The values are sorted at the end of the keys. Writing out each cannot reach the next.
	n := 0
	for _, e := range table {
		keys[len(keys)-1-n] = e.Key
		n += simd.Bit(e.Count != 0)
	}
	values := keys[len(keys)-n:]
	inner := sorter[W]{home: simd.KeysOnly(values), spare: simd.KeysOnly(keys[:n]), view: s.view, tuning: s.tuning, proxies: s.proxies}
	inner.sort(&part[W]{n: n, src: atHome, lo: p.lo, hi: p.hi, distinct: true})
	written := 0
	for i, value := range values {
		counts := [...]uint32{table.Find(value).Count}
		start := written
		written += int(counts[0])
		s.fill(keys[start:len(keys)-n+i+1], counts[:], s.view.OrderedBits(value))
	}
	return true
}
