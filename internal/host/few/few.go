// Package few sorts a few rows by one column after another, with no scratch.
package few

import "cmp"

// Most is the most rows.
const Most = 128

// inserted is the most rows of a group whose places are found by a linear search.
const inserted = 16

// An Order is the order of the rows by the columns so far. It starts with Reset.
type Order struct {
	// rows holds, for each place, its row. The generic code here reads it with no
	// method, since a caller's instance of that code could not inline one.
	rows [Most]uint8
	// ends holds, for the first place of each group of rows that tie, where the group ends.
	ends [Most]uint8
	// Bytes is room for copies of keys, which Reset keeps.
	Bytes []byte
}

var unsorted = func() (rows [Most]uint8) {
	for i := range rows {
		rows[i] = uint8(i)
	}
	return rows
}()

// Reset makes o the input's order, with all n rows tied.
func (o *Order) Reset(n int) { o.rows, o.ends[0] = unsorted, uint8(n) }

// Refine breaks the ties of o by keys, which has one for each row. If no column
// is to follow, it does not note which still tie.
func Refine[K cmp.Ordered](o *Order, keys []K, descending, last bool) {
	for next := 0; next < len(keys); {
		lo, hi := next, int(o.ends[next])
		if next = hi; hi-lo == 1 {
			continue
		}
		rows := o.rows[lo:hi]
		for i := 1; i < min(len(rows), inserted); i++ {
			row, j := rows[i], i
			for key := keys[row]; j > 0; j-- {
				other := rows[j-1]
				if descending && !cmp.Less(keys[other], key) || !descending && !cmp.Less(key, keys[other]) {
					break
				}
				rows[j] = other
			}
			rows[j] = row
		}
		if len(rows) > inserted {
			insertRest(rows, keys, descending)
		}
		if last {
			continue
		}
		start := lo
		for i := lo + 1; i < hi; i++ {
			if a, b := keys[o.rows[i-1]], keys[o.rows[i]]; a != b && (a == a || b == b) { //nolint:gocritic // NaNs tie
				o.ends[start], start = uint8(i), i
			}
		}
		o.ends[start] = uint8(hi)
	}
}

// insertRest is a binary insertion sort of rows whose first are in order.
func insertRest[K cmp.Ordered](rows []uint8, keys []K, descending bool) {
	for i := inserted; i < len(rows); i++ {
		row, lo, hi := rows[i], 0, i
		for probe := i - 1; lo < hi; probe = (lo + hi) >> 1 { // the first probe finishes rows in order
			a, b := keys[row], keys[rows[probe]]
			if descending {
				a, b = b, a
			}
			if cmp.Less(a, b) {
				hi = probe
			} else {
				lo = probe + 1
			}
		}
		copy(rows[lo+1:], rows[lo:i])
		rows[lo] = row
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
