package proptest

import (
	"cmp"
	"context"
	"fmt"

	"github.com/lanesort/lanesort"
)

// An element orders as the 32-bit key that it was made from, though its bits do not.
type element[Rest comparable] struct {
	Low  float32 // the key's low half, negated
	High int32   // its high half, less 2^15
	Rest Rest    // tells apart the elements that tie
}

func (t *instance) verifySortWith(ctx context.Context, s lanesort.Sorter) error {
	switch t.value {
	case uint32Value:
		return verifyElements(ctx, s, t, "u32", narrowValue)
	case int64Value:
		return verifyElements(ctx, s, t, "vec2<u32>", wideValue)
	}
	return verifyElements(ctx, s, t, "array<u32, 30>", func(row int) (rest [30]uint32) {
		for i := range rest {
			rest[i] = narrowValue(row) + uint32(i)
		}
		return rest
	})
}

func verifyElements[Rest comparable](ctx context.Context, s lanesort.Sorter, t *instance, restType string, rest func(row int) Rest) error {
	by := lanesort.Comparator[element[Rest]]{
		Compare: func(a, b *element[Rest]) int { return cmp.Or(cmp.Compare(a.High, b.High), cmp.Compare(b.Low, a.Low)) },
		WGSL: fmt.Sprintf(`struct Element { low: f32, high: i32, rest: %s }
fn less(a: Element, b: Element) -> bool {
    return a.high < b.high || (a.high == b.high && a.low > b.low);
}`, restType),
	}
	return withValues(t.wantSources(), func(row int) element[Rest] {
		key := t.columns[0].keys.word(row)
		return element[Rest]{-float32(key & 0xFFFF), int32(key>>16) - 1<<15, rest(row)}
	}, func(x []element[Rest]) error { return lanesort.SortWith(ctx, s, x, by, t.options()...) })
}
