package lanesort

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/lanesort/lanesort/internal/host/permute"
	"github.com/lanesort/lanesort/internal/layout"
)

// An Order compares records by one or more of their fields. It never changes,
// so one Order can serve many sorts at once.
type Order[T any] struct{ fields []recordField[T] }

type recordField[T any] struct {
	columns    func(ctx context.Context, c *call, x []T) ([]Column, error)
	descending bool
}

// By orders records by the key that f returns. A sort calls f once for each
// record, on the caller's goroutine.
func By[T any, K cmp.Ordered](f func(*T) K) Order[T] {
	if f == nil {
		return Order[T]{}
	}
	return orderOf(func(ctx context.Context, c *call, x []T) ([]Column, error) {
		keys := borrow[K](c, len(x))
		err := inTurn(ctx, len(x), func(lo, hi int) error {
			for i := lo; i < hi; i++ {
				keys[i] = f(&x[i])
			}
			return nil
		})
		return []Column{Col(keys)}, err
	})
}

// ByTime is [By] for instants of any year, to the nanosecond. It reads the wall
// clock: zones and monotonic readings play no part.
func ByTime[T any](f func(*T) time.Time) Order[T] {
	if f == nil {
		return Order[T]{}
	}
	return orderOf(func(ctx context.Context, c *call, x []T) ([]Column, error) {
		seconds, nanoseconds := borrow[int64](c, len(x)), borrow[int32](c, len(x))
		err := inTurn(ctx, len(x), func(lo, hi int) error {
			for i := lo; i < hi; i++ {
				t := f(&x[i])
				seconds[i], nanoseconds[i] = t.Unix(), int32(t.Nanosecond())
			}
			return nil
		})
		return []Column{Col(seconds), Col(nanoseconds)}, err
	})
}

func orderOf[T any](columns func(context.Context, *call, []T) ([]Column, error)) Order[T] {
	return Order[T]{[]recordField[T]{{columns: columns}}}
}

// Desc flips the direction of every field in o. Ties keep their input order.
func (o Order[T]) Desc() Order[T] {
	fields := slices.Clone(o.fields)
	for i := range fields {
		fields[i].descending = !fields[i].descending
	}
	return Order[T]{fields}
}

// Then breaks the ties of o with next.
func (o Order[T]) Then(next Order[T]) Order[T] {
	if len(o.fields) == 0 || len(next.fields) == 0 {
		return Order[T]{}
	}
	return Order[T]{slices.Concat(o.fields, next.fields)}
}

// Records sorts x in place, stably. It takes each field out as a column, has s
// sort those as [PermBy] does, and then moves each record once on the host, so
// records may be wide and may hold pointers. After an error x is untouched.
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
	if c.job.LowMemory {
		return permute.Apply(context.Background(), c.pool().Alone(), x, perm) // in place
	}
	return permute.Apply(ctx, c.pool(), x, perm)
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
