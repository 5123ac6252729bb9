package host

import (
	"cmp"
	"unsafe"

	"github.com/lanesort/lanesort/internal/host/numeric"
	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/workers"
	"github.com/lanesort/lanesort/job"
)

// Numbers sorts two or more numbers of that kind in ascending order, on the default pool.
func Numbers[E cmp.Ordered](x []E, kind job.KeyKind) {
	if numeric.SortShort(x, kind == job.Float) {
		return
	}
	// Behind plain functions, the sort is not compiled again in each caller's package.
	// The switch is on a constant, so a program links only the widths that it sorts.
	switch first := unsafe.Pointer(unsafe.SliceData(x)); unsafe.Sizeof(x[0]) {
	case 1:
		numbers8(first, len(x), kind)
	case 2:
		numbers16(first, len(x), kind)
	case 4:
		numbers32(first, len(x), kind)
	case 8:
		numbers64(first, len(x), kind)
	}
}

//go:noinline
func numbers8(first unsafe.Pointer, n int, kind job.KeyKind) { numbers((*uint8)(first), n, kind) }

//go:noinline
func numbers16(first unsafe.Pointer, n int, kind job.KeyKind) { numbers((*uint16)(first), n, kind) }

//go:noinline
func numbers32(first unsafe.Pointer, n int, kind job.KeyKind) { numbers((*uint32)(first), n, kind) }

//go:noinline
func numbers64(first unsafe.Pointer, n int, kind job.KeyKind) { numbers((*uint64)(first), n, kind) }

func numbers[W keybits.Word](first *W, n int, kind job.KeyKind) {
	if keys, o := unsafe.Slice(first, n), (keybits.Order{Kind: kind}); n <= numeric.SmallLimit {
		numeric.Keys(keys, o, nil)
	} else {
		_ = task[W]{ctx: workers.Forever{}, pool: workers.Default(), order: o, rows: simd.KeysOnly(keys)}.sort() // only a context makes it fail
	}
}
