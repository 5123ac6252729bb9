// Package few sorts a few rows by one column after another, with no scratch.
package few

import (
	"cmp"
	"math/bits"
)

// Most is the most rows.
const Most = 64

// An Order is the order of the rows by the columns so far.
type Order struct {
	// rows holds, for each place, its row XOR the place, so that zero is the input's order.
	rows [Most]uint8
	// Bit i of differs says that the row at place i does not tie with the one before.
	differs uint64
}

func (o *Order) row(place int) int { return int(o.rows[place&(Most-1)]) ^ place }

func (o *Order) set(place, row int) { o.rows[place&(Most-1)] = uint8(row ^ place) }

// Refine breaks the ties of o by keys, which has one for each row.
func Refine[K cmp.Ordered](o *Order, keys []K, descending bool) {
	for lo := 0; ; {
		if lo += bits.TrailingZeros64(^(o.differs >> lo >> 1)); lo+1 >= len(keys) { // past the rows that stand alone
			return
		}
		hi := min(len(keys), lo+1+bits.TrailingZeros64(o.differs>>lo>>1))
		for i := lo + 1; i < hi; i++ {
			row, j := o.row(i), i
			for key := keys[row]; j > lo; j-- {
				other := o.row(j - 1)
				if descending && !cmp.Less(keys[other], key) || !descending && !cmp.Less(key, keys[other]) {
					break
				}
				o.set(j, other)
			}
			o.set(j, row)
		}
		for i := lo + 1; i < hi; i++ {
			if a, b := keys[o.row(i-1)], keys[o.row(i)]; a != b && (a == a || b == b) { //nolint:gocritic // NaNs tie
				o.differs |= 1 << (i & (Most - 1))
			}
		}
		lo = hi
	}
}

// Apply puts x in order o, which it uses up.
func Apply[E any](x []E, o *Order) {
	for first := range x {
		if o.row(first) == first {
			continue
		}
		lifted, hole := x[first], first
		for from := o.row(hole); from != first; hole, from = from, o.row(from) {
			x[hole] = x[from]
			o.set(hole, hole)
		}
		x[hole] = lifted
		o.set(hole, hole)
	}
}
