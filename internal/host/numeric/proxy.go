package numeric

import (
	"math"

	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
)

// Rows that are wide, or whose ties must keep their order, are sorted by proxy: a 32-bit
// word for each, of the leading bits of its key and its position. Those have twice the lanes
// or more, take the unstable partitions, and never tie. Where keys cluster, so that their leading
// bits tell little, leaves take 64-bit proxies for a while.

func proxyFor[W keybits.Word](p *part[W]) simd.Proxy[W] {
	positionBits := bitLen(uint64(p.n - 1))
	return simd.Proxy[W]{Lo: p.lo, Shift: max(bitLen(p.hi-p.lo)+positionBits-32, 0), PositionBits: positionBits}
}

// suitsProxies reports whether p, which is larger than a leaf, should be sorted by proxy. Those
// must hold all of its keys' bits: no sample would show the small clusters in which fewer tell little.
func (s *sorter[W]) suitsProxies(p *part[W]) bool {
	return p.n <= s.proxied && 2*p.n <= len(s.proxies) && proxyFor(p).Shift == 0
}

// sortByProxy sorts the proxies of p, and fetches its rows in their order.
func (s *sorter[W]) sortByProxy(p *part[W]) {
	proxy, order := proxyFor(p), s.proxies[:p.n]
	wide := proxy.Shift > 0 && s.wideLeaves > 0
	if wide {
		proxy.Shift = max(proxy.Shift-32, 0)
		order = s.sortWideProxies(p, proxy)
	} else {
		simd.Proxies(order, s.keys(p), s.view, proxy)
		greatest := uint32((p.hi-p.lo)>>proxy.Shift+1)<<proxy.PositionBits - 1
		sortProxies(order, s.proxies[p.n:], greatest, true)
	}
	if p.src == atHome {
		simd.Copy(s.spareOf(p), s.homeOf(p))
		p.src = p.spare
	}
	simd.Gather(s.homeOf(p), s.rows(p), order, proxy)
	if p.src = atHome; proxy.Shift > 0 {
		s.breakTies(p, p.lo, proxy.Shift, !wide && s.widened > 0 && len(s.proxies) >= 3*SmallLimit)
	}
}

// sortWideProxies returns the low halves of the wide proxies of a leaf, in order.
func (s *sorter[W]) sortWideProxies(p *part[W], proxy simd.Proxy[W]) []uint32 {
	proxies, order := as[uint64](s.proxies, p.n), s.proxies[2*p.n:3*p.n]
	simd.WideProxies(proxies, s.keys(p), s.view, proxy)
	simd.Network(proxies, proxies, 0)
	simd.Proxies(order, proxies, simd.View[uint64]{Mask: math.MaxUint32}, simd.Proxy[uint64]{})
	if s.wideLeaves--; s.wideLeaves == 0 {
		s.leaf = simd.NetworkLimit[uint32]()
	}
	return order
}

// suitsNarrowing reports whether the keys of p, which is larger than a leaf, can be rebuilt from proxies.
func (s *sorter[W]) suitsNarrowing(p *part[W], span W) bool {
	return p.n <= s.narrowed && bitLen(span) <= 32
}

// sortByNarrowing sorts 64-bit keys whose ties are identical as 32-bit offsets from the least.
func (s *sorter[W]) sortByNarrowing(p *part[W]) {
	s.bringHome(p)
	keys, offsets := s.keys(p), room[uint32](s, p)
	simd.Proxies(offsets, keys, s.view, simd.Proxy[W]{Lo: p.lo})
	sortProxies(offsets[:p.n], offsets[p.n:], uint32(p.hi-p.lo), p.distinct)
	simd.Widen(keys, offsets[:p.n], s.view.Flip, p.lo)
}

// sortProxies needs as many spare words, unless they fit a network.
func sortProxies(proxies, spare []uint32, greatest uint32, distinct bool) {
	if len(proxies) <= simd.NetworkLimit[uint32]() {
		simd.Network(proxies, proxies, 0)
		return
	}
	sortUnsigned(proxies, spare, nil, part[uint32]{hi: greatest, measured: true, distinct: distinct})
}

// breakTies finishes p, which is at home and in the order of (ordered bits - base)>>shift.
// A group that ties in that has a far shorter range, which bounds the recursion.
func (s *sorter[W]) breakTies(p *part[W], base W, shift int, mayWiden bool) {
	const spacing = 24 // the rows that take wide proxies in the time that one group takes
	keys, o := s.homeOf(p).Keys(), &Ordering[W]{integers: s.view}
	proxy := func(i int) W { return (s.view.OrderedBits(keys[i]) - base) >> (shift & 63) }
	var group part[W]
	for end, groups := s.run(keys, o), 0; end < p.n && !s.stopped(); end += s.run(keys[end:], o) {
		start, shared := end-1, proxy(end)
		for start > 0 && proxy(start-1) == shared {
			start--
		}
		if groups++; mayWiden && groups > 3+end/spacing { // all the rest is one group
			end, s.leaf, s.wideLeaves = p.n, simd.NetworkLimit[uint64](), s.widened
		}
		for end < p.n && proxy(end) == shared {
			end++
		}
		if end-start <= maxInsertion {
			insertRows(s.home.Slice(p.home+start, end-start), s.view)
			continue
		}
		group = part[W]{n: end - start, home: p.home + start, spare: p.spare, src: atHome, lopsided: p.lopsided}
		if group.hi = s.view.Mask; group.n > s.direct {
			s.measure(&group)
		}
		s.sort(&group)
	}
}
