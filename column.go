package lanesort

import (
	"cmp"
	"context"

	"github.com/lanesort/lanesort/internal/host/pack"
	"github.com/lanesort/lanesort/internal/host/words"
	"github.com/lanesort/lanesort/internal/options"
	"github.com/lanesort/lanesort/job"
)

// A Column is one key of a table, with its direction and its nulls. It refers
// to its slices, and its methods return changed copies.
type Column struct {
	col   pack.Column
	width int // of a key in bits, even if there are none
}

// Col returns an ascending column without nulls.
func Col[K cmp.Ordered](keys []K) Column {
	if isString[K]() {
		return Column{pack.Column{Strings: viewAs[string](keys), Text: true}, bitsOf[K]()}
	}
	return Column{pack.Column{Key: Key{Words: words.Of(keys), Kind: kindOf[K]()}}, bitsOf[K]()}
}

// Desc flips the column's direction. Its nulls stay at the end they were given.
func (c Column) Desc() Column {
	c.col.Key.Descending = !c.col.Key.Descending
	return c
}

// NullsFirst marks as null each row i where valid[i] is false, and puts those
// rows first in either direction. Nulls tie, whatever their keys hold. valid is
// as long as the keys.
func (c Column) NullsFirst(valid []bool) Column {
	c.col.Nulls, c.col.Valid = pack.NullsFirst, valid
	return c
}

// NullsLast is like [Column.NullsFirst], but puts nulls last.
func (c Column) NullsLast(valid []bool) Column {
	c.col.Nulls, c.col.Valid = pack.NullsLast, valid
	return c
}

// PermBy is [Perm] for a table: it compares rows by each of cols in turn, as
// SQL's ORDER BY does. [Descending] flips every column, and [NaNLast] and [Bits]
// apply to every column.
//
// Columns are packed into as few machine words as their values need, and s
// sorts those. A column of strings is first ranked on the CPU. [LowMemory]
// spares the copy of each numeric column that has no nulls.
func PermBy[I Index](ctx context.Context, s Sorter, cols []Column, perm []I, opts ...Option) error {
	if len(cols) == 0 {
		return invalid("no columns")
	}
	n := cols[0].col.Rows()
	c, err := begin(ctx, s, OpPerm, n, opts)
	if err != nil {
		return err
	}
	defer c.end()
	if err := setIndices(c, n, perm); err != nil {
		return err
	}
	return c.runColumns(ctx, cols)
}

// runColumns completes an OpPerm job with its columns, and runs it.
func (c *call) runColumns(ctx context.Context, given []Column) error {
	cols := make([]pack.Column, len(given))
	for i := range cols {
		cols[i] = given[i].col
		if err := c.prepare(&cols[i], given[i].width, i); err != nil {
			return err
		}
	}
	if only := &cols[0]; len(cols) == 1 && only.Nulls == pack.NoNulls {
		if only.Text {
			return c.runStrings(ctx, only.Strings, only.Key.Descending)
		}
		c.key[0] = only.Key
		return c.run(ctx)
	}
	keys, err := pack.Keys(ctx, c.pool(), &c.arena, cols, c.job.LowMemory)
	if err != nil {
		return err
	}
	c.job.Keys = keys
	return c.run(ctx)
}

// prepare checks column i against the job's indices, and applies the options.
func (c *call) prepare(col *pack.Column, width, i int) error {
	n, perm := c.job.Values.Len(), c.job.Values.Bytes()
	switch {
	case width == 0:
		return invalid("column %d did not come from Col", i)
	case col.Rows() != n:
		return invalid("column %d has %d rows, but column 0 has %d", i, col.Rows(), n)
	case col.Nulls != pack.NoNulls && len(col.Valid) != n:
		return invalid("column %d has %d rows, but %d marks of validity", i, n, len(col.Valid))
	case job.Overlap(perm, col.Key.Words.Bytes()):
		return invalid("column %d overlaps perm", i)
	case col.Text && c.Has(options.Bits):
		return options.ErrBitsNeedUnsigned
	}
	return c.Order(&col.Key, width)
}
