package numeric

import (
	"unsafe"

	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
)

// sorter is the state of one sort. Each split moves rows between home, where
// they must end, and spare.
type sorter[W keybits.Word] struct {
	home, spare simd.Rows[W]
	view        simd.View[W]
	floats      bool // the view is of one sign of them, or of both folded
	tuning
	*watch
	scratch    *Scratch
	proxies    []uint32 // room for those of one part and for sorting them, or for counters
	wideLeaves int      // how many more take wide proxies, for which leaf is smaller meanwhile
}

// part is n rows that belong together in the result.
type part[W keybits.Word] struct {
	n     int
	home  int // where in sorter.home they end
	spare int // where in sorter.spare the part may overwrite n rows
	src   int // where in sorter.spare they are now (at spare, or clear of those n rows), or atHome

	lo, hi   W    // no ordered bits are outside these
	measured bool // lo and hi come from the keys, so measuring again would gain little
	distinct bool // it has too many values to hash
	repeats  int  // how many rows a common value has, by the latest sample; 0 if it saw no tie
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
		s.copyRows(s.homeOf(p), s.spare.Slice(p.src, p.n))
		p.src = atHome
	}
}

func (s *sorter[W]) measure(p *part[W]) {
	p.lo, p.hi = s.bounds(s.keys(p), s.view)
	p.measured = true
}

// use sets the order of integer keys, and reserves what a sort of n needs.
func (s *sorter[W]) use(v simd.View[W], n int) {
	if s.view, s.tuning = v, tuningFor[W](tiesAreIdentical(s.home, v), s.floats); s.unstable {
		n = min(n, cacheBytes/int(unsafe.Sizeof(v.Mask)))
	}
	s.wideLeaves = 0
	s.reserve(n)
}

// reserve takes a spare of n rows from the scratch. Without a scratch, the spare is as long as home.
func (s *sorter[W]) reserve(n int) {
	if s.scratch == nil {
		return
	}
	words, proxied := s.home.Words(n), min(n, max(s.proxied, 2*SmallLimit))
	if s.floats && s.placed > 0 && keybits.Width[W]() == 16 {
		proxied = min(n, 1<<15) // a counter for every half
	}
	s.scratch.Grow(8 * (words + proxied))
	s.proxies = as[uint32](s.scratch.words[words:], 2*proxied)
	s.spare = s.home.In(s.scratch.words, n)
}
