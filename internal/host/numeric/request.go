package numeric

import (
	"unsafe"

	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/job"
)

// request is the arguments of a sort.
type request[W keybits.Word] struct {
	home, spare simd.Rows[W] // spare is as long as home, or comes from scratch
	proxies     []uint32     // likewise
	order       keybits.Order
	scratch     *Scratch
	watch       *watch // or nil
}

// submit runs r behind a plain function. Generic code would be compiled again in
// each package that calls it, where package simd is not inlined. The switch is on a
// constant, so a program links only the widths that it sorts.
func (r *request[W]) submit() {
	switch p := unsafe.Pointer(r); unsafe.Sizeof(W(0)) {
	case 1:
		run8((*request[uint8])(p))
	case 2:
		run16((*request[uint16])(p))
	case 4:
		run32((*request[uint32])(p))
	default:
		run64((*request[uint64])(p))
	}
}

//go:noinline
func run8(r *request[uint8]) { r.run() }

//go:noinline
func run16(r *request[uint16]) { r.run() }

//go:noinline
func run32(r *request[uint32]) { r.run() }

//go:noinline
func run64(r *request[uint64]) { r.run() }

func (r *request[W]) run() {
	switch n := r.home.Len(); {
	case n == 0:
	case n <= SmallLimit:
		sortSmall(r.home, &r.order)
	default:
		r.sort()
	}
}

func (r *request[W]) sort() {
	var s sorter[W]
	s.home, s.spare, s.scratch, s.watch, s.proxies = r.home, r.spare, r.scratch, r.watch, r.proxies
	if s.sortPresorted(&r.order) || s.stopped() {
		return
	}
	whole := part[W]{n: r.home.Len(), src: atHome}
	if s.floats = r.order.Kind.IsFloat(); s.floats {
		s.sortFloats(&whole, &r.order)
		return
	}
	s.use(viewOf[W](&r.order), whole.n)
	if whole.hi = s.view.Mask; whole.n <= 4*s.leaf {
		s.measure(&whole) // proxies and counters need close bounds
	}
	s.sort(&whole)
}

// sortSmall sorts up to SmallLimit rows where they are.
func sortSmall[W keybits.Word](rows simd.Rows[W], o *keybits.Order) {
	keys := rows.Keys()
	if o.Kind.IsFloat() {
		// Folding costs less than a partition by sign, but cannot keep ties in order.
		infinity := keybits.InfinityOf[W](o.Kind)
		tied := simd.FoldSigns(keys, infinity)
		if !tied {
			sortSmall(rows, &keybits.Order{Kind: job.Signed, Descending: o.Descending})
		}
		if simd.FoldSigns(keys, infinity); tied {
			sortOnStack(rows, o)
		}
		return
	}
	switch v := viewOf[W](o); {
	case len(keys) <= maxInsertion:
		insertRows(rows, v)
	case simd.Run(keys, v) == len(keys):
	case fitsNetwork(rows, v):
		simd.Network(keys, keys, v.Flip)
	default:
		sortOnStack(rows, o)
	}
}

// sortOnStack sorts up to SmallLimit rows, in a frame that other sorts do not pay for.
//
//go:noinline
func sortOnStack[W keybits.Word](rows simd.Rows[W], o *keybits.Order) {
	// Clearing the most room would take as long as sorting the fewest rows.
	const small, medium, large = 48, 160, SmallLimit * (8 + 8 + 4) / 8
	n := rows.Len()
	var room []uint64
	switch need := rows.Words(n) + (n+1)/2; {
	case need <= small:
		room = make([]uint64, small)
	case need <= medium:
		room = make([]uint64, medium)
	default:
		room = make([]uint64, large)
	}
	r := request[W]{home: rows, spare: rows.In(room, n), proxies: as[uint32](room[rows.Words(n):], n), order: *o}
	r.sort()
}

// as reads the memory of x as n words of another width.
func as[To, From keybits.Word](x []From, n int) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(x))), n)
}
