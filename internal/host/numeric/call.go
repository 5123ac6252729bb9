package numeric

import (
	"unsafe"

	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/job"
)

// call is the arguments of a sort without their types. Generic code is compiled
// again in each package that calls it, where package lanes is not inlined. Behind
// this one plain function the sort is compiled once, here.
type call struct {
	dst, src struct{ keys, values unsafe.Pointer } // src is zero for a sort in place
	n        int
	order    keybits.Order
	scratch  *Scratch
}

func pointers[W keybits.Word, V Value](keys []W, values []V) (k, v unsafe.Pointer) {
	if len(values) > 0 {
		v = unsafe.Pointer(unsafe.SliceData(values[:len(keys):len(values)]))
	}
	return unsafe.Pointer(unsafe.SliceData(keys)), v
}

//go:noinline
func (c *call) run(keyBytes, valueBytes uintptr) {
	switch wide := valueBytes == 8 && c.dst.values != nil; {
	case keyBytes == 4 && wide:
		run[uint32, uint64](c)
	case keyBytes == 4:
		run[uint32, uint32](c)
	case keyBytes == 8 && wide:
		run[uint64, uint64](c)
	case keyBytes == 8:
		run[uint64, uint32](c)
	case keyBytes == 2 && wide:
		run[uint16, uint64](c)
	case keyBytes == 2:
		run[uint16, uint32](c)
	case wide:
		run[uint8, uint64](c)
	default:
		run[uint8, uint32](c)
	}
}

func run[W keybits.Word, V Value](c *call) {
	rows, o := simd.RowsAt((*W)(c.dst.keys), (*V)(c.dst.values), c.n), &c.order
	switch {
	case c.n == 0:
	case c.src.keys != nil:
		sortWith(rows, simd.RowsAt((*W)(c.src.keys), (*V)(c.src.values), c.n), 0, make([]uint32, simd.MaxNetwork), o)
	case o.Kind != job.Float && sortWithoutSpare(rows, viewOf[W](o)):
	case o.Kind == job.Float && sortFloatsDirectly(rows, o, c.scratch):
	default:
		sortWithSpare(rows, o, c.scratch)
	}
}

func sortWithSpare[W keybits.Word, V Value](rows simd.Rows[W, V], o *keybits.Order, s *Scratch) {
	if rows.Len() <= SmallLimit {
		sortOnStack(rows, o)
		return
	}
	if need := wordsFor(rows); len(s.words) < need {
		s.words = make([]uint64, need)
	}
	sortInRoom(rows, s.words, o)
}

// viewOf returns the view of integer keys.
func viewOf[W keybits.Word](o *keybits.Order) simd.View[W] {
	v := simd.View[W]{Mask: ^W(0)}
	if o.Kind == job.Signed {
		v.Flip = signBit[W]()
	} else {
		v.Mask = v.Mask >> o.SkipLow << o.SkipLow << o.SkipHigh >> o.SkipHigh
	}
	if o.Descending {
		return v.Reversed()
	}
	return v
}

func signBit[W keybits.Word]() W { return ^(^W(0) >> 1) }

// wordsFor returns how much room a sort of rows needs: spare rows, and proxies for a leaf.
func wordsFor[W keybits.Word, V Value](rows simd.Rows[W, V]) int {
	return wordsIn(rows.Keys()) + wordsIn(rows.Values()) + (min(rows.Len(), simd.MaxNetwork)+1)/2
}

func wordsIn[W keybits.Word](x []W) int { return (len(x)*int(unsafe.Sizeof(W(0))) + 7) / 8 }

// as reads the memory of x as n words of another width.
func as[To, From keybits.Word](x []From, n int) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(x))), n)
}

// sortOnStack sorts up to SmallLimit rows, in a frame that other sorts do not pay for.
//
//go:noinline
func sortOnStack[W keybits.Word, V Value](rows simd.Rows[W, V], o *keybits.Order) {
	// Clearing the most room would take as long as sorting the fewest rows.
	const small, medium, large = 48, 160, SmallLimit * (8 + 8 + 4) / 8
	switch need := wordsFor(rows); {
	case need <= small:
		sortInRoom(rows, make([]uint64, small), o)
	case need <= medium:
		sortInRoom(rows, make([]uint64, medium), o)
	default:
		sortInRoom(rows, make([]uint64, large), o)
	}
}

func sortInRoom[W keybits.Word, V Value](rows simd.Rows[W, V], room []uint64, o *keybits.Order) {
	n, afterKeys := rows.Len(), room[wordsIn(rows.Keys()):]
	spare := simd.RowsOf(as[W](room, n), as[V](afterKeys, len(rows.Values())))
	sortWith(rows, spare, atHome, as[uint32](afterKeys[wordsIn(rows.Values()):], min(n, simd.MaxNetwork)), o)
}

// sortWith sorts into home the rows that are at src: atHome, or 0 for spare.
func sortWith[W keybits.Word, V Value](home, spare simd.Rows[W, V], src int, proxies []uint32, o *keybits.Order) {
	var s sorter[W, V]
	var whole part[W]
	s.home, s.spare, s.proxies, s.tuning = home, spare, proxies, tuningFor[W](home.HasValues())
	whole.n, whole.src = home.Len(), src
	switch {
	case whole.n >= minTally && !home.HasValues() && fewValues(s.keys(&whole)) && sortByTally(home.Keys(), s.keys(&whole), o):
	case o.Kind == job.Float:
		s.sortFloats(&whole, o)
	default:
		s.view = viewOf[W](o)
		whole.hi = s.view.Mask
		s.sortInput(&whole)
	}
}
