package numeric

import (
	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
)

// maxInsertion is the most keys that go to an insertion sort: fewer than a vector.
const maxInsertion = 7

// sortLeaf finishes a part that fits a network, or whose keys all tie.
func (s *sorter[W]) sortLeaf(p *part[W]) {
	switch {
	case p.lo == p.hi:
		s.bringHome(p)
	case p.n <= maxInsertion:
		s.bringHome(p)
		insertRows(s.rows(p), s.view)
	case fitsNetwork(s.homeOf(p), s.view):
		simd.Network(s.homeOf(p).Keys(), s.keys(p), s.view.Flip)
	default:
		s.sortByProxy(p)
	}
}

// fitsNetwork reports whether the keys can go through a network themselves.
func fitsNetwork[W keybits.Word](rows simd.Rows[W], v simd.View[W]) bool {
	return tiesAreIdentical(rows, v) && rows.Len() <= simd.NetworkLimit[W]()
}

// sortByProxy sorts a 32-bit proxy for each row, and fetches the rows in that
// order. This is stable, and has twice the lanes of a network of 64-bit keys.
func (s *sorter[W]) sortByProxy(p *part[W]) {
	src := s.rows(p)
	shift := max(bitLen(p.hi-p.lo)-simd.ProxyBits, 0)
	order := s.proxies[:p.n]
	simd.Proxies(order, src.Keys(), s.view, p.lo, shift)
	simd.Network(order, order, 0)
	simd.Gather(s.homeOf(p), src, s.spareOf(p), order)
	if shift > 0 {
		s.breakTies(p, p.lo, shift)
	}
}

// breakTies finishes p, which is at home and in the order of (ordered bits - base)>>shift.
// A group that ties in that has a far shorter range, which bounds the recursion.
func (s *sorter[W]) breakTies(p *part[W], base W, shift int) {
	keys, o := s.homeOf(p).Keys(), &Ordering[W]{integers: s.view}
	proxy := func(i int) W { return (s.view.OrderedBits(keys[i]) - base) >> (shift & 63) }
	var group part[W]
	for end := s.run(keys, o); end < p.n; end += s.run(keys[end:], o) {
		start, tied := end-1, proxy(end)
		for start > 0 && proxy(start-1) == tied {
			start--
		}
		for end < p.n && proxy(end) == tied {
			end++
		}
		if end-start <= maxInsertion {
			insertRows(s.home.Slice(p.home+start, end-start), s.view)
			continue
		}
		group = part[W]{n: end - start, home: p.home + start, spare: p.spare, src: atHome, lopsided: p.lopsided}
		s.measure(&group)
		s.sort(&group)
	}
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
