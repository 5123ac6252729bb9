package lanesort

import (
	"cmp"
	"context"

	"github.com/lanesort/lanesort/internal/host/few"
	"github.com/lanesort/lanesort/internal/host/permute"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/options"
)

// Records sorts x in place, stably. It takes each field out as a column, has s
// sort those as [PermBy] does, and then moves each record once on the host, so
// records may be wide and may hold pointers. After an error x is untouched.
//
// Up to 128 records are sorted on the host, and with no scratch, unless there is an option
// other than [Descending] or LowMemory. More need their columns, an index each,
// what PermBy needs, and up to one copy of x. [LowMemory] spares that copy, but
// then ctx cannot stop the records once they have begun to move.
func Records[T any](ctx context.Context, s Sorter, x []T, by Order[T], opts ...Option) error {
	if len(by.fields) == 0 {
		return invalid("the Order, or a part of it, is zero or has a nil function")
	}
	c, err := begin(ctx, s, OpPerm, len(x), opts)
	if err != nil {
		return err
	}
	defer c.end()
	if err := checkWrites(c, x, []byte(nil)); err != nil {
		return err
	}
	if len(x) <= few.Most && !c.Has(^(options.Descending | options.LowMemory)) {
		// An empty job shows whether s would have worked.
		c.job.Op, c.job.LowMemory = OpSort, false
		if err := c.run(ctx); err != nil {
			return err
		}
		by.sortFew(x, &c.few, c.Has(options.Descending))
		return nil
	}
	cols, err := by.columns(ctx, c, x)
	if err != nil {
		return err
	}
	perm := permute.Borrow(&c.arena, c.pool(), len(x))
	c.job.Values = perm
	if err := c.runColumns(ctx, cols); err != nil {
		return err
	}
	if l := c.job.Layout; l.Length > 0 {
		if err := cmp.Or(permute.Flatten(ctx, c.pool(), l, perm.U32), permute.Flatten(ctx, c.pool(), l, perm.U64)); err != nil {
			return err
		}
	}
	if !c.job.LowMemory {
		return permute.Apply(ctx, c.pool(), x, perm)
	}
	return permute.InPlace(context.Background(), x, perm) // an error must leave x untouched
}

func (o Order[T]) columns(ctx context.Context, c *call, x []T) ([]Column, error) {
	var all []Column
	for _, field := range o.fields {
		cols, err := field.columns(ctx, c, x)
		if err != nil {
			return nil, err
		}
		for _, col := range cols {
			col.col.Key.Descending = field.descending
			all = append(all, col)
		}
	}
	return all, nil
}

// inTurn calls body on pieces of [0, n), in order and on the caller's goroutine,
// until it fails or ctx ends. Callbacks run this way, so they need no locks.
func inTurn(ctx context.Context, n int, body func(lo, hi int) error) error {
	for lo := 0; lo < n; lo += layout.BatchKeys {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := body(lo, lo+min(layout.BatchKeys, n-lo)); err != nil {
			return err
		}
	}
	return nil
}
