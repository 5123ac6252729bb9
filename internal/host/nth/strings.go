package nth

import (
	"context"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/internal/host/strsort"
	"github.com/lanesort/lanesort/internal/workers"
)

// String returns the key that a sort would put at position k.
func String(pool *workers.Pool, keys []string, k int) string {
	sorted := func(keys []string) []string {
		_ = strsort.Sort(context.Background(), pool, keys, false) // only a context makes it fail
		return keys
	}
	for b := range brackets(len(keys), k) {
		sample := make([]string, b.samples)
		takeSample(sample, keys)
		sample = sorted(sample)
		lo, hi, open := "", sample[min(b.hi, b.samples-1)], b.hi >= b.samples
		if b.lo >= 0 {
			lo = sample[b.lo]
		}
		within := band[string]{kept: make([]string, b.room(len(keys)))}
		eachBatch(pool, len(keys), func(start, end int) { siftStrings(&within, keys[start:end], lo, hi, open) })
		if key, _, found := within.find(k, lo, hi, func(keys []string, k int) (string, int) { return String(pool, keys, k), 0 }); found {
			return key
		}
	}
	return sorted(slices.Clone(keys))[k]
}

// siftStrings adds keys to the band from lo to hi or, if it is open, from lo on.
func siftStrings(b *band[string], keys []string, lo, hi string, open bool) {
	var room [256]string
	for block := range slices.Chunk(keys, len(room)) {
		below, atLo, between, atHi := 0, 0, room[:0], 0
		for _, key := range block {
			switch order := strings.Compare(key, lo); {
			case order < 0:
				below++
			case order == 0:
				atLo++
			case !open && key >= hi:
				if key == hi {
					atHi++
				}
			default:
				between = append(between, key)
			}
		}
		b.add(below, atLo, between, atHi)
	}
}
