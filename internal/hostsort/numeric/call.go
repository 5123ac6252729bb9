package numeric

import (
	"unsafe"

	"github.com/lanesort/lanesort/internal/hostsort/numeric/lanes"
	"github.com/lanesort/lanesort/internal/keybits"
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
	rows := lanes.RowsAt((*W)(c.dst.keys), (*V)(c.dst.values), c.n)
	switch float := c.order.Kind == keybits.Float; {
	case c.n == 0:
	case c.src.keys != nil:
		sortWith(rows, lanes.RowsAt((*W)(c.src.keys), (*V)(c.src.values), c.n), 0, c.order)
	case float && (sortMonotoneFloats(rows, c.order.Descending) || sortFewFloats(rows, c.order.Descending)):
	case !float && sortWithoutSpare(rows, viewOf[W](c.order)):
	case c.n <= SmallLimit:
		sortSmall(rows, c.order)
	default:
		sortWith(rows, spareFor(c.scratch, rows), atHome, c.order)
	}
}

// viewOf returns the view of integer keys.
func viewOf[W keybits.Word](o keybits.Order) lanes.View[W] {
	v := lanes.View[W]{Mask: ^W(0)}
	if o.Kind == keybits.Signed {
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

// spareFor returns rows like the given ones, growing s if it must.
func spareFor[W keybits.Word, V Value](s *Scratch, like lanes.Rows[W, V]) lanes.Rows[W, V] {
	keyWords, valueWords := wordsIn(like.Keys()), wordsIn(like.Values())
	if len(s.words) < keyWords+valueWords {
		s.words = make([]uint64, keyWords+valueWords)
	}
	return lanes.RowsOf(as[W](s.words, like.Len()), as[V](s.words[keyWords:], len(like.Values())))
}

func wordsIn[W keybits.Word](x []W) int { return (len(x)*int(unsafe.Sizeof(W(0))) + 7) / 8 }

// as reads the memory of x as n elements of another type.
func as[To, From keybits.Word | float32 | float64](x []From, n int) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(x))), n)
}

// sortSmall keeps its spare rows on the stack, in a frame that other sorts do not pay for.
//
//go:noinline
func sortSmall[W keybits.Word, V Value](rows lanes.Rows[W, V], o keybits.Order) {
	// Clearing room for the most would take as long as sorting the fewest.
	var keys []W
	var values []V
	switch n, pairs := rows.Len(), rows.HasValues(); {
	case n <= SmallLimit/8 && !pairs:
		keys = make([]W, SmallLimit/8)
	case n <= SmallLimit/8:
		keys, values = make([]W, SmallLimit/8), make([]V, SmallLimit/8)
	case n <= SmallLimit/2 && !pairs:
		keys = make([]W, SmallLimit/2)
	case n <= SmallLimit/2:
		keys, values = make([]W, SmallLimit/2), make([]V, SmallLimit/2)
	case !pairs:
		keys = make([]W, SmallLimit)
	default:
		keys, values = make([]W, SmallLimit), make([]V, SmallLimit)
	}
	sortWith(rows, lanes.RowsOf(keys, values), atHome, o)
}

// sortWith sorts into home the rows that are at src: atHome, or 0 for spare.
func sortWith[W keybits.Word, V Value](home, spare lanes.Rows[W, V], src int, o keybits.Order) {
	var s sorter[W, V]
	s.home, s.spare, s.tuning = home, spare, tuningFor[W](home.HasValues())
	whole := part[W]{n: home.Len(), src: src}
	if o.Kind == keybits.Float {
		s.sortFloats(&whole, o)
		return
	}
	s.view = viewOf[W](o)
	whole.hi = s.view.Mask
	s.sortInput(&whole)
}
