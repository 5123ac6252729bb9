// Package pack joins the columns of a table into as few keys as their values need.
package pack

import (
	"context"
	"math"
	"math/bits"
	"sync"

	"github.com/lanesort/lanesort/internal/host/words"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
	"github.com/lanesort/lanesort/job"
)

// A Column is numbers. The rows where Valid, if there is one, is false tie with the first in order.
type Column struct {
	Key   job.Key
	Valid []bool
}

// Keys returns keys, in arena, that order rows as cols do. With lend, a column that can
// serve as a key is not copied.
func Keys(ctx context.Context, pool *workers.Pool, arena *workers.Arena, cols []Column, lend bool) ([]job.Key, error) {
	p := packer{ctx: ctx, arena: arena, pool: pool, rows: cols[0].Key.Words.Len()}
	for i := range cols {
		col := &cols[i]
		if !lend || col.Valid != nil {
			if err := p.add(col); err != nil {
				return nil, err
			}
			continue
		}
		if err := p.flush(); err != nil {
			return nil, err
		}
		p.keys = append(p.keys, col.Key)
	}
	if err := p.flush(); err != nil {
		return nil, err
	}
	if len(p.keys) == 0 { // all rows tie
		return []job.Key{{Words: job.Words{U8: make([]uint8, p.rows)}, SkipHigh: 8}}, nil
	}
	return p.keys, nil
}

// A packer joins the fields of a row into one long unsigned number, and cuts
// that into words.
type packer struct {
	ctx    context.Context
	arena  *workers.Arena
	pool   *workers.Pool
	rows   int
	fields []field // not yet in keys
	keys   []job.Key
}

// A field is the bits in which a column's ordered bits differ.
type field struct {
	col *Column
	// A row holds (ordered bits - least) >> shift, in so many bits.
	least        uint64
	shift, width int
}

// packRows is how many rows are packed at a time, on the stack.
const packRows = 512

// A spread describes some ordered bits.
type spread struct {
	least, greatest uint64
	and, or         uint64
}

var emptySpread = spread{least: math.MaxUint64, and: math.MaxUint64}

func (s spread) with(t spread) spread {
	return spread{min(s.least, t.least), max(s.greatest, t.greatest), s.and & t.and, s.or | t.or}
}

// add measures a column and queues its field.
func (p *packer) add(col *Column) error {
	var mu sync.Mutex
	all := emptySpread
	err := p.pool.ForRange(p.ctx, p.rows, layout.BatchKeys, func(lo, hi int) {
		part := col.spread(lo, hi)
		mu.Lock()
		defer mu.Unlock()
		all = all.with(part)
	})
	if err == nil && all.least < all.greatest {
		shift := bits.TrailingZeros64(all.and ^ all.or)
		width := bits.Len64((all.greatest - all.least) >> shift)
		p.fields = append(p.fields, field{col: col, least: all.least, shift: shift, width: width})
	}
	return err
}

// spread describes the ordered bits of rows lo to hi-1, without the nulls.
func (c *Column) spread(lo, hi int) spread {
	var buffer [packRows]uint64
	s := emptySpread
	for ; lo < hi; lo += packRows {
		ordered := buffer[:min(packRows, hi-lo)]
		words.OrderedBits(ordered, &c.Key, lo)
		for i, word := range ordered {
			if c.Valid == nil || c.Valid[lo+i] {
				s = s.with(spread{word, word, word, word})
			}
		}
	}
	return s
}

// read fills values with the field of the rows from start on.
func (f *field) read(values []uint64, start int) {
	words.OrderedBits(values, &f.col.Key, start)
	for i, word := range values {
		values[i] = (word - f.least) >> (f.shift & 63)
	}
	if f.col.Valid != nil {
		for i, valid := range f.col.Valid[start:][:len(values)] {
			if !valid {
				values[i] = 0
			}
		}
	}
}

// flush turns the queued fields into keys: full 64-bit words first, since a
// Sorter may then never need the rest.
func (p *packer) flush() error {
	fields, total := p.fields, 0
	p.fields = nil
	for _, f := range fields {
		total += f.width
	}
	for first := 0; first < total; first += 64 {
		width := min(64, total-first)
		var key job.Key
		var err error
		if width <= 32 {
			key, err = packWord[uint32](p, fields, first, width)
		} else {
			key, err = packWord[uint64](p, fields, first, width)
		}
		if err != nil {
			return err
		}
		p.keys = append(p.keys, key)
	}
	return nil
}

// packWord returns the key that holds width bits of the joined fields, from bit
// first on, counting from the most significant.
func packWord[W uint32 | uint64](p *packer, fields []field, first, width int) (job.Key, error) {
	all := workers.Lend[W](p.arena, p.pool, p.rows)
	mask := ^W(0) >> (keybits.Width[W]() - width)
	err := p.pool.ForRange(p.ctx, p.rows, layout.BatchKeys, func(lo, hi int) {
		var buffer [packRows]uint64
		for ; lo < hi; lo += packRows {
			values := buffer[:min(packRows, hi-lo)]
			packed := all[lo:][:len(values)]
			clear(packed)
			below := first + width // bits of the word below the field's lowest
			for i := range fields {
				f := &fields[i]
				if below -= f.width; below >= width || below <= -f.width {
					continue
				}
				f.read(values, lo)
				left, right := uint(max(below, 0))&63, uint(max(-below, 0))&63
				for row, value := range values {
					packed[row] |= W(value<<left>>right) & mask
				}
			}
		}
	})
	return job.Key{Words: words.Of(all), SkipHigh: keybits.Width[W]() - width}, err
}
