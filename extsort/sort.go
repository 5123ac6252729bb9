package extsort

import (
	"bytes"
	"context"
	"math/rand/v2"
	"sort"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/host/numeric"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/workers"
)

// An index is the offsets of records in data, and a code for each. It is sorted
// by its codes, and then each group that ties is coded again, deeper in its keys.
type index struct {
	data    []byte
	offsets []uint32
	codes   []uint64
}

func (x index) slice(lo, hi int) index { return index{x.data, x.offsets[lo:hi], x.codes[lo:hi]} }

func (x index) key(i, depth int) []byte { return keyAt(x.data, int(x.offsets[i]))[depth:] }

// pivot is a random key, so that no input can count on a poor one.
func (x index) pivot(depth int) []byte { return x.key(rand.IntN(len(x.offsets)), depth) }

// A backend is a Sorter, and the goroutines that go with it.
type backend struct {
	sorter lanesort.Sorter
	pool   *workers.Pool
}

// grain is about how many records one worker takes at a time. A longer group
// of ties goes back to the Sorter.
const grain = 1 << 15

// sort sorts x, whose keys share depth bytes, on all workers.
func (b backend) sort(ctx context.Context, x index, depth int) error {
	pivot := x.pivot(depth)
	if err := b.pool.ForRange(ctx, len(x.codes), grain, func(lo, hi int) { x.slice(lo, hi).encode(depth, pivot) }); err != nil {
		return err
	}
	if err := lanesort.Pairs(ctx, b.sorter, x.codes, x.offsets); err != nil {
		return err
	}
	parts, long := x.divide()
	err := b.pool.For(ctx, len(parts), func(i int) {
		scratch := workers.Take[numeric.Scratch](b.pool, grain*indexBytes)
		defer scratch.Release()
		parts[i].breakTies(depth, &scratch.Value)
	})
	for _, group := range long {
		if err == nil && undecided(group.codes[0]) {
			err = b.sort(ctx, group, depth+covered(group.codes[0]))
		}
	}
	return err
}

// divide cuts x, which is sorted by its codes, into parts that hold whole
// groups of ties, and the long groups between them.
func (x index) divide() (parts, long []index) {
	for n := len(x.codes); n > grain; n = len(x.codes) {
		code := x.codes[grain]
		lo := sort.Search(grain, func(i int) bool { return x.codes[i] >= code })
		hi := sort.Search(n, func(i int) bool { return x.codes[i] > code })
		if hi-lo > grain {
			parts, long = append(parts, x.slice(0, lo)), append(long, x.slice(lo, hi))
		} else {
			parts = append(parts, x.slice(0, hi))
		}
		x = x.slice(hi, n)
	}
	return append(parts, x), long
}

// comparedRecords is the most records that are not worth coding.
const comparedRecords = 4

// sortAlone sorts x, whose keys share depth bytes, on this goroutine.
func (x index) sortAlone(depth int, scratch *numeric.Scratch) {
	if len(x.offsets) <= comparedRecords {
		for i := 1; i < len(x.offsets); i++ {
			for j := i; j > 0 && bytes.Compare(x.key(j, depth), x.key(j-1, depth)) < 0; j-- {
				x.offsets[j], x.offsets[j-1] = x.offsets[j-1], x.offsets[j]
			}
		}
		return
	}
	x.encode(depth, x.pivot(depth))
	numeric.Pairs(x.codes, x.offsets, keybits.Order{}, scratch)
	x.breakTies(depth, scratch)
}

// breakTies sorts each group of x whose codes, made at depth, leave it undecided.
func (x index) breakTies(depth int, scratch *numeric.Scratch) {
	fetched := 0
	for lo := 0; lo+1 < len(x.codes); lo++ {
		code := x.codes[lo]
		if code != x.codes[lo+1] || !undecided(code) {
			continue
		}
		hi := lo + 2
		for hi < len(x.codes) && x.codes[hi] == code {
			hi++
		}
		deeper := depth + covered(code)
		if hi > fetched && hi-lo < prefetchLead && len(x.codes) > cachedRecords {
			fetched = lo + x.slice(lo, len(x.codes)).prefetchTies(deeper)
		}
		x.slice(lo, hi).sortAlone(deeper, scratch)
		lo = hi - 1
	}
}

// cachedRecords is about how many records stay in the cache once they are coded.
const cachedRecords = 1024

// prefetchTies prefetches the next few records that tie, and returns how far it looked.
// Short groups would otherwise each wait for memory in turn.
func (x index) prefetchTies(depth int) int {
	var tied [prefetchLead + 2]uint32
	i, count := 1, 0
	for ; i < len(x.codes) && count < prefetchLead; i++ {
		if x.codes[i] == x.codes[i-1] && undecided(x.codes[i]) {
			tied[count], tied[count+1] = x.offsets[i-1], x.offsets[i]
			count += 2
		}
	}
	prefetch(x.data, tied[:count], depth)
	return i
}
