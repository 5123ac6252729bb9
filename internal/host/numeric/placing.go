package numeric

import "github.com/lanesort/lanesort/internal/host/simd"

// Rows whose keys have a short range can be counted too. The keys are written out again from
// their counts, so only the values are scattered, which is what misses the cache.

// placeable reports whether p is worth sorting so, if its bounds are so far apart.
func (s *sorter[W]) placeable(p *part[W], span W) bool {
	return uint64(span) < uint64(min(p.n/2, len(s.proxies))) && p.n <= s.placed && s.view.Mask == ^W(0) && s.home.HasValues()
}

func (s *sorter[W]) sortByPlacing(p *part[W]) {
	src, home, counts := s.rows(p), s.homeOf(p), s.proxies[:int(p.hi-p.lo)+1]
	s.histogram(counts, src.Keys(), p.lo)
	var start uint32
	for i, count := range counts {
		counts[i], start = start, start+count
	}
	dst := home
	if p.src == atHome {
		dst = s.spareOf(p)
	}
	for i := 0; i < p.n && !s.stopped() && s.allows(i); i += chunk {
		simd.Place(dst, src.Slice(i, min(chunk, p.n-i)), counts, s.view.Flip, p.lo)
	}
	if s.stopped() {
		s.bringHome(p)
		return
	}
	s.copyRows(home, dst.WithKeys(home.Keys())) // what is copied onto itself costs nothing
	p.src, start = atHome, 0
	for i, end := range counts {
		counts[i], start = end-start, end
	}
	s.fill(home.Keys(), counts, p.lo)
}
