package numeric

import (
	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
)

// maxInsertion is the most keys that go to an insertion sort: fewer than a vector.
const maxInsertion = 7

// sortLeaf finishes a part that fits a network, or whose keys all tie.
func (s *sorter[W]) sortLeaf(p *part[W]) {
	if keys := s.keys(p); p.n > maxInsertion && p.lo != p.hi && (keys[0]^keys[p.n/2])|(keys[0]^keys[p.n-1]) == 0 {
		s.measure(p) // they may all tie
	}
	switch {
	case p.lo == p.hi:
		s.bringHome(p)
	case p.n <= maxInsertion:
		s.bringHome(p)
		insertRows(s.rows(p), s.view)
	case p.n <= s.direct:
		simd.Network(s.homeOf(p).Keys(), s.keys(p), s.view.Flip)
	default:
		s.sortByProxy(p)
	}
}

// fitsNetwork reports whether the keys can go through a network themselves.
func fitsNetwork[W keybits.Word](rows simd.Rows[W], v simd.View[W]) bool {
	return tiesAreIdentical(rows, v) && rows.Len() <= simd.NetworkLimit[W]()
}

// insertRows is an insertion sort.
func insertRows[W keybits.Word](rows simd.Rows[W], v simd.View[W]) {
	keys, narrow, wide := rows.Keys(), simd.Values[uint32](rows), simd.Values[uint64](rows)
	for i := 1; i < len(keys); i++ {
		key, j := keys[i], i
		for ordered := v.OrderedBits(key); j > 0 && ordered < v.OrderedBits(keys[j-1]); j-- {
			keys[j] = keys[j-1]
			if len(narrow) > 0 {
				narrow[j], narrow[j-1] = narrow[j-1], narrow[j]
			} else if len(wide) > 0 {
				wide[j], wide[j-1] = wide[j-1], wide[j]
			}
		}
		keys[j] = key
	}
}
