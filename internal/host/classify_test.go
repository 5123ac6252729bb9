package host

import (
	"math"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/job"
)

// bucketSizes splits sorted keys, and checks that their buckets ascend.
func bucketSizes(t *testing.T, keys []uint64, o keybits.Order) []int {
	t.Helper()
	var room block[uint64]
	c := new(classifier[uint64])
	c.fit(keys, o, mostBuckets)
	if c.count > maxBuckets {
		t.Fatalf("%d buckets, want at most %d", c.count, maxBuckets)
	}
	sizes, last := make([]int, c.count), uint(0)
	for part := range slices.Chunk(keys, blockKeys) {
		for _, cell := range c.cells(&room, part) {
			if c.table.bucket(cell) < last {
				t.Fatalf("bucket %d follows %d", c.table.bucket(cell), last)
			}
			last = c.table.bucket(cell)
			sizes[last]++
		}
	}
	return sizes
}

func TestBucketsAscendAndAreNotTooMany(t *testing.T) {
	for pattern := range patterns {
		bucketSizes(t, slices.Sorted(slices.Values(generate[uint64](pattern, 20_000))), keybits.Order{})
	}
}

func TestBucketsOfNormalFloatsAreEven(t *testing.T) {
	keys := make([]uint64, 50_000)
	for i := range keys {
		keys[i] = math.Float64bits(math.Erfinv(2*(float64(i)+0.5)/float64(len(keys)) - 1))
	}
	if largest := slices.Max(bucketSizes(t, keys, keybits.Order{Kind: job.Float})); largest > len(keys)/32 {
		t.Errorf("one bucket has %d of %d keys", largest, len(keys))
	}
}
