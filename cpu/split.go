package cpu

import (
	"github.com/lanesort/lanesort/internal/host/compare"
	"github.com/lanesort/lanesort/internal/host/words"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/workers"
)

// splitByBits is a sort on the compared bits.
func (t *task[W, V]) splitByBits(c crew) error {
	if err := sortPairs(c, t.keys, t.values, t.order); err != nil {
		return err
	}
	start := 0
	for bucket := range t.job.Offsets {
		t.job.Offsets[bucket] = start
		rest := t.keys[start:]
		// Galloping keeps many short buckets cheap.
		start += compare.Gallop(len(rest), func(i int) bool { return int(keybits.OrderedBits(t.order, rest[i])) > bucket })
	}
	return nil
}

func (t *task[W, V]) splitByBounds(c crew, splitters []W) error {
	keys, values, order := t.keys, t.values, t.order
	bounds := make([]uint64, len(splitters))
	words.OrderedBitsOf(bounds, splitters, order)
	table := newSearchTable(bounds)

	memo := workers.Borrow[uint16](c.pool, len(keys))
	defer memo.Release()
	newKeys := workers.Borrow[W](c.pool, len(keys))
	defer newKeys.Release()
	newValues := workers.Borrow[V](c.pool, len(values))
	defer newValues.Release()

	d := distribution{
		n:       len(keys),
		offsets: t.job.Offsets,
		memo:    memo.Words,
		classify: func(start int, buckets []uint16, ranks []uint64) {
			words.OrderedBitsOf(ranks, keys[start:], order)
			table.search(buckets, ranks)
		},
		move: func(start int, places []int) {
			scatter(newKeys.Words, keys[start:], places)
			if len(values) > 0 {
				scatter(newValues.Words, values[start:], places)
			}
		},
	}
	if err := d.run(c); err != nil {
		return err
	}
	c.finish(len(keys), func(lo, hi int) {
		copy(keys[lo:hi], newKeys.Words[lo:hi])
		copy(part(values, lo, hi), part(newValues.Words, lo, hi))
	})
	return nil
}

func scatter[W keybits.Word](dst, src []W, places []int) {
	for i, word := range src[:len(places)] {
		dst[places[i]] = word
	}
}
