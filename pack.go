package lanesort

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/lanesort/lanesort/internal/host"
	"github.com/lanesort/lanesort/internal/host/words"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
)

// packColumns returns keys that order rows as cols do. Under LowMemory, a column
// that can serve as a key is not copied.
func (c *call) packColumns(ctx context.Context, cols []Column) ([]Key, error) {
	p := packer{ctx: ctx, call: c, pool: c.pool(), rows: cols[0].rows()}
	for i := range cols {
		col := &cols[i]
		if col.text {
			if err := p.rankStrings(col); err != nil {
				return nil, err
			}
		}
		if !c.job.LowMemory || col.nulls != noNulls {
			if err := p.add(col); err != nil {
				return nil, err
			}
			continue
		}
		if err := p.flush(); err != nil {
			return nil, err
		}
		p.keys = append(p.keys, col.key)
	}
	if err := p.flush(); err != nil {
		return nil, err
	}
	if len(p.keys) == 0 { // all rows tie
		return []Key{{Words: Words{U8: make([]uint8, p.rows)}, SkipHigh: 8}}, nil
	}
	return p.keys, nil
}

// A packer joins the fields of a row into one long unsigned number, and cuts
// that into words.
type packer struct {
	ctx    context.Context
	call   *call
	pool   *workers.Pool
	rows   int
	fields []field // not yet in keys
	keys   []Key
}

// A field is the bits in which a column's ranks differ, or its null flag.
type field struct {
	col      *Column
	nullFlag bool
	// A row holds (rank - least) >> shift, in so many bits.
	least        uint64
	shift, width int
}

// packRows is how many rows are packed at a time, on the stack.
const packRows = 512

// rankStrings replaces col's strings with numbers that compare as they do.
func (p *packer) rankStrings(col *Column) error {
	if uint64(p.rows) > math.MaxUint32 {
		return fmt.Errorf("%w: a column of %d strings", ErrTooLarge, p.rows)
	}
	keys, perm := col.strings, borrow[uint32](p.call, p.rows)
	if err := host.StringPerm(p.ctx, p.pool, keys, perm, false); err != nil {
		return err
	}
	rises := make([]bool, p.rows)
	err := p.pool.ForRange(p.ctx, p.rows, layout.BatchKeys, func(lo, hi int) {
		for i := max(lo, 1); i < hi; i++ {
			rises[i] = keys[perm[i]] != keys[perm[i-1]]
		}
	})
	if err != nil {
		return err
	}
	ranks, rank := borrow[uint32](p.call, p.rows), uint32(0)
	for i, row := range perm {
		if rises[i] {
			rank++
		}
		ranks[row] = rank
	}
	col.key.Words, col.strings, col.text = Words{U32: ranks}, nil, false
	return nil
}

// A spread describes some ranks.
type spread struct {
	least, greatest uint64
	and, or         uint64
}

var emptySpread = spread{least: math.MaxUint64, and: math.MaxUint64}

func (s spread) with(t spread) spread {
	return spread{min(s.least, t.least), max(s.greatest, t.greatest), s.and & t.and, s.or | t.or}
}

// add measures a numeric column and queues its fields.
func (p *packer) add(col *Column) error {
	var mu sync.Mutex
	all := emptySpread
	err := p.pool.ForRange(p.ctx, p.rows, layout.BatchKeys, func(lo, hi int) {
		part := col.spread(lo, hi)
		mu.Lock()
		defer mu.Unlock()
		all = all.with(part)
	})
	if err != nil || all == emptySpread {
		return err
	}
	if slices.Contains(col.valid, false) {
		p.fields = append(p.fields, field{col: col, nullFlag: true, width: 1})
	}
	if all.least < all.greatest {
		shift := bits.TrailingZeros64(all.and ^ all.or)
		width := bits.Len64((all.greatest - all.least) >> shift)
		p.fields = append(p.fields, field{col: col, least: all.least, shift: shift, width: width})
	}
	return nil
}

// spread describes the ranks of rows lo to hi-1, without the nulls.
func (c *Column) spread(lo, hi int) spread {
	var buffer [packRows]uint64
	s := emptySpread
	for ; lo < hi; lo += packRows {
		ranks := buffer[:min(packRows, hi-lo)]
		words.OrderedBits(ranks, &c.key, lo)
		for i, rank := range ranks {
			if c.valid == nil || c.valid[lo+i] {
				s = s.with(spread{rank, rank, rank, rank})
			}
		}
	}
	return s
}

// read fills values with the field of the rows from start on.
func (f *field) read(values []uint64, start int) {
	if f.nullFlag {
		for i, valid := range f.col.valid[start:][:len(values)] {
			values[i] = 0
			if valid == (f.col.nulls == nullsFirst) {
				values[i] = 1
			}
		}
		return
	}
	words.OrderedBits(values, &f.col.key, start)
	for i, rank := range values {
		values[i] = (rank - f.least) >> (f.shift & 63)
	}
	if f.col.valid != nil {
		for i, valid := range f.col.valid[start:][:len(values)] {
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
		var key Key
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
func packWord[W uint32 | uint64](p *packer, fields []field, first, width int) (Key, error) {
	words := borrow[W](p.call, p.rows)
	mask := ^W(0) >> (bitsOf[W]() - width)
	err := p.pool.ForRange(p.ctx, p.rows, layout.BatchKeys, func(lo, hi int) {
		var buffer [packRows]uint64
		for ; lo < hi; lo += packRows {
			values := buffer[:min(packRows, hi-lo)]
			packed := words[lo:][:len(values)]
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
	return Key{Words: wordsOf(words), SkipHigh: bitsOf[W]() - width}, err
}
