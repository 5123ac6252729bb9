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
type Buckets[K Number] options.Buckets[K]

// BitField makes bits lo to hi-1 of a key, counting from the least significant,
// the number of its bucket. It takes from 0 to 16 bits.
func BitField[K constraints.Unsigned](lo, hi int) Buckets[K] {
	return options.BitField[K](lo, hi)
}

// Splitters makes len(bounds)+1 buckets, where bucket i holds the keys with
// bounds[i-1] <= key < bounds[i]. The comparison is [cmp.Compare], so NaN is
// below every number. Bounds never decrease; they are not copied.
func Splitters[K Number](bounds []K) Buckets[K] {
	return options.Splitters(bounds)
}

// BucketFunc makes n buckets, and f returns a key's, from 0 to n-1. A multisplit
// calls f once for each key, in order and on the caller's goroutine, before it
// moves anything.
func BucketFunc[K Number](n int, f func(K) int) Buckets[K] {
	return options.BucketFunc(n, f)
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
	split, err := options.SplitOf(&c.Settings, options.Buckets[K](b))
	if err != nil {
		return nil, err
	}
	if split.Func != nil {
		err = splitByFunc(ctx, c, keys, values, split)
	} else {
		err = splitByKey(ctx, c, keys, values, split)
	}
	if err != nil {
		return nil, err
	}
	return c.job.Offsets[: split.Count+1 : split.Count+1], nil
}

func splitByKey[K Number, V any](ctx context.Context, c *call, keys []K, values []V, split options.Split[K]) error {
	c.key[0], c.job.Splitters, c.job.Offsets = split.Key, split.Splitters, make([]int, split.Count+1)
	words.Set(&c.key[0].Words, keys)
	if job.Overlap(split.Splitters.Bytes(), values) {
		return invalid("the values overlap the splitters")
	}
	extended := c.job
	extended.Op |= job.Extended
	if err := extended.ValidateExtended(); err != nil {
		return err
	}
	return carry(ctx, c, keys, values, func() error { return c.run(ctx) })
}

// splitByFunc splits the numbers of the buckets, with the keys as a payload.
func splitByFunc[K Number, V any](ctx context.Context, c *call, keys []K, values []V, split options.Split[K]) error {
	numbers := borrow[uint16](c, len(keys))
	err := inTurn(ctx, len(keys), func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			bucket := split.Func(keys[i])
			if bucket < 0 || bucket >= split.Count {
				return invalid("key %d goes to bucket %d, outside 0 to %d", i, bucket, split.Count-1)
			}
			numbers[i] = uint16(bucket)
		}
		return nil
	})
	if err != nil {
		return err
	}
	width := bits.Len(uint(split.Count - 1))
	c.key[0] = Key{Words: Words{U16: numbers}, SkipHigh: options.MaxBucketBits - width}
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
