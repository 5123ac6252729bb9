package simd

import (
	"unsafe"

	"github.com/lanesort/lanesort/internal/keybits"
)

// PartitionEnds copies the keys of src for which key^flip is at most pivot to the start of dst, and
// the others to its end, in any order. It returns how many went first. The two must not overlap.
func PartitionEnds[W keybits.Word](dst, src []W, flip, pivot W) int {
	dst = dst[:len(src)]
	if a := wideAssembly[W](len(src) / 2); a != nil {
		return a.partitionEnds(first(dst), first(src), len(src), flip, pivot)
	}
	left := 0
	for i, key := range src {
		dst[left], dst[len(dst)-1-i+left] = key, key
		left += Bit(key^flip <= pivot)
	}
	return left
}

// blockBytes is how much an in-place partition reads from one end before it looks at both again.
const blockBytes = 1024

// HeldBytes is the room that an in-place partition needs.
const HeldBytes = 3*blockBytes + 2*lineBytes

const lineBytes = 64

// InPlace is an unstable partition that is under way, after Bramas (2017). It holds the
// keys from both ends aside, which leaves a gap at each. Blocks are read beside the
// smaller gap, and their keys written to either end.
type InPlace[W keybits.Word] struct {
	keys, held  []W
	flip, pivot W
	// The keys before gaps[0] and from gaps[3] are on their side. Those from
	// gaps[1] to gaps[2] are unread.
	gaps [4]int
}

// StartInPlace starts a partition about pivot, by key^flip. Both keys and room take HeldBytes or more.
func StartInPlace[W keybits.Word](keys, room []W, flip, pivot W) InPlace[W] {
	// Blocks start on cache lines.
	size, start := unsafe.Sizeof(flip), uintptr(unsafe.Pointer(&keys[0]))
	left := int((blockBytes + -start%lineBytes) / size)
	right := len(keys) - int((blockBytes+(start+uintptr(len(keys))*size)%lineBytes)/size)
	n := copy(room, keys[:left])
	n += copy(room[n:], keys[right:])
	return InPlace[W]{keys, room[:n], flip, pivot, [4]int{0, left, right, len(keys)}}
}

// Continue partitions up to ChunkLimit keys, and reports whether whole blocks remain.
func (p *InPlace[W]) Continue() bool {
	block := blockBytes / int(unsafe.Sizeof(p.flip))
	blocks := min(p.gaps[2]-p.gaps[1], ChunkLimit) / block
	if a := wideAssembly[W](blocks * block); a != nil {
		a.partitionBlocks(first(p.keys), lend(&p.gaps), blocks, p.flip, p.pivot)
	} else {
		partitionBlocksGo(p.keys, &p.gaps, blocks, p.flip, p.pivot)
	}
	return p.gaps[2]-p.gaps[1] >= block
}

// Finish ends a partition that has no whole block left, and returns how many keys went left.
func (p *InPlace[W]) Finish() int {
	rest := p.held[:len(p.held)+p.gaps[2]-p.gaps[1]]
	copy(rest[len(p.held):], p.keys[p.gaps[1]:])
	return p.gaps[0] + PartitionEnds(p.keys[p.gaps[0]:p.gaps[3]], rest, p.flip, p.pivot)
}

// Abandon ends a partition early, and leaves the keys in some order.
func (p *InPlace[W]) Abandon() {
	n := copy(p.keys[p.gaps[0]:p.gaps[1]], p.held)
	copy(p.keys[p.gaps[2]:p.gaps[3]], p.held[n:])
}

func partitionBlocksGo[W keybits.Word](keys []W, gaps *[4]int, blocks int, flip, pivot W) {
	block, left, right := blockBytes/int(unsafe.Sizeof(flip)), gaps[0], gaps[3]
	for range blocks {
		at, direction := gaps[1], 1
		if gaps[1]-left <= right-gaps[2] {
			gaps[1] += block
		} else {
			at, direction = gaps[2]-1, -1
			gaps[2] -= block
		}
		for range block {
			key := keys[at]
			keys[left], keys[right-1] = key, key
			goesRight := Bit(key^flip > pivot)
			left, right, at = left+1-goesRight, right-goesRight, at+direction
		}
	}
	gaps[0], gaps[3] = left, right
}
