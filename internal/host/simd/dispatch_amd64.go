//go:build !purego

package simd

import (
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/lanesort/lanesort/internal/keybits"
)

// Routines are called by name, never through a table: a call through a function
// value would make callers' stack buffers escape to the heap.

func widest() Path {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasPOPCNT || !cpu.X86.HasBMI1:
		return Go
	case !cpu.X86.HasAVX512F:
		return AVX2
	}
	return AVX512
}

// The keys in a step of each path's loops, and so the fewest that they take.
const (
	stepAVX2   = 8
	stepAVX512 = 16
)

// pathFor returns the widest path in use that takes n keys.
func pathFor[W keybits.Word](n int) Path {
	switch {
	case n < stepAVX2 || unsafe.Sizeof(W(0)) < 4:
		return Go
	case n < stepAVX512:
		return min(active, AVX2)
	}
	return active
}

func wide[W keybits.Word]() bool { return unsafe.Sizeof(W(0)) == 8 }

func at[W keybits.Word](words []W, i int) *byte { return (*byte)(unsafe.Pointer(&words[i])) }

func offset[W keybits.Word](first *W, i int) *byte {
	return (*byte)(unsafe.Add(unsafe.Pointer(first), i*int(unsafe.Sizeof(*first))))
}

func bounds[W keybits.Word](keys []W, v View[W]) (lo, hi W) {
	n, mask, flip := len(keys), uint64(v.Mask), uint64(v.Flip)
	var a, b uint64
	switch path := pathFor[W](n); {
	case path == Go:
		return boundsGo(keys, v)
	case path == AVX2 && wide[W]():
		a, b = bounds64AVX2(at(keys, 0), n, mask, flip)
	case path == AVX2:
		a, b = bounds32AVX2(at(keys, 0), n, mask, flip)
	case wide[W]():
		a, b = bounds64AVX512(at(keys, 0), n, mask, flip)
	default:
		a, b = bounds32AVX512(at(keys, 0), n, mask, flip)
	}
	return W(a), W(b)
}

func run[W keybits.Word](keys []W, v View[W]) int {
	n, mask, flip := len(keys), uint64(v.Mask), uint64(v.Flip)
	switch path := pathFor[W](n - 1); {
	case path == Go:
		return runGo(keys, v)
	case path == AVX2 && wide[W]():
		return run64AVX2(at(keys, 0), n, mask, flip)
	case path == AVX2:
		return run32AVX2(at(keys, 0), n, mask, flip)
	case wide[W]():
		return run64AVX512(at(keys, 0), n, mask, flip)
	default:
		return run32AVX512(at(keys, 0), n, mask, flip)
	}
}

func proxies[W keybits.Word](dst []uint32, keys []W, v View[W], lo W, shift int) {
	n, mask, flip := len(keys), uint64(v.Mask), uint64(v.Flip)
	switch path := pathFor[W](n); {
	case path == Go:
		proxiesGo(dst, keys, v, lo, shift)
	case path == AVX2 && wide[W]():
		proxies64AVX2(&dst[0], at(keys, 0), n, mask, flip, uint64(lo), uint64(shift))
	case path == AVX2:
		proxies32AVX2(&dst[0], at(keys, 0), n, mask, flip, uint64(lo), uint64(shift))
	case wide[W]():
		proxies64AVX512(&dst[0], at(keys, 0), n, mask, flip, uint64(lo), uint64(shift))
	default:
		proxies32AVX512(&dst[0], at(keys, 0), n, mask, flip, uint64(lo), uint64(shift))
	}
}

func network[W keybits.Word](dst, src []W, flip W) {
	n := len(src)
	switch path := pathFor[W](n - 1); {
	case pathFor[W](n) == Go:
		networkGo(dst, src, flip)
	case path != AVX512 && wide[W]():
		network64AVX2(at(dst, 0), at(src, 0), n, uint64(flip))
	case path != AVX512:
		network32AVX2(at(dst, 0), at(src, 0), n, uint64(flip))
	case wide[W]():
		network64AVX512(at(dst, 0), at(src, 0), n, uint64(flip))
	default:
		network32AVX512(at(dst, 0), at(src, 0), n, uint64(flip))
	}
}

func network32AVX2(dst, src *byte, n int, flip uint64) {
	switch {
	case n <= 16:
		network32x16AVX2(dst, src, n, flip)
	case n <= 32:
		network32x32AVX2(dst, src, n, flip)
	case n <= 64:
		network32x64AVX2(dst, src, n, flip)
	case n <= 128:
		network32x128AVX2(dst, src, n, flip)
	default:
		network32x256AVX2(dst, src, n, flip)
	}
}

func network64AVX2(dst, src *byte, n int, flip uint64) {
	switch {
	case n <= 8:
		network64x8AVX2(dst, src, n, flip)
	case n <= 16:
		network64x16AVX2(dst, src, n, flip)
	default:
		network64x32AVX2(dst, src, n, flip)
	}
}

func network32AVX512(dst, src *byte, n int, flip uint64) {
	switch {
	case n <= 32:
		network32x32AVX512(dst, src, n, flip)
	case n <= 64:
		network32x64AVX512(dst, src, n, flip)
	case n <= 128:
		network32x128AVX512(dst, src, n, flip)
	default:
		network32x256AVX512(dst, src, n, flip)
	}
}

func network64AVX512(dst, src *byte, n int, flip uint64) {
	switch {
	case n <= 32:
		network64x32AVX512(dst, src, n, flip)
	case n <= 64:
		network64x64AVX512(dst, src, n, flip)
	case n <= 128:
		network64x128AVX512(dst, src, n, flip)
	default:
		network64x256AVX512(dst, src, n, flip)
	}
}

func foldSigns[W keybits.Word](keys []W) (tied bool) {
	switch n := len(keys); {
	case pathFor[W](n) == Go:
		return foldSignsGo(keys)
	case wide[W]():
		return foldSigns64AVX2(at(keys, 0), n, 1<<63, keybits.Infinity[uint64]()) != 0
	default:
		return foldSigns32AVX2(at(keys, 0), n, 1<<31, uint64(keybits.Infinity[uint32]())) != 0
	}
}

// partitionVectors starts a partition and returns how many rows went to each
// side. It leaves less than a step undone.
func partitionVectors[W keybits.Word, V Value](left, right, src Rows[W, V], v View[W], pivot W) (l, r int) {
	path := pathFor[W](src.n)
	if path == Go {
		return 0, 0
	}
	end := src.n &^ (stepAVX2 - 1)
	if path == AVX512 {
		end &^= stepAVX512 - 1
	}
	mask, flip, p := uint64(v.Mask), uint64(v.Flip), uint64(pivot)
	for i := 0; i < end; i += stretch {
		n := min(end-i, stretch)
		k, kl, kr := offset(src.keys, i), offset(left.keys, l), offset(right.keys, r)
		if !src.HasValues() {
			l += partitionKeys[W](path, k, kl, kr, n, mask, flip, p)
		} else {
			l += partitionPairs[W, V](path, k, kl, kr, offset(src.values, i), offset(left.values, l), offset(right.values, r), n, mask, flip, p)
		}
		r = i + n - l
	}
	return l, r
}

func partitionKeys[W keybits.Word](path Path, k, kl, kr *byte, n int, mask, flip, pivot uint64) int {
	switch {
	case path == AVX2 && wide[W]():
		return partition64AVX2(k, kl, kr, n, mask, flip, pivot)
	case path == AVX2:
		return partition32AVX2(k, kl, kr, n, mask, flip, pivot)
	case wide[W]():
		return partition64AVX512(k, kl, kr, n, mask, flip, pivot)
	default:
		return partition32AVX512(k, kl, kr, n, mask, flip, pivot)
	}
}

func partitionPairs[W keybits.Word, V Value](path Path, k, kl, kr, v, vl, vr *byte, n int, mask, flip, pivot uint64) int {
	switch {
	case path == AVX2 && wide[W]() && wide[V]():
		return partition64x64AVX2(k, kl, kr, v, vl, vr, n, mask, flip, pivot)
	case path == AVX2 && wide[W]():
		return partition64x32AVX2(k, kl, kr, v, vl, vr, n, mask, flip, pivot)
	case path == AVX2 && wide[V]():
		return partition32x64AVX2(k, kl, kr, v, vl, vr, n, mask, flip, pivot)
	case path == AVX2:
		return partition32x32AVX2(k, kl, kr, v, vl, vr, n, mask, flip, pivot)
	case wide[W]() && wide[V]():
		return partition64x64AVX512(k, kl, kr, v, vl, vr, n, mask, flip, pivot)
	case wide[W]():
		return partition64x32AVX512(k, kl, kr, v, vl, vr, n, mask, flip, pivot)
	case wide[V]():
		return partition32x64AVX512(k, kl, kr, v, vl, vr, n, mask, flip, pivot)
	default:
		return partition32x32AVX512(k, kl, kr, v, vl, vr, n, mask, flip, pivot)
	}
}

// unroll is the step of the scalar loops, which both vector paths share.
const unroll = 8

// unrolled returns how many of n keys the scalar assembly takes.
func unrolled[W keybits.Word](n int) int {
	if pathFor[W](n) == Go {
		return 0
	}
	return n &^ (unroll - 1)
}

func gather[W keybits.Word](dst, src []W, proxies []uint32) {
	switch n := len(proxies); {
	case pathFor[W](n) == Go:
		gatherGo(dst, src, proxies)
	case wide[W]():
		gather64(at(dst, 0), at(src, 0), &proxies[0], n)
	default:
		gather32(at(dst, 0), at(src, 0), &proxies[0], n)
	}
}

// gatherPairs takes only 32-bit keys with 32-bit values, and reports whether it did.
func gatherPairs[W keybits.Word, V Value](dst, src Rows[W, V], proxies []uint32) bool {
	if wide[W]() || wide[V]() || !src.HasValues() || pathFor[W](src.n) == Go {
		return false
	}
	gatherPairs32(offset(dst.keys, 0), at(dst.Values(), 0), offset(src.keys, 0), offset(src.values, 0), &proxies[0], src.n)
	return true
}

// field is the control word of BEXTR.
func (d Digit) field() uint64 { return uint64(d.Shift&63 | d.Width<<8) }

func countUnrolled[W keybits.Word](c []uint32, keys []W, d Digit) int {
	end := unrolled[W](len(keys))
	for i := 0; i < end; i += stretch {
		if n := min(end-i, stretch); wide[W]() {
			count64(&c[0], at(keys, i), n, d.field())
		} else {
			count32(&c[0], at(keys, i), n, d.field())
		}
	}
	return end
}

func scatterUnrolled[W keybits.Word, V Value](dst, src Rows[W, V], next []uint32, d Digit) int {
	end, c, field := unrolled[W](src.n), &next[0], d.field()
	for i := 0; i < end; i += stretch {
		n, k, kOut := min(end-i, stretch), offset(src.keys, i), offset(dst.keys, 0)
		switch {
		case !src.HasValues() && wide[W]():
			scatter64(c, k, kOut, n, field)
		case !src.HasValues():
			scatter32(c, k, kOut, n, field)
		case wide[W]() && wide[V]():
			scatter64x64(c, k, kOut, offset(src.values, i), offset(dst.values, 0), n, field)
		case wide[W]():
			scatter64x32(c, k, kOut, offset(src.values, i), offset(dst.values, 0), n, field)
		case wide[V]():
			scatter32x64(c, k, kOut, offset(src.values, i), offset(dst.values, 0), n, field)
		default:
			scatter32x32(c, k, kOut, offset(src.values, i), offset(dst.values, 0), n, field)
		}
	}
	return end
}

func tallyUnrolled[W keybits.Word](t *Table, keys []W) int {
	n := unrolled[W](min(len(keys), stretch))
	switch {
	case n == 0:
		return 0
	case wide[W]():
		return n - tally64(&t.Keys[0], at(keys, 0), n, t.Multiplier)
	}
	return n - tally32(&t.Keys[0], at(keys, 0), n, t.Multiplier)
}
