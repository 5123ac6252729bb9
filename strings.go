package lanesort

import (
	"context"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/internal/layout"
)

// runStrings carries out the job, which lacks its keys, on the host.
func (c *call) runStrings(ctx context.Context, keys []string) error {
	if c.has(optionBits) {
		return errBitsNeedUnsigned
	}
	if err := c.job.Layout.validate(len(keys)); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if len(c.job.Values.U64) > 0 {
		sortStrings(c, keys, c.job.Values.U64)
	} else {
		sortStrings(c, keys, c.job.Values.U32)
	}
	return nil
}

func sortStrings[V uint32 | uint64](c *call, keys []string, values []V) {
	l, n := layout.Layout(c.job.Layout), len(keys)
	if c.job.Op == OpPerm {
		for i := range values {
			values[i] = V(i)
		}
	}
	oldKeys, oldValues := slices.Clone(keys), slices.Clone(values)
	for s := range l.Count(n) {
		slice := l.Slice(s, n)
		perm := make([]int, slice.Len)
		for i := range perm {
			perm[i] = i
		}
		slices.SortStableFunc(perm, func(a, b int) int {
			if c.has(optionDescending) {
				a, b = b, a
			}
			return strings.Compare(keys[slice.At(a)], keys[slice.At(b)])
		})
		for i, from := range perm {
			switch {
			case c.job.Op == OpPerm:
				values[slice.At(i)] = V(l.FirstIndex(slice) + from)
			case c.job.Op == OpSort:
				keys[slice.At(i)] = oldKeys[slice.At(from)]
				if len(values) > 0 {
					values[slice.At(i)] = oldValues[slice.At(from)]
				}
			case i < c.job.K:
				values[l.TopSlice(s, c.job.K).At(i)] = V(from)
			}
		}
	}
}
