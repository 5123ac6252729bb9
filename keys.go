package lanesort

import (
	"cmp"
	"context"
	"errors"

	"github.com/lanesort/lanesort/internal/host/permute"
	"github.com/lanesort/lanesort/internal/host/words"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
	"github.com/lanesort/lanesort/job"
)

// Keys sorts keys in place, stably, in the order of [cmp.Compare]. Every key
// keeps its bits. Strings are sorted on the CPU, whichever Sorter is passed.
//
// On the CPU its scratch is one copy of numeric keys, or 40 bytes for each string.
func Keys[K cmp.Ordered](ctx context.Context, s Sorter, keys []K, opts ...Option) error {
	c, err := begin(ctx, s, OpSort, len(keys), opts)
	if err != nil {
		return err
	}
	defer c.end()
	if err := checkWrites(c, keys, []byte(nil)); err != nil {
		return err
	}
	return sortKeys(ctx, c, keys)
}

// Pairs is like [Keys], and moves values[i] with keys[i]. Values that are 32-
// or 64-bit numbers travel with their keys. Any others stay on the host, where
// they follow an index that travels instead, so they may be wide and may hold
// pointers.
//
// On the CPU, numbers that travel together need one copy of both as scratch. Values
// that stay on the host need up to one copy of them, two of the keys, and 8 bytes
// for each pair, however narrow it is. Strings need 40 bytes more each.
func Pairs[K cmp.Ordered, V any](ctx context.Context, s Sorter, keys []K, values []V, opts ...Option) error {
	c, err := begin(ctx, s, OpSort, len(keys), opts)
	if err != nil {
		return err
	}
	defer c.end()
	if err := checkPairs(c, keys, values); err != nil {
		return err
	}
	return carry(ctx, c, keys, values, func() error { return sortKeys(ctx, c, keys) })
}

// Perm fills perm, which is as long as keys, so that keys[perm[0]],
// keys[perm[1]] and so on are what [Keys] would give. It leaves keys alone.
// Under [Axis] the indices are positions along the axis. An element outside
// all [Segments] gets its own index.
//
// On the CPU its scratch is up to two copies of numeric keys, and one of perm.
func Perm[K cmp.Ordered, I Index](ctx context.Context, s Sorter, keys []K, perm []I, opts ...Option) error {
	return index(ctx, s, OpPerm, keys, 0, perm, opts)
}

// TopK fills top with the first k indices that [Perm] would give: those of the
// k smallest keys, in order, or with [Descending] the k largest. It selects, so
// a small k costs far less than a sort.
//
// k is at most len(keys), and top has k elements. Under [Axis], k is at most
// the length of the axis, and top has the shape of the keys with that axis cut
// to k. Under [Segments], k may be any count: each segment gives min(k, its length)
// flat indices, and top holds those end to end.
//
// On the CPU its scratch is 3k keys and indices for each slice in progress. If k is
// more than a third of the keys it is up to that of Perm, and an index for each key.
func TopK[K cmp.Ordered, I Index](ctx context.Context, s Sorter, keys []K, k int, top []I, opts ...Option) error {
	return index(ctx, s, OpTopK, keys, k, top, opts)
}

func index[K cmp.Ordered, I Index](ctx context.Context, s Sorter, op Op, keys []K, k int, indices []I, opts []Option) error {
	c, err := begin(ctx, s, op, len(keys), opts)
	if err != nil {
		return err
	}
	defer c.end()
	if job.Overlap(keys, indices) {
		return invalid("the keys overlap the indices")
	}
	c.job.K = k
	if err := setIndices(c, len(keys), indices); err != nil {
		return err
	}
	return sortKeys(ctx, c, keys)
}

// sortKeys completes the job with its one column of keys, and runs it.
func sortKeys[K cmp.Ordered](ctx context.Context, c *call, keys []K) error {
	if isString[K]() {
		if err := c.Order(&c.key[0], 0); err != nil {
			return err
		}
		return c.runStrings(ctx, viewAs[string](keys), c.key[0].Descending)
	}
	words.Set(&c.key[0].Words, keys)
	c.key[0].Kind = kindOf[K]()
	if err := c.Order(&c.key[0], bitsOf[K]()); err != nil {
		return err
	}
	return c.run(ctx)
}

// setIndices makes indices the result of a job of n keys.
func setIndices[I Index](c *call, n int, indices []I) error {
	if err := c.job.ValidateIndices(n, len(indices), largestOf[I]()); err != nil {
		return err
	}
	words.Set(&c.job.Values, indices)
	return checkWrites(c, indices, []byte(nil))
}

func checkPairs[K, V any](c *call, keys []K, values []V) error {
	if len(values) != len(keys) {
		return invalid("%d values for %d keys", len(values), len(keys))
	}
	return checkWrites(c, keys, values)
}

// carry calls run, which moves keys, with values as the job's payload. If they
// cannot be, indices stand for them, and they follow on the host.
func carry[K cmp.Ordered, V any](ctx context.Context, c *call, keys []K, values []V, run func() error) error {
	switch {
	case bitsOf[V]() == 0:
		return run()
	case isPayload[V]():
		words.Set(&c.job.Values, values)
		return run()
	}
	if err := c.carryIndices(ctx, len(keys)); err != nil {
		return err
	}
	if !permute.Stoppable(ctx, values) {
		err := run()
		if errors.Is(err, ErrInvalid) {
			return err
		}
		// The keys may have moved even after an error.
		return cmp.Or(err, permute.Apply(context.Background(), c.pool(), values, c.job.Values))
	}
	// Once ctx has ended, the keys can be put back far sooner than the values could follow.
	old := borrow[K](c, len(keys))
	if err := c.pool().ForRange(ctx, len(keys), layout.BatchKeys, func(lo, hi int) { copy(old[lo:hi], keys[lo:hi]) }); err != nil {
		return err
	}
	err := run()
	if err == nil {
		err = permute.Apply(ctx, c.pool(), values, c.job.Values)
	}
	if err != nil {
		workers.Copy(c.pool(), keys, old)
	}
	return err
}

// carryIndices makes the indices of n keys the job's payload.
func (c *call) carryIndices(ctx context.Context, n int) error {
	c.job.Values = permute.Borrow(&c.arena, c.pool(), n)
	return cmp.Or(permute.Identity(ctx, c.pool(), c.job.Values.U32, 0), permute.Identity(ctx, c.pool(), c.job.Values.U64, 0))
}
