package numeric

import (
	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
)

// sorter is the state of one sort. Each split moves rows between home, where
// they must end, and spare.
type sorter[W keybits.Word] struct {
	home, spare simd.Rows[W]
	view        simd.View[W]
	tuning
	scratch *Scratch
	proxies []uint32 // room for those of one leaf
}

// part is n rows that belong together in the result.
type part[W keybits.Word] struct {
	n     int
	home  int // where in sorter.home they end
	spare int // where in sorter.spare the part may overwrite n rows
	src   int // where in sorter.spare they are now (at spare, or clear of those n rows), or atHome

	lo, hi   W    // no ordered bits are outside these
	measured bool // lo and hi come from the keys, so measuring again would gain little
	lopsided int  // lopsided partitions on the way here
}

const atHome = -1

// rows returns the rows of p where they are now.
func (s *sorter[W]) rows(p *part[W]) simd.Rows[W] {
	if p.src == atHome {
		return s.homeOf(p)
	}
	return s.spare.Slice(p.src, p.n)
}

func (s *sorter[W]) keys(p *part[W]) []W { return s.rows(p).Keys() }

func (s *sorter[W]) homeOf(p *part[W]) simd.Rows[W] { return s.home.Slice(p.home, p.n) }

func (s *sorter[W]) spareOf(p *part[W]) simd.Rows[W] { return s.spare.Slice(p.spare, p.n) }

func (s *sorter[W]) bringHome(p *part[W]) {
	if p.src != atHome {
		simd.Copy(s.homeOf(p), s.spare.Slice(p.src, p.n))
		p.src = atHome
	}
}

func (s *sorter[W]) measure(p *part[W]) {
	p.lo, p.hi = s.bounds(s.keys(p), s.view)
	p.measured = true
}

// reserve makes the spare at least n rows long. Its contents may be lost.
func (s *sorter[W]) reserve(n int) {
	if s.spare.Len() >= n {
		return
	}
	if need := s.home.Words(n); len(s.scratch.words) < need {
		s.scratch.words = make([]uint64, need)
	}
	s.spare = s.home.In(s.scratch.words, n)
}
