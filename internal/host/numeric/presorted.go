package numeric

import (
	"slices"

	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
)

// sortWithoutSpare sorts rows that are few, in order or in reverse order, and
// reports whether they were.
func sortWithoutSpare[W keybits.Word, V Value](rows simd.Rows[W, V], v simd.View[W]) bool {
	n := rows.Len()
	switch {
	case n <= maxInsertion:
		insertionSort(rows, v)
	case sortMonotone(rows, v):
	case fitsNetwork(rows, v):
		simd.Network(rows.Keys(), rows.Keys(), v.Flip)
	default:
		return false
	}
	return true
}

// sortMonotone sorts rows that are in order or in reverse order, and reports whether they were.
func sortMonotone[W keybits.Word, V Value](rows simd.Rows[W, V], v simd.View[W]) bool {
	keys, n := rows.Keys(), rows.Len()
	reversed := v.OrderedBits(keys[0]) > v.OrderedBits(keys[n-1])
	v.Flip ^= v.Mask & -W(simd.Bit(reversed))
	if simd.Run(keys, v) < n {
		return false
	}
	if reversed {
		reverseStably(rows, v)
	}
	return true
}

// reverseStably reverses rows, but not the order within a run of ties.
func reverseStably[W keybits.Word, V Value](rows simd.Rows[W, V], v simd.View[W]) {
	reverse(rows)
	if tiesAreIdentical(rows, v) {
		return
	}
	keys := rows.Keys()
	for start, end := 0, 1; start < len(keys); start, end = end, end+1 {
		for end < len(keys) && v.OrderedBits(keys[end]) == v.OrderedBits(keys[start]) {
			end++
		}
		if end-start > 1 {
			reverse(rows.Slice(start, end-start))
		}
	}
}

func reverse[W keybits.Word, V Value](rows simd.Rows[W, V]) {
	slices.Reverse(rows.Keys())
	slices.Reverse(rows.Values())
}

// sortInput is sort for rows that no split has stirred, which may be nearly in order.
func (s *sorter[W, V]) sortInput(p *part[W]) {
	if p.n <= s.leaf {
		// Proxies need close bounds, which three keys often show that p already has.
		keys := s.keys(p)
		a, b, c := s.view.OrderedBits(keys[0]), s.view.OrderedBits(keys[p.n/2]), s.view.OrderedBits(keys[p.n-1])
		if !p.measured && max(a, b, c)-min(a, b, c) < (p.hi-p.lo)/32 && !fitsNetwork(s.homeOf(p), s.view) {
			s.measure(p)
		}
		s.sort(p)
		return
	}
	if rises, falls := s.trend(s.keys(p)); min(rises, falls) <= 1 {
		s.bringHome(p)
		rows := s.rows(p)
		mendable := tiesAreIdentical(rows, s.view)
		if mendable && falls > rises {
			reverse(rows)
		}
		if mendable && s.mend(p) || !mendable && sortMonotone(rows, s.view) {
			return
		}
	}
	s.sort(p)
}

// trend counts the rises and the falls between evenly spaced keys.
func (s *sorter[W, V]) trend(keys []W) (rises, falls int) {
	const steps = 8
	stride := len(keys) / (steps + 2)
	for i := 1; i <= steps; i++ {
		a, b := s.view.OrderedBits(keys[i*stride]), s.view.OrderedBits(keys[(i+1)*stride])
		rises, falls = rises+simd.Bit(a < b), falls+simd.Bit(a > b)
	}
	return rises, falls
}

// mend sorts keys that are at home and in order but for a few strays: it takes
// those out, sorts them and merges them back. If it meets too many it reports
// false and leaves the keys in some other order.
func (s *sorter[W, V]) mend(p *part[W]) bool {
	keys, strays, v := s.keys(p), s.spareOf(p).Keys()[:0], s.view
	kept := 0
	var largest W // rank among the strays
	for i := 0; i < len(keys); {
		if kept == 0 || v.OrderedBits(keys[kept-1]) <= v.OrderedBits(keys[i]) {
			run := simd.Run(keys[i:], v)
			if i+run == len(keys) && largest <= v.OrderedBits(keys[i]) {
				break // no stray belongs among the rest, which can stay
			}
			if kept < i {
				copy(keys[kept:], keys[i:i+run])
			}
			kept, i = kept+run, i+run
			continue
		}
		// One of the two is a stray. Taking both costs less than finding out which.
		strays = strays[:len(strays)+2]
		strays[len(strays)-2], strays[len(strays)-1] = keys[kept-1], keys[i]
		largest = max(largest, v.OrderedBits(keys[kept-1]))
		kept, i = kept-1, i+1
		if len(strays) > 16+i/8 {
			copy(keys[kept:], strays)
			return false
		}
	}
	p.n, p.home, p.src = len(strays), p.home+kept, p.spare
	s.sort(p)
	copy(strays, keys[kept:])
	for j, stray := range slices.Backward(strays) {
		rank, end := v.OrderedBits(stray), kept
		for _, step := range [...]int{256, 16, 1} {
			for kept >= step && v.OrderedBits(keys[kept-step]) > rank {
				kept -= step
			}
		}
		copy(keys[kept+j+1:], keys[kept:end])
		keys[kept+j] = stray
	}
	return true
}
