package lanesort

import (
	"cmp"
	"unsafe"

	"github.com/lanesort/lanesort/internal/host/nth"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/workers"
)

// Nth returns the element that [Sort] would put at x[k], bit for bit, and leaves x alone.
// It panics if k is out of range, as x[k] does.
//
// It reads x about once, on as many goroutines as Sort would use, and keeps only the small
// share of x that lies near the answer. So it is several times as fast as sorting.
func Nth[S ~[]E, E cmp.Ordered](x S, k int) E {
	_ = x[k]
	switch {
	case isString[E]():
		key := nth.String(workers.Default(), viewAs[string](x), k)
		return *(*E)(unsafe.Pointer(&key))
	case unsafe.Sizeof(x[k]) == 1:
		return nthNumber[uint8](x, k)
	case unsafe.Sizeof(x[k]) == 2:
		return nthNumber[uint16](x, k)
	case unsafe.Sizeof(x[k]) == 4:
		return nthNumber[uint32](x, k)
	}
	return nthNumber[uint64](x, k)
}

func nthNumber[W keybits.Word, E cmp.Ordered](x []E, k int) E {
	word := nth.Number(workers.Default(), viewAs[W](x), k, kindOf[E]())
	return *(*E)(unsafe.Pointer(&word))
}
