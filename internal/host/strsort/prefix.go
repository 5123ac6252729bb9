package strsort

import (
	"context"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unsafe"

	"github.com/lanesort/lanesort/internal/host/compare"
	"github.com/lanesort/lanesort/internal/host/numeric"
	"github.com/lanesort/lanesort/internal/host/permute"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/workers"
)

// A stringSort is a radix sort of indices by the strings that they point at.
// It caches the next few bytes of each string in a word, sorts those words as
// numbers, and goes deeper into each group that ties.
type stringSort[V permute.Index] struct {
	keys []string
	flip uint64 // all ones for descending order
}

func newStringSort[V permute.Index](keys []string, descending bool) stringSort[V] {
	if descending {
		return stringSort[V]{keys, ^uint64(0)}
	}
	return stringSort[V]{keys, 0}
}

// rows are indices of strings, and their prefixes.
type rows[V permute.Index] struct {
	keys   []uint64
	values []V
}

func (r rows[V]) slice(lo, hi int) rows[V] { return rows[V]{r.keys[lo:hi], r.values[lo:hi]} }

// A prefix is prefixBytes of a string, padded with zeros, above one byte that
// counts how many are real, or is goesOn if more follow.
const (
	prefixBytes = 7
	goesOn      = prefixBytes + 1
)

// Prefix returns the prefix of s[depth:].
func Prefix(s string, depth int) uint64 {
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

// guessStem returns what a few of the strings have in common after depth, if
// that is long enough to be worth skipping.
func (s stringSort[V]) guessStem(indices []V, depth int) string {
	const samples, shortest = 8, 3
	stem := s.keys[indices[0]][depth:]
	for i := len(indices) - 1; i > 0; i -= len(indices)/samples + 1 {
		if stem = stem[:commonPrefix(stem, s.keys[indices[i]][depth:])]; len(stem) < shortest {
			return ""
		}
	}
	return stem
}

// load caches the prefixes that follow stem, which starts at depth. If some
// string lacks the stem, it only returns how much of it they all have.
func (s stringSort[V]) load(r rows[V], depth int, stem string) (shared int) {
	prefixes, end := r.keys[:len(r.values)], depth+len(stem)
	for i, index := range r.values {
		if len(prefixes) > warmStrings && i%warmStrings == 0 {
			s.warm(r.values[i:min(i+warmStrings, len(prefixes))], depth)
		}
		key := s.keys[index]
		if stem != "" && !strings.HasPrefix(key[depth:], stem) {
			stem = stem[:commonPrefix(stem, key[depth:])]
		} else if end == depth+len(stem) {
			prefixes[i] = Prefix(key, end) ^ s.flip
		}
	}
	return len(stem)
}

// warmStrings is how many strings are fetched into the cache at a time.
const warmStrings = 128

// warm reads a byte of each string at depth, only to bring it into the cache.
// Its loops are so short that the processor has many misses under way at once.
// The result keeps the compiler from dropping them.
//
//go:noinline
func (s stringSort[V]) warm(indices []V, depth int) (sum byte) {
	var keys [warmStrings]string
	for i, index := range indices[:min(len(indices), warmStrings)] {
		keys[i] = s.keys[index]
	}
	for _, key := range keys[:len(indices)] {
		if uint(depth) < uint(len(key)) {
			sum += key[depth]
		}
	}
	return sum
}

// warmTies warms the strings that tie among the next few, and returns how many
// those were. Small groups alone would each wait for memory in turn.
func (s stringSort[V]) warmTies(r rows[V], depth int) int {
	var tied [warmStrings]V
	n, count := min(len(r.keys), warmStrings), 0
	for i, prefix := range r.keys[:n] {
		if uint8(prefix^s.flip) == goesOn && (prefix == r.keys[max(i-1, 0)] || prefix == r.keys[min(i+1, n-1)]) {
			tied[count] = r.values[i]
			count++
		}
	}
	s.warm(tied[:count], depth)
	return n
}

func commonPrefix(a, b string) int {
	const stride = 64
	n, i := min(len(a), len(b)), 0
	if n >= stride && a[:n] == b[:n] { // at once, if they share their memory
		return n
	}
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
func (s stringSort[V]) sort(r rows[V], p progress, scratch *numeric.Scratch) {
	n := len(r.values)
	if n <= comparedStrings {
		s.insert(r.values, p.depth)
		return
	}
	if p.patience < 0 {
		s.comparison(context.Background(), p.depth).Sort(workers.Default(), r.values)
		return
	}
	stem := s.guessStem(r.values, p.depth)
	if shared := s.load(r, p.depth, stem); shared < len(stem) {
		stem = stem[:shared]
		s.load(r, p.depth+shared, "")
	}
	p.depth += len(stem)
	if !slices.ContainsFunc(r.keys, func(prefix uint64) bool { return prefix != s.flip }) {
		return // every string ends with the stem
	}
	numeric.Pairs(r.keys, r.values, keybits.Order{}, scratch)
	s.eachTie(r, p.depth, n, func(group rows[V]) { s.sort(group, p.deeper(len(group.keys), n), scratch) })
}

// cachedStrings is about how many strings stay in the cache after load.
const cachedStrings = 1024

// eachTie calls sort on each group of r that needs to go deeper. The prefixes
// were loaded at depth, for parent strings in all.
func (s stringSort[V]) eachTie(r rows[V], depth, parent int, sort func(group rows[V])) {
	warmed := 0
	for lo, hi := s.nextTie(r.keys, 0); lo < hi; lo, hi = s.nextTie(r.keys, hi) {
		if parent > cachedStrings && hi > warmed && hi-lo <= warmStrings {
			warmed = lo + s.warmTies(r.slice(lo, len(r.keys)), depth+prefixBytes)
		}
		sort(r.slice(lo, hi))
	}
}

// comparedStrings is the most strings that are not worth caching prefixes for.
const comparedStrings = 5

// compare orders two strings that share depth bytes.
func (s stringSort[V]) compare(a, b V, depth int) int {
	if s.flip != 0 {
		a, b = b, a
	}
	return strings.Compare(s.keys[a][depth:], s.keys[b][depth:])
}

func (s stringSort[V]) comparison(ctx context.Context, depth int) compare.Comparison[V, compare.ByValue] {
	return compare.Comparison[V, compare.ByValue]{Context: ctx, Values: func(a, b V) int { return s.compare(a, b, depth) }}
}

func (s stringSort[V]) insert(indices []V, depth int) {
	for i := 1; i < len(indices); i++ {
		for j := i; j > 0 && s.compare(indices[j], indices[j-1], depth) < 0; j-- {
			indices[j], indices[j-1] = indices[j-1], indices[j]
		}
	}
}
