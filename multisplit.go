package lanesort

import (
	"context"
	"math/bits"

	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/internal/host/permute"
	"github.com/lanesort/lanesort/internal/host/words"
	"github.com/lanesort/lanesort/internal/options"
	"github.com/lanesort/lanesort/job"
)

// Buckets assigns each key to one of 1 to 65,536 buckets.
type Buckets[K Number] struct {
	rule   bucketRule
	count  int
	lo, hi int
	bounds []K
	f      func(K) int
}

const maxBucketBits = 16

type bucketRule uint8

const (
	byBitField bucketRule = iota + 1
	bySplitters
	byFunc
)

// BitField makes bits lo to hi-1 of a key, counting from the least significant,
// the number of its bucket. It takes from 0 to 16 bits.
func BitField[K constraints.Unsigned](lo, hi int) Buckets[K] {
	return Buckets[K]{rule: byBitField, lo: lo, hi: hi}
}

// Splitters makes len(bounds)+1 buckets, where bucket i holds the keys with
// bounds[i-1] <= key < bounds[i]. The comparison is [cmp.Compare], so NaN is
// below every number. Bounds never decrease; they are not copied.
func Splitters[K Number](bounds []K) Buckets[K] {
	return Buckets[K]{rule: bySplitters, count: len(bounds) + 1, bounds: bounds}
}

// BucketFunc makes n buckets, and f returns a key's, from 0 to n-1. A multisplit
// calls f once for each key, in order and on the caller's goroutine, before it
// moves anything.
func BucketFunc[K Number](n int, f func(K) int) Buckets[K] {
	return Buckets[K]{rule: byFunc, count: n, f: f}
}

// Multisplit groups keys by bucket, in place. Within a bucket they keep their
// input order. Bucket i ends up as keys[offsets[i]:offsets[i+1]].
//
// On the CPU its scratch is one copy of the keys and, for each key however narrow,
// 2 bytes more with [Splitters] or up to 12 with [BucketFunc].
//
// With Splitters it takes [Float16] or [BFloat16], for keys and bounds alike. Any
// other option gives [ErrInvalid].
func Multisplit[K Number](ctx context.Context, s Sorter, keys []K, b Buckets[K], opts ...Option) (offsets []int, err error) {
	return MultisplitPairs(ctx, s, keys, make([]struct{}, len(keys)), b, opts...)
}

// MultisplitPairs is like [Multisplit], and moves values[i] with keys[i] as
// [Pairs] does.
func MultisplitPairs[K Number, V any](ctx context.Context, s Sorter, keys []K, values []V, b Buckets[K], opts ...Option) (offsets []int, err error) {
	c, err := begin(ctx, s, OpSplit, len(keys), opts)
	if err != nil {
		return nil, err
	}
	defer c.end()
	if err := checkPairs(c, keys, values); err != nil {
		return nil, err
	}
	count, err := b.check()
	if err != nil {
		return nil, err
	}
	if c.Has(options.Halves) && b.rule != bySplitters {
		return nil, invalid("a multisplit takes Float16 and BFloat16 only with Splitters")
	}
	if b.rule == byFunc {
		err = splitByFunc(ctx, c, keys, values, b)
	} else {
		err = splitByKey(ctx, c, keys, values, b, count)
	}
	if err != nil {
		return nil, err
	}
	return c.job.Offsets[: count+1 : count+1], nil
}

// check returns the number of buckets.
func (b *Buckets[K]) check() (int, error) {
	switch {
	case b.rule == 0 || b.rule == byFunc && b.f == nil:
		return 0, invalid("the Buckets are zero or have a nil function")
	case b.rule != byBitField && (b.count < 1 || b.count > job.MaxBuckets):
		return 0, invalid("%d buckets, outside 1 to %d", b.count, job.MaxBuckets)
	case b.rule != byBitField:
		return b.count, nil
	}
	if err := options.CheckBitRange(b.lo, b.hi, bitsOf[K]()); err != nil {
		return 0, err
	}
	if b.hi-b.lo > maxBucketBits {
		return 0, invalid("a field of %d bits; the limit is %d", b.hi-b.lo, maxBucketBits)
	}
	return 1 << (b.hi - b.lo), nil
}

func splitByKey[K Number, V any](ctx context.Context, c *call, keys []K, values []V, b Buckets[K], count int) error {
	c.key[0], c.job.Splitters = Key{Words: words.Of(keys), Kind: kindOf[K]()}, words.Of(b.bounds)
	if err := c.Order(&c.key[0], bitsOf[K]()); err != nil {
		return err
	}
	if len(b.bounds) == 0 { // Splitters without bounds are an empty bit field
		c.key[0].Kind, c.key[0].SkipLow, c.key[0].SkipHigh = Unsigned, b.lo, bitsOf[K]()-b.hi
	}
	if job.Overlap(b.bounds, values) {
		return invalid("the values overlap the splitters")
	}
	c.job.Offsets = make([]int, count+1)
	extended := c.job
	extended.Op |= job.Extended
	if err := extended.ValidateExtended(); err != nil {
		return err
	}
	return carry(ctx, c, keys, values, func() error { return c.run(ctx) })
}

// splitByFunc splits the numbers of the buckets, with the keys as a payload.
func splitByFunc[K Number, V any](ctx context.Context, c *call, keys []K, values []V, b Buckets[K]) error {
	numbers := borrow[uint16](c, len(keys))
	err := inTurn(ctx, len(keys), func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			bucket := b.f(keys[i])
			if bucket < 0 || bucket >= b.count {
				return invalid("key %d goes to bucket %d, outside 0 to %d", i, bucket, b.count-1)
			}
			numbers[i] = uint16(bucket)
		}
		return nil
	})
	if err != nil {
		return err
	}
	width := bits.Len(uint(b.count - 1))
	c.key[0] = Key{Words: Words{U16: numbers}, SkipHigh: maxBucketBits - width}
	c.job.Offsets = make([]int, 1<<width+1)
	if bitsOf[V]() == 0 && isPayload[K]() {
		words.Set(&c.job.Values, keys)
		return c.run(ctx)
	}
	if err := c.carryIndices(ctx, len(keys)); err != nil {
		return err
	}
	if err := c.run(ctx); err != nil {
		return err
	}
	return permute.ApplyBoth(ctx, c.pool(), keys, values, c.job.Values)
}
