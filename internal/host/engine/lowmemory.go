package engine

import (
	"context"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
)

const (
	// bucketKeys is the aim for a bucket, whose keys a worker copies to sort.
	bucketKeys = 1 << 12
	// More buckets than this would miss the cache at every write.
	mostBuckets = 1 << 11
	// With this many samples for each, few buckets are twice the average.
	oversampling = 16
)

// sortInBuckets fills perm with the sorted indices of the rows from first on,
// with no copy of the keys. It is a sample sort: indices go straight to their
// buckets, which are then sorted one by one. Rows that tie compare by index, so
// no input can crowd one bucket.
func (t table[V]) sortInBuckets(e executor, perm []V, first int) error {
	buckets := min(len(perm)/bucketKeys, mostBuckets)
	splitters, bounds := t.sample(e, first, len(perm), buckets)
	table := newSearchTable(bounds)
	d := distribution{
		n:       len(perm),
		offsets: make([]int, buckets+1),
		classify: func(start int, buckets []uint16, ordered []uint64) {
			var rows [blockKeys]V
			layout.Iota(rows[:len(ordered)], first+start)
			t.read(ordered, rows[:len(ordered)])
			table.search(buckets, ordered)
			for i, bucket := range buckets {
				if bucket > 0 && bounds[bucket-1] == ordered[i] {
					buckets[i] = uint16(t.rest().breakTie(rows[i], splitters[:bucket], bounds[:bucket]))
				}
			}
		},
		move: func(start int, places []int) {
			for i, place := range places {
				perm[place] = V(first + start + i)
			}
		},
	}
	if err := d.run(e); err != nil {
		return err
	}
	return e.pool.TryRange(e.ctx, buckets, 1, func(bucket, _ int) error {
		indices := perm[d.offsets[bucket]:d.offsets[bucket+1]]
		ordered := workers.Borrow[uint64](e.pool, len(indices))
		defer ordered.Release()
		return t.sort(e.alone(), indices, ordered.Words)
	})
}

// sample picks the rows that part n rows into nearly equal buckets, and returns
// their indices and the ordered bits of their first column.
func (t table[V]) sample(e executor, first, n, buckets int) (splitters []V, bounds []uint64) {
	rows := make([]V, buckets*oversampling)
	gap := n / len(rows)
	for i := range rows {
		rows[i] = V(first + i*gap + rand.IntN(gap))
	}
	ordered := make([]uint64, len(rows))
	_ = t.sort(executor{context.Background(), e.pool}, rows, ordered) // only a context makes it fail
	for i := range buckets - 1 {
		rows[i] = rows[(i+1)*oversampling]
	}
	splitters, bounds = rows[:buckets-1], ordered[:buckets-1]
	t.read(bounds, splitters)
	return splitters, bounds
}

// breakTie counts the splitters that do not come after row, whose ordered bits equal
// the last of their bounds. t holds the columns that remain to compare.
func (t table[V]) breakTie(row V, splitters []V, bounds []uint64) int {
	below, _ := slices.BinarySearch(bounds, bounds[len(bounds)-1])
	tied := splitters[below:]
	return below + sort.Search(len(tied), func(i int) bool { return t.compare(tied[i], row) > 0 })
}
