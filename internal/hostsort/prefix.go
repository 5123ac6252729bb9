package hostsort

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unsafe"

	"github.com/lanesort/lanesort/internal/hostsort/numeric"
	"github.com/lanesort/lanesort/internal/keybits"
)

// A stringSort is a radix sort of indices by the strings that they point at.
// It caches the next few bytes of each string in a word, sorts those words as
// numbers, and goes deeper into each group that ties.
type stringSort[V numeric.Value] struct {
	keys []string
	flip uint64 // all ones for descending order
}

func newStringSort[V numeric.Value](keys []string, descending bool) stringSort[V] {
	if descending {
		return stringSort[V]{keys, ^uint64(0)}
	}
	return stringSort[V]{keys, 0}
}

// A prefix is prefixBytes of a string, padded with zeros, above one byte that
// counts how many are real, or is goesOn if more follow.
const (
	prefixBytes = 7
	goesOn      = prefixBytes + 1
)

// prefixOf returns the prefix of s[depth:].
func prefixOf(s string, depth int) uint64 {
	b := unsafe.Slice(unsafe.StringData(s), len(s))
	n := len(b) - depth
	switch {
	case len(b) >= 8:
		n = min(n, goesOn)
		word := binary.BigEndian.Uint64(b[depth+n-8:])
		return word<<(32-4*n)<<(32-4*n)&^0xFF | uint64(n)
	case n >= 4:
		first, last := binary.BigEndian.Uint32(b[depth:]), binary.BigEndian.Uint32(b[len(b)-4:])
		return uint64(first)<<32 | uint64(last)<<(64-8*n) | uint64(n)
	case n > 0:
		b = b[depth:]
		return uint64(b[0])<<56 | uint64(b[n/2])<<(56-8*(n/2)) | uint64(b[n-1])<<(64-8*n) | uint64(n)
	}
	return 0
}

// progress is how far the sort of one group has come.
type progress struct {
	// depth is how many leading bytes the group's strings share.
	depth int
	// patience is how many more rounds may leave most of a group still tied.
	// After that comparisons, which skip shared bytes much faster, take over.
	// It also bounds the recursion.
	patience int
}

func startOf(n int) progress { return progress{patience: bits.Len(uint(n)) / 2} }

// deeper returns the progress of a group that ties within a larger one.
func (p progress) deeper(group, parent int) progress {
	p.depth += prefixBytes
	if group > parent-parent/8 {
		p.patience--
	}
	return p
}

// load caches the prefixes of r's strings, and returns the bits in which any
// differs from like.
func (s stringSort[V]) load(r rows[uint64, V], depth int, like uint64) (differ uint64) {
	prefixes := r.keys[:len(r.values)]
	for i, index := range r.values {
		prefix := prefixOf(s.keys[index], depth)
		prefixes[i] = prefix ^ s.flip
		differ |= prefix ^ like
	}
	return differ
}

// shared returns how many leading bytes of like all the strings have, given that
// they have depth of them.
func (s stringSort[V]) shared(indices []V, like string, depth int) int {
	like = like[depth:]
	for _, index := range indices {
		if key := s.keys[index][depth:]; !strings.HasPrefix(key, like) {
			like = like[:commonPrefix(key, like)]
		}
	}
	return depth + len(like)
}

func commonPrefix(a, b string) int {
	const stride = 64
	n, i := min(len(a), len(b)), 0
	for i+stride <= n && a[i:i+stride] == b[i:i+stride] {
		i += stride
	}
	for i+8 <= n && a[i:i+8] == b[i:i+8] {
		i += 8
	}
	for i < n && a[i] == b[i] {
		i++
	}
	return i
}

// nextTie returns the first group at or after from whose prefixes tie without
// ending, or an empty one at the end.
func (s stringSort[V]) nextTie(prefixes []uint64, from int) (lo, hi int) {
	for lo = from; lo+1 < len(prefixes); lo++ {
		if prefix := prefixes[lo]; prefix == prefixes[lo+1] && uint8(prefix^s.flip) == goesOn {
			for hi = lo + 2; hi < len(prefixes) && prefixes[hi] == prefix; {
				hi++
			}
			return lo, hi
		}
	}
	return len(prefixes), len(prefixes)
}

// sort sorts r's indices on this goroutine. Its prefixes are scratch.
func (s stringSort[V]) sort(r rows[uint64, V], p progress, scratch *numeric.Scratch) {
	n := len(r.values)
	if n <= comparedStrings {
		s.insert(r.values, p.depth)
		return
	}
	if p.patience < 0 {
		Comparison[V]{Values: func(a, b V) int { return s.compare(a, b, p.depth) }}.Sort(r.values)
		return
	}
	first := s.keys[r.values[0]]
	for s.load(r, p.depth, prefixOf(first, p.depth)) == 0 {
		if len(first)-p.depth <= prefixBytes {
			return
		}
		p.depth = s.shared(r.values, first, p.depth+prefixBytes)
	}
	numeric.Pairs(r.keys, r.values, keybits.Order{}, scratch)
	for lo, hi := s.nextTie(r.keys, 0); lo < hi; lo, hi = s.nextTie(r.keys, hi) {
		s.sort(r.slice(lo, hi), p.deeper(hi-lo, n), scratch)
	}
}

// comparedStrings is the most strings that are not worth caching prefixes for.
const comparedStrings = 3

// compare orders two strings that share depth bytes.
func (s stringSort[V]) compare(a, b V, depth int) int {
	if s.flip != 0 {
		a, b = b, a
	}
	return strings.Compare(s.keys[a][depth:], s.keys[b][depth:])
}

func (s stringSort[V]) insert(indices []V, depth int) {
	for i := 1; i < len(indices); i++ {
		for j := i; j > 0 && s.compare(indices[j], indices[j-1], depth) < 0; j-- {
			indices[j], indices[j-1] = indices[j-1], indices[j]
		}
	}
}
