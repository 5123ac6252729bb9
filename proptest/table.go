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
}

// vary draws what op lets each column choose for itself.
func (c *column) vary(r *rand.Rand, op Ops, n int) {
	c.descending = r.IntN(2) == 0
	if op != PermBy || r.IntN(2) == 0 {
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

func verifyPermBy[I lanesort.Index](ctx context.Context, s lanesort.Sorter, t *instance) error {
	cols := make([]lanesort.Column, len(t.columns))
	unchanged := make([]func() error, len(t.columns))
	for i, c := range t.columns {
		cols[i], unchanged[i] = c.keys.column()
		if c.descending {
			cols[i] = cols[i].Desc()
		}
		if c.nullsLast {
			cols[i] = cols[i].NullsLast(c.valid)
		} else if c.valid != nil {
			cols[i] = cols[i].NullsFirst(c.valid)
		}
	}
	err := withIndices(t.wantIndices(), func(perm []I) error { return lanesort.PermBy(ctx, s, cols, perm, t.options()...) })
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
