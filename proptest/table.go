package proptest

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/lanesort/lanesort"
)

// A column is keys with their own direction and nulls.
type column struct {
	keys       keyArray
	name       string
	descending bool
	valid      []bool // nil without nulls
	nullsLast  bool
	// Its own options.
	nanFirst, nanLast bool
	bits              *bitRange
}

// vary draws what op lets each column choose for itself.
func (c *column) vary(r *rand.Rand, op Ops, kt *keyType, n int) {
	c.descending = r.IntN(2) == 0
	if op&onTables == 0 {
		return
	}
	nans := r.IntN(4)
	c.nanFirst, c.nanLast = nans == 0, nans == 1
	if kt.unsigned() && r.IntN(3) == 0 {
		c.bits = new(drawBitRange(r, kt.Width, 64))
	}
	if r.IntN(2) == 0 {
		return
	}
	nulls := []float64{0, 0.05, 0.5, 0.5, 1}[r.IntN(5)]
	c.valid = mapped(count(n), func(int) bool { return r.Float64() >= nulls })
	c.nullsLast = r.IntN(2) == 0
}

func (c *column) describe(withData bool) string {
	text := c.name
	if withData {
		text += " " + c.keys.String()
	}
	if c.descending {
		text += " Desc"
	}
	switch {
	case c.nanFirst:
		text += " NaNFirst"
	case c.nanLast:
		text += " NaNLast"
	}
	if c.bits != nil {
		text += fmt.Sprintf(" Bits(%d, %d)", c.bits.lo, c.bits.hi)
	}
	switch {
	case c.nullsLast:
		text += " NullsLast"
	case c.valid != nil:
		text += " NullsFirst"
	}
	if withData && c.valid != nil {
		text += fmt.Sprint(c.valid)
	}
	return text
}

func (c *column) withOptions(col lanesort.Column) lanesort.Column {
	col = col.With(c.keys.format())
	switch {
	case c.descending && c.nanFirst:
		col = col.With(lanesort.Descending())
	case c.descending:
		col = col.Desc()
	}
	switch {
	case c.nanFirst:
		col = col.With(lanesort.NaNFirst())
	case c.nanLast:
		col = col.With(lanesort.NaNLast())
	}
	if c.bits != nil {
		col = col.With(lanesort.Bits(c.bits.lo, c.bits.hi))
	}
	return col
}

func verifyTable[I lanesort.Index](ctx context.Context, s lanesort.Sorter, t *instance) error {
	cols := make([]lanesort.Column, len(t.columns))
	unchanged := make([]func() error, len(t.columns))
	for i, c := range t.columns {
		cols[i], unchanged[i] = c.keys.column()
		cols[i] = c.withOptions(cols[i])
		if c.nullsLast {
			cols[i] = cols[i].NullsLast(c.valid)
		} else if c.valid != nil {
			cols[i] = cols[i].NullsFirst(c.valid)
		}
	}
	err := withIndices(t.wantIndices(), func(indices []I) error {
		if t.op == TopKBy {
			return lanesort.TopKBy(ctx, s, cols, t.k, indices, t.options()...)
		}
		return lanesort.PermBy(ctx, s, cols, indices, t.options()...)
	})
	for _, check := range unchanged {
		err = errors.Join(err, check())
	}
	return err
}

func (t *instance) verifyRecords(ctx context.Context, s lanesort.Sorter) error {
	var by lanesort.Order[record]
	for i, c := range t.columns {
		field := c.keys.field()
		if c.descending {
			field = field.Desc()
		}
		if i == 0 {
			by = field
		} else {
			by = by.Then(field)
		}
	}
	return withValues(t.wantSources(), newRecord, func(x []record) error { return lanesort.Records(ctx, s, x, by, t.options()...) })
}
