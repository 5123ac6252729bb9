package numeric

import (
	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
)

// sorter is the state of one sort. Each split moves rows between home, where
// they must end, and spare.
type sorter[W keybits.Word, V Value] struct {
	home, spare simd.Rows[W, V]
	view        simd.View[W]
	tuning
	proxies []uint32 // room for those of one leaf
}

// part is n rows that belong together in the result.
type part[W keybits.Word] struct {
	n     int
	home  int // where in sorter.home they end
	spare int // where in sorter.spare the part may overwrite n rows
	src   int // where in sorter.spare they are now (at spare, or clear of those n rows), or atHome

	lo, hi   W    // no rank is outside these
	measured bool // lo and hi come from the keys, so measuring again would gain little
	lopsided int  // lopsided partitions on the way here
}

const atHome = -1

// rows returns the rows of p where they are now.
func (s *sorter[W, V]) rows(p *part[W]) simd.Rows[W, V] {
	if p.src == atHome {
		return s.homeOf(p)
	}
	return s.spare.Slice(p.src, p.n)
}

func (s *sorter[W, V]) keys(p *part[W]) []W { return s.rows(p).Keys() }

func (s *sorter[W, V]) homeOf(p *part[W]) simd.Rows[W, V] { return s.home.Slice(p.home, p.n) }

func (s *sorter[W, V]) spareOf(p *part[W]) simd.Rows[W, V] { return s.spare.Slice(p.spare, p.n) }

func (s *sorter[W, V]) bringHome(p *part[W]) {
	if p.src != atHome {
		simd.Copy(s.homeOf(p), s.spare.Slice(p.src, p.n))
		p.src = atHome
	}
}

func (s *sorter[W, V]) measure(p *part[W]) {
	p.lo, p.hi = simd.Bounds(s.keys(p), s.view)
	p.measured = true
}

// tiesAreIdentical reports whether no one could tell if the sort were unstable.
func tiesAreIdentical[W keybits.Word, V Value](rows simd.Rows[W, V], v simd.View[W]) bool {
	return !rows.HasValues() && v.Mask == ^W(0)
}
