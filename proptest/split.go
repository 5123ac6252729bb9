package proptest

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/sorttest"
)

type bucketRule int

const (
	bitFieldRule bucketRule = iota // Splitters, where keys are not unsigned
	splittersRule
	funcRule
	bucketRules
)

// A split is Buckets, and the oracle's account of them.
type split[K lanesort.Number] struct {
	lanesort.Buckets[K]
	name   string
	count  int
	bucket func(K) int
}

func (a numbers[K]) drawSplit(t *instance) split[K] {
	r := rand.New(rand.NewPCG(t.seed, 1))
	if t.buckets == bitFieldRule && a.bitField != nil {
		field := drawBitRange(r, sorttest.FormatOf[K]().Width, t.bucketBits)
		return split[K]{
			a.bitField(field.lo, field.hi), fmt.Sprintf("BitField(%d, %d)", field.lo, field.hi),
			1 << (field.hi - field.lo), func(key K) int { return int(field.of(sorttest.Bits(key))) },
		}
	}
	count := []int{1, 2, 256, 257, 1 << t.bucketBits, logUniform(r, 256), logUniform(r, 256), logUniform(r, 1<<t.bucketBits)}[r.IntN(8)]
	if t.buckets == funcRule && a.half == nil {
		hash := func(key K) int { return int(sorttest.Bits(key) * 0x9E3779B97F4A7C15 >> 32 % uint64(count)) }
		return split[K]{lanesort.BucketFunc(count, hash), fmt.Sprintf("BucketFunc(%d)", count), count, hash}
	}
	bounds := make([]K, count-1)
	for i := range bounds {
		if bounds[i] = sorttest.FromBits[K](r.Uint64()); t.n > 0 && r.IntN(4) > 0 {
			bounds[i] = a.keys[r.IntN(t.n)] // keys that equal a bound are the hard ones
		}
	}
	slices.SortFunc(bounds, a.order)
	name := fmt.Sprintf("%d splitters", len(bounds))
	if len(bounds) <= mostShown {
		name = fmt.Sprintf("Splitters(%v)", numbersOf(bounds))
	}
	return split[K]{lanesort.Splitters(slices.Clone(bounds)), name, count, func(key K) int {
		return sort.Search(len(bounds), func(i int) bool { return a.order(key, bounds[i]) < 0 })
	}}
}

func (a numbers[K]) verify(ctx context.Context, s lanesort.Sorter, t *instance) error {
	if t.op != Multisplit && t.op != MultisplitPairs {
		return a.ordered.verify(ctx, s, t)
	}
	by := a.drawSplit(t)
	if err := a.verifySplit(ctx, s, t, by); err != nil {
		return fmt.Errorf("by %s: %w", by.name, err)
	}
	return nil
}

func (a numbers[K]) verifySplit(ctx context.Context, s lanesort.Sorter, t *instance, by split[K]) error {
	buckets := mapped(a.keys, by.bucket)
	sources := Oracle(t.n, func(i, j int) int { return cmp.Compare(buckets[i], buckets[j]) })
	keys := slices.Clone(a.keys)
	var offsets []int
	var err error
	switch {
	case t.op == Multisplit:
		offsets, err = lanesort.Multisplit(ctx, s, keys, by.Buckets, a.format())
	case t.value == uint32Value:
		offsets, err = splitPairs(ctx, s, keys, by.Buckets, a.format(), sources, narrowValue)
	case t.value == int64Value:
		offsets, err = splitPairs(ctx, s, keys, by.Buckets, a.format(), sources, wideValue)
	default:
		offsets, err = splitPairs(ctx, s, keys, by.Buckets, a.format(), sources, newRecord)
	}
	if err != nil {
		return err
	}
	if err := a.expect(keys, picked(a.keys, sources)); err != nil {
		return err
	}
	want := make([]int, by.count+1)
	for _, bucket := range buckets {
		want[bucket+1]++
	}
	for i := range by.count {
		want[i+1] += want[i]
	}
	return expectEqual("offset", offsets, want)
}

func splitPairs[K lanesort.Number, V comparable](
	ctx context.Context, s lanesort.Sorter, keys []K, b lanesort.Buckets[K], format lanesort.Option, sources []int, valueOf func(int) V,
) (offsets []int, err error) {
	err = withValues(sources, valueOf, func(values []V) error {
		offsets, err = lanesort.MultisplitPairs(ctx, s, keys, values, b, format)
		return err
	})
	return offsets, err
}
