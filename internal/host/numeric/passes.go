package numeric

import (
	"github.com/lanesort/lanesort/internal/host/simd"
)

// The passes over any number of rows, which go to package simd a chunk at a time.

const chunk = simd.ChunkLimit

func (s *sorter[W]) bounds(keys []W, v simd.View[W]) (lo, hi W) {
	lo, hi = simd.Bounds(keys[:min(len(keys), chunk)], v)
	for i := chunk; i < len(keys); i += chunk {
		a, b := simd.Bounds(keys[i:min(len(keys), i+chunk)], v)
		lo, hi = min(lo, a), max(hi, b)
	}
	return lo, hi
}

// run returns how many of the first keys are in order.
func (s *sorter[W]) run(keys []W, o *Ordering[W]) int {
	for start := 0; ; start += chunk - 1 {
		if end := start + o.Run(keys[start:min(len(keys), start+chunk)]); end < start+chunk {
			return end
		}
	}
}

// move moves n rows within home.
func (s *sorter[W]) move(to, from, n int) {
	for done := 0; done < n; done += chunk {
		at, size := done, min(chunk, n-done)
		if to > from {
			at = n - done - size
		}
		simd.Copy(s.home.Slice(to+at, size), s.home.Slice(from+at, size))
	}
}

func (s *sorter[W]) reverse(rows simd.Rows[W]) {
	half := rows.Len() / 2
	simd.Mirror(rows.Slice(0, half), rows.Slice(rows.Len()-half, half))
}

// partitionRows is [simd.Partition].
func (s *sorter[W]) partitionRows(left, right, src simd.Rows[W], v simd.View[W], pivot W) (l int) {
	for i := 0; i < src.Len(); i += chunk {
		n := min(chunk, src.Len()-i)
		l += simd.Partition(left.Slice(l, n), right.Slice(i-l, n), src.Slice(i, n), v, pivot)
	}
	return l
}

func (s *sorter[W]) count(counters []uint32, keys []W, d simd.Digit) {
	for i := 0; i < len(keys); i += chunk {
		simd.Count(counters, keys[i:min(len(keys), i+chunk)], d)
	}
}

func (s *sorter[W]) scatter(dst, src simd.Rows[W], next []uint32, d simd.Digit) {
	for i := 0; i < src.Len(); i += chunk {
		simd.Scatter(dst, src.Slice(i, min(chunk, src.Len()-i)), next, d)
	}
}
