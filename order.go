package lanesort

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/lanesort/lanesort/internal/host/engine"
	"github.com/lanesort/lanesort/internal/host/few"
	"github.com/lanesort/lanesort/internal/workers"
)

// An Order compares records by one or more of their fields. It never changes,
// so one Order can serve many sorts at once.
type Order[T any] struct{ fields []recordField[T] }

type recordField[T any] struct {
	columns func(ctx context.Context, c *call, x []T) ([]Column, error)
	// refine is for few records, which are not worth making columns of.
	refine     func(x []T, order *few.Order, descending, last bool)
	descending bool
}

// fewest is so few records that clearing room for few.Most keys would take as long as their sort.
const fewest = 8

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
	}, func(x []T, order *few.Order, descending, last bool) {
		keys := make([]K, fewest)
		if len(x) > fewest {
			keys = make([]K, few.Most)
		}
		for i := range x {
			keys[i] = f(&x[i])
		}
		few.Refine(order, keys[:len(x)], descending, last)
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
	}, func(x []T, order *few.Order, descending, last bool) {
		seconds, nanoseconds := make([]int64, fewest), make([]int32, fewest)
		if len(x) > fewest {
			seconds, nanoseconds = make([]int64, few.Most), make([]int32, few.Most)
		}
		for i := range x {
			t := f(&x[i])
			seconds[i], nanoseconds[i] = t.Unix(), int32(t.Nanosecond())
		}
		few.Refine(order, seconds[:len(x)], descending, false)
		few.Refine(order, nanoseconds[:len(x)], descending, last)
	})
}

// ByBool is [By] for a flag: false comes first.
func ByBool[T any](f func(*T) bool) Order[T] {
	if f == nil {
		return Order[T]{}
	}
	return By(func(record *T) uint8 {
		if f(record) {
			return 1
		}
		return 0
	})
}

// ByBytes is [By] for keys that compare as [bytes.Compare] does. Each is copied
// as f returns it, so f may build them all in one buffer.
func ByBytes[T any](f func(*T) []byte) Order[T] {
	if f == nil {
		return Order[T]{}
	}
	return orderOf(func(ctx context.Context, c *call, x []T) ([]Column, error) {
		keys := borrow[string](c, len(x))
		var room []byte
		err := inTurn(ctx, len(x), func(lo, hi int) error {
			for i := lo; i < hi; i++ {
				key := f(&x[i])
				if len(key) > len(room) {
					room = borrow[byte](c, max(len(key), min(len(key)*(len(x)-i), keyChunk), smallestKeyChunk))
				}
				n := copy(room, key)
				keys[i], room = asString(room[:n]), room[n:]
			}
			return nil
		})
		return []Column{Col(keys)}, err
	}, func(x []T, order *few.Order, descending, last bool) {
		keys, room := make([]string, fewest), order.Bytes[:0]
		if len(x) > fewest {
			keys = make([]string, few.Most)
		}
		for i := range x {
			start := len(room)
			room = append(room, f(&x[i])...)
			keys[i] = asString(room[start:])
		}
		if cap(room) <= keyChunk {
			order.Bytes = room
		}
		few.Refine(order, keys[:len(x)], descending, last)
	})
}

// ByBytes borrows room for its copies in chunks of these sizes.
const smallestKeyChunk, keyChunk = 16 << 10, 1 << 20

func orderOf[T any](columns func(context.Context, *call, []T) ([]Column, error), refine func([]T, *few.Order, bool, bool)) Order[T] {
	return Order[T]{[]recordField[T]{{columns: columns, refine: refine}}}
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

// Sort is [Records] with no set-up: it sorts on the CPU, as [Sort] does. It panics
// if o, or a part of it, is zero or has a nil function.
func (o Order[T]) Sort(x []T) {
	if len(x) <= few.Most && len(o.fields) > 0 {
		c := calls.Get().(*call)
		o.sortFew(x, &c.few, false)
		calls.Put(c)
	} else if err := Records(context.Background(), processSorter{}, x, o); err != nil {
		panic(err)
	}
}

func (o Order[T]) sortFew(x []T, order *few.Order, descending bool) {
	order.Reset(len(x))
	for i := range o.fields {
		o.fields[i].refine(x, order, o.fields[i].descending != descending, i == len(o.fields)-1)
	}
	few.Apply(x, order)
}

// processSorter sorts on the CPU, within the budget of the whole process.
type processSorter struct{}

func (processSorter) Do(ctx context.Context, j *Job) error {
	return engine.Run(ctx, workers.Default(), j)
}
func (processSorter) Info() Info   { return Info{Backend: "cpu"} }
func (processSorter) Close() error { return nil }
