package engine

import (
	"strings"

	"github.com/lanesort/lanesort/internal/host"
	"github.com/lanesort/lanesort/internal/host/numeric"
	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/host/strsort"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/workers"
)

// A method is what the operations need of one type of key.
type method[K any, V value] interface {
	// Sort sorts keys, with values if there are any.
	Sort(e executor, keys []K, values []V) error
	// SortTiny sorts the slices of b that have up to some length, which it returns,
	// and reports whether those were all.
	SortTiny(b batch[K, V]) (length int, all bool)
	// Perm fills perm with the indices that sort keys.
	Perm(e executor, keys []K, perm []V) error
	// Collect adds to c the keys that pass b, until it is full, and returns how
	// many it has read. The first of them has position first.
	Collect(c candidates[K, V], keys []K, first int, b bar[K]) (_ candidates[K, V], read int)
	Borrow(pool *workers.Pool, n int) workers.Buffer[K]
}

// numbers is the method for machine words.
type numbers[W keybits.Word, V value] struct{ order keybits.Order }

func (m numbers[W, V]) Sort(e executor, keys []W, values []V) error {
	if len(keys) <= numeric.SmallLimit {
		numeric.Pairs(keys, values, m.order, nil)
		return nil
	}
	return host.Pairs(e.ctx, e.pool, keys, values, m.order)
}

func (m numbers[W, V]) Perm(e executor, keys []W, perm []V) error {
	return host.Perm(e.ctx, e.pool, keys, perm, m.order)
}

// Collect skips a block whose first key in order fails, which vector code finds.
func (m numbers[W, V]) Collect(c candidates[W, V], keys []W, first int, b bar[W]) (candidates[W, V], int) {
	var room [256]W
	barWord, view := numeric.Viewed(room[:], []W{b.key}, m.order)
	limit := view.OrderedBits(barWord[0])
	if !b.tiesPass {
		if limit == 0 {
			return c, len(keys)
		}
		limit--
	}
	for at := 0; at < len(keys); at += len(room) {
		block, _ := numeric.Viewed(room[:], keys[at:min(at+len(room), len(keys))], m.order)
		if simd.Active() != simd.Go {
			if least, _ := simd.Bounds(block, view); least > limit {
				continue
			}
		}
		var passed [len(room)]uint8
		for _, i := range passed[:findAtMost(&passed, block, view, limit)] {
			i := at + int(i)
			c.keys[c.n], c.positions[c.n] = keys[i], V(first+i)
			if c.n++; c.n == len(c.keys) {
				return c, i + 1
			}
		}
	}
	return c, len(keys)
}

// findAtMost lists the places of the words that do not exceed limit, with no branch on any.
//
//go:noinline
func findAtMost[W keybits.Word](places *[256]uint8, block []W, view simd.View[W], limit W) (n int) {
	for i, word := range block {
		places[uint8(n)] = uint8(i)
		n += simd.Bit(word&view.Mask^view.Flip <= limit)
	}
	return n
}

func (numbers[W, V]) Borrow(pool *workers.Pool, n int) workers.Buffer[W] {
	return workers.Borrow[W](pool, n)
}

// texts is the method for strings.
type texts[V value] struct{ descending bool }

func (m texts[V]) Sort(e executor, keys []string, values []V) error {
	return strsort.Pairs(e.ctx, e.pool, keys, values, m.descending)
}

func (m texts[V]) Perm(e executor, keys []string, perm []V) error {
	return strsort.Perm(e.ctx, e.pool, keys, perm, m.descending)
}

func (m texts[V]) Collect(c candidates[string, V], keys []string, first int, b bar[string]) (candidates[string, V], int) {
	passes := -1
	if m.descending {
		passes = 1
	}
	for i, key := range keys {
		if order := strings.Compare(key, b.key); order == passes || order == 0 && b.tiesPass {
			c.keys[c.n], c.positions[c.n] = key, V(first+i)
			if c.n++; c.n == len(c.keys) {
				return c, i + 1
			}
		}
	}
	return c, len(keys)
}

func (texts[V]) Borrow(pool *workers.Pool, n int) workers.Buffer[string] {
	return workers.BorrowTyped[string](pool, n)
}
