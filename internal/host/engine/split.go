package engine

import (
	"github.com/lanesort/lanesort/internal/host/compare"
	"github.com/lanesort/lanesort/internal/host/words"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/workers"
)

// split groups keys by bucket, and fills offsets. Without splitters that is a
// sort on the compared bits.
func (m numbers[W, V]) split(e executor, keys []W, values []V, splitters []W, offsets []int) error {
	if len(splitters) > 0 {
		return splitByBounds(e, keys, values, splitters, m.order, offsets)
	}
	if err := m.Sort(e, keys, values); err != nil {
		return err
	}
	start := 0
	for bucket := range offsets {
		offsets[bucket] = start
		rest := keys[start:]
		// Galloping keeps many short buckets cheap.
		start += compare.Gallop(len(rest), func(i int) bool { return int(keybits.OrderedBits(m.order, rest[i])) > bucket })
	}
	return nil
}

func splitByBounds[W keybits.Word, V value](e executor, keys []W, values []V, splitters []W, order keybits.Order, offsets []int) error {
	bounds := make([]uint64, len(splitters))
	words.OrderedBitsOf(bounds, splitters, order)
	table := newSearchTable(bounds)

	memo := workers.Borrow[uint16](e.pool, len(keys))
	defer memo.Release()
	newKeys := workers.Borrow[W](e.pool, len(keys))
	defer newKeys.Release()
	newValues := workers.Borrow[V](e.pool, len(values))
	defer newValues.Release()

	d := distribution{
		n:       len(keys),
		offsets: offsets,
		memo:    memo.Words,
		classify: func(start int, buckets []uint16, ordered []uint64) {
			words.OrderedBitsOf(ordered, keys[start:], order)
			table.search(buckets, ordered)
		},
		move: func(start int, places []int) {
			scatter(newKeys.Words, keys[start:], places)
			if len(values) > 0 {
				scatter(newValues.Words, values[start:], places)
			}
		},
	}
	if err := d.run(e); err != nil {
		return err
	}
	workers.Copy(e.pool, keys, newKeys.Words)
	workers.Copy(e.pool, values, newValues.Words)
	return nil
}

func scatter[W keybits.Word](dst, src []W, places []int) {
	for i, word := range src[:len(places)] {
		dst[places[i]] = word
	}
}
