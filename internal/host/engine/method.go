package engine

import (
	"math/bits"
	"strings"

	"github.com/lanesort/lanesort/internal/host"
	"github.com/lanesort/lanesort/internal/host/numeric"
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

func (m numbers[W, V]) Collect(c candidates[W, V], keys []W, first int, b bar[W]) (candidates[W, V], int) {
	const blockKeys = 1024
	o := numeric.OrderingOf[W](&m.order)
	limit := o.Bits(b.key)
	if !b.tiesPass {
		if limit == 0 {
			return c, len(keys)
		}
		limit--
	}
	var marks [blockKeys / 64]uint64
	for at := 0; at < len(keys); at += blockKeys {
		block := keys[at:min(at+blockKeys, len(keys))]
		o.MarkAtMost(marks[:], block, limit)
		for w, word := range marks[:(len(block)+63)/64] {
			for ; word != 0; word &= word - 1 {
				i := at + 64*w + bits.TrailingZeros64(word)
				c.keys[c.n], c.positions[c.n] = keys[i], V(first+i)
				if c.n++; c.n == len(c.keys) {
					return c, i + 1
				}
			}
		}
	}
	return c, len(keys)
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
