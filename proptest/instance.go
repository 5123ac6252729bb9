package proptest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lanesort/lanesort"
)

// An instance is a call with its data.
type instance struct {
	choices
	columns []column
	division
	bits *bitRange
	k    int
}

// mostShown is the longest input that a failure prints.
const mostShown = 40

func (t *instance) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s of %d", opNames[t.op], t.n)
	for _, col := range t.columns {
		fmt.Fprintf(&b, " [%s]", col.describe(t.n <= mostShown))
	}
	if t.op&(Pairs|MultisplitPairs|SortWith) != 0 {
		fmt.Fprintf(&b, " with %s values", valueNames[t.value])
	}
	if t.op&indexes != 0 {
		fmt.Fprintf(&b, " into %s", indexNames[t.index])
	}
	if t.op&selects != 0 {
		fmt.Fprintf(&b, ", k = %d", t.k)
	}
	for i, set := range []bool{t.descending, t.nanLast, t.nanFirst, t.lowMemory} {
		if set {
			b.WriteString([]string{", Descending", ", NaNLast", ", NaNFirst", ", LowMemory"}[i])
		}
	}
	if t.bits != nil {
		fmt.Fprintf(&b, ", Bits(%d, %d)", t.bits.lo, t.bits.hi)
	}
	return b.String() + t.division.String()
}

func (t *instance) options() []lanesort.Option {
	opts := []lanesort.Option{t.option(t.index)}
	if t.descending {
		opts = append(opts, lanesort.Descending())
	}
	if t.nanLast {
		opts = append(opts, lanesort.NaNLast())
	}
	if t.nanFirst {
		opts = append(opts, lanesort.NaNFirst())
	}
	if t.op&onTables == 0 {
		opts = append(opts, t.columns[0].keys.format())
	}
	if t.lowMemory {
		opts = append(opts, lanesort.LowMemory())
	}
	if t.bits != nil {
		opts = append(opts, lanesort.Bits(t.bits.lo, t.bits.hi))
	}
	return opts
}

func (t *instance) verify(ctx context.Context, s lanesort.Sorter) error {
	var err error
	switch t.op {
	case Records:
		err = t.verifyRecords(ctx, s)
	case SortWith:
		err = t.verifySortWith(ctx, s)
	default:
		err = t.columns[0].keys.verify(ctx, s, t)
	}
	if err != nil {
		return fmt.Errorf("%v: %w", t, err)
	}
	return nil
}

func (a ordered[K]) verify(ctx context.Context, s lanesort.Sorter, t *instance) error {
	keys := slices.Clone(a.keys)
	if t.op&indexes != 0 {
		if err := a.verifyIndices(ctx, s, t, keys); err != nil {
			return err
		}
		return a.expect(keys, a.keys)
	}
	sources := t.wantSources()
	var err error
	switch {
	case t.op == Keys:
		err = lanesort.Keys(ctx, s, keys, t.options()...)
	case t.value == uint32Value:
		err = withValues(sources, narrowValue, func(v []uint32) error { return lanesort.Pairs(ctx, s, keys, v, t.options()...) })
	case t.value == int64Value:
		err = withValues(sources, wideValue, func(v []namedInt) error { return lanesort.Pairs(ctx, s, keys, v, t.options()...) })
	default:
		err = withValues(sources, newRecord, func(v []record) error { return lanesort.Pairs(ctx, s, keys, v, t.options()...) })
	}
	if err != nil {
		return err
	}
	return a.expect(keys, picked(a.keys, sources))
}

func (a ordered[K]) verifyIndices(ctx context.Context, s lanesort.Sorter, t *instance, keys []K) error {
	switch t.index {
	case int32Index:
		return verifyIndices[K, int32](ctx, s, t, keys)
	case uint32Index:
		return verifyIndices[K, uint32](ctx, s, t, keys)
	case uint64Index:
		return verifyIndices[K, uint64](ctx, s, t, keys)
	}
	return verifyIndices[K, int](ctx, s, t, keys)
}

func verifyIndices[K cmp.Ordered, I lanesort.Index](ctx context.Context, s lanesort.Sorter, t *instance, keys []K) error {
	if t.op&onTables != 0 {
		return verifyTable[I](ctx, s, t)
	}
	return withIndices(t.wantIndices(), func(indices []I) error {
		if t.op == TopK {
			return lanesort.TopK(ctx, s, keys, t.k, indices, t.options()...)
		}
		return lanesort.Perm(ctx, s, keys, indices, t.options()...)
	})
}
