package options

import (
	"cmp"
	"unsafe"

	"github.com/lanesort/lanesort/internal/host/words"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/job"
)

// Buckets is the underlying type of lanesort.Buckets.
type Buckets[K cmp.Ordered] = struct {
	rule   bucketRule
	count  int
	lo, hi int
	bounds []K
	f      func(K) int
}

// MaxBucketBits is the width of the number of a bucket.
const MaxBucketBits = 16

type bucketRule uint8

const (
	byBitField bucketRule = iota + 1
	bySplitters
	byFunc
)

// BitField returns the buckets of lanesort.BitField.
func BitField[K cmp.Ordered](lo, hi int) Buckets[K] {
	return Buckets[K]{rule: byBitField, lo: lo, hi: hi}
}

// Splitters returns the buckets of lanesort.Splitters.
func Splitters[K cmp.Ordered](bounds []K) Buckets[K] {
	return Buckets[K]{rule: bySplitters, count: len(bounds) + 1, bounds: bounds}
}

// BucketFunc returns the buckets of lanesort.BucketFunc.
func BucketFunc[K cmp.Ordered](n int, f func(K) int) Buckets[K] {
	return Buckets[K]{rule: byFunc, count: n, f: f}
}

// A Split is valid Buckets, as the fields of a job or else as a function.
type Split[K cmp.Ordered] struct {
	Count     int
	Key       job.Key // without its words
	Splitters job.Words
	Func      func(K) int
}

// SplitOf checks b, and applies the settings. The order of splitters is left to the
// job's own validation.
func SplitOf[K cmp.Ordered](s *Settings, b Buckets[K]) (split Split[K], err error) {
	width := 8 * int(unsafe.Sizeof(b.bounds[0]))
	switch {
	case b.rule == 0 || b.rule == byFunc && b.f == nil:
		return split, invalid("the Buckets are zero or have a nil function")
	case b.rule != bySplitters && s.Has(Halves):
		return split, invalid("a multisplit takes Float16 and BFloat16 only with Splitters")
	case b.rule == byBitField:
		if err := CheckBitRange(b.lo, b.hi, width); err != nil {
			return split, err
		}
		if b.hi-b.lo > MaxBucketBits {
			return split, invalid("a field of %d bits; the limit is %d", b.hi-b.lo, MaxBucketBits)
		}
		return Split[K]{Count: 1 << (b.hi - b.lo), Key: job.Key{SkipLow: b.lo, SkipHigh: width - b.hi}}, nil
	case b.count < 1 || b.count > job.MaxBuckets:
		return split, invalid("%d buckets, outside 1 to %d", b.count, job.MaxBuckets)
	}
	split = Split[K]{Count: b.count, Key: job.Key{Kind: keybits.KindOf[K]()}, Splitters: words.Of(b.bounds), Func: b.f}
	err = s.Order(&split.Key, width)
	if len(b.bounds) == 0 { // as an empty bit field
		split.Key = job.Key{SkipHigh: width}
	}
	return split, err
}
