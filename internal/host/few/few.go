// Package few sorts a few rows by one column after another, with no scratch.
package few

import (
	"cmp"
	"math/bits"
)

// Most is the most rows.
const Most = 64

// An Order is the order of the rows by the columns so far. It starts with Reset.
type Order struct {
	// rows holds, for each place, its row. The generic code here reads it with no
	// method, since a caller's instance of that code could not inline one.
	rows [Most]uint8
	// Bit i of differs says that the row at place i does not tie with the one before.
	differs uint64
	// Bytes is room for copies of keys, which Reset keeps.
	Bytes []byte
}

var unsorted = func() (rows [Most]uint8) {
	for i := range rows {
		rows[i] = uint8(i)
	}
	return rows
}()

// Reset makes o the input's order, with all rows tied.
func (o *Order) Reset() { o.rows, o.differs = unsorted, 0 }

// Refine breaks the ties of o by keys, which has one for each row.
func Refine[K cmp.Ordered](o *Order, keys []K, descending bool) {
	for lo := 0; ; {
		if lo += bits.TrailingZeros64(^(o.differs >> lo >> 1)); lo+1 >= len(keys) { // past the rows that stand alone
			return
		}
		hi := min(len(keys), lo+1+bits.TrailingZeros64(o.differs>>lo>>1))
		for i := lo + 1; i < hi; i++ {
			row, j := o.rows[i], i
			for key := keys[row]; j > lo; j-- {
				other := o.rows[j-1]
				if descending && !cmp.Less(keys[other], key) || !descending && !cmp.Less(key, keys[other]) {
					break
				}
				o.rows[j] = other
			}
			o.rows[j] = row
		}
		for i := lo + 1; i < hi; i++ {
			if a, b := keys[o.rows[i-1]], keys[o.rows[i]]; a != b && (a == a || b == b) { //nolint:gocritic // NaNs tie
				o.differs |= 1 << (i & (Most - 1))
			}
		}
		lo = hi
	}
}

// Apply puts x in order o, which it uses up.
func Apply[E any](x []E, o *Order) {
	for first := range uint8(len(x)) {
		if o.rows[first] == first {
			continue
		}
		lifted, hole := x[first], first
		for from := o.rows[hole]; from != first; hole, from = from, o.rows[from] {
			x[hole] = x[from]
			o.rows[hole] = hole
		}
		x[hole] = lifted
		o.rows[hole] = hole
	}
}
