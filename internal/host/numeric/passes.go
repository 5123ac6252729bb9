package numeric

import (
	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/workers"
)

// The passes over any number of rows. They go to package simd a chunk at a time, and
// between chunks they yield to the scheduler and watch for cancellation.

const chunk = simd.ChunkLimit

// A watch remembers that its context has ended.
type watch struct {
	ctx  workers.Context
	err  error
	rows int // dealt with since the last poll
}

// poll reports whether the sort should go on. It is a real call, since that is where a goroutine yields.
//
//go:noinline
func (w *watch) poll() bool {
	if w != nil && w.err == nil {
		w.err = w.ctx.Err()
	}
	return !w.stopped()
}

// stopped reports whether a pass may have been cut short. All that is left to do then is to bring the rows home.
func (w *watch) stopped() bool { return w != nil && w.err != nil }

// spend notes work on so many rows, which other work may follow without a poll of its own,
// and reports whether the sort should go on.
func (w *watch) spend(rows int) bool {
	if w == nil {
		return true
	}
	if w.rows += rows; w.rows >= chunk {
		w.rows = 0
		return w.poll()
	}
	return w.err == nil
}

// allows reports whether a pass that has taken so many rows should take another chunk.
func (w *watch) allows(done int) bool { return done == 0 || w.poll() }

func (s *sorter[W]) bounds(keys []W, v simd.View[W]) (lo, hi W) {
	lo, hi = simd.Bounds(keys[:min(len(keys), chunk)], v)
	for i := chunk; i < len(keys); i += chunk {
		if !s.poll() {
			return 0, v.Mask
		}
		a, b := simd.Bounds(keys[i:min(len(keys), i+chunk)], v)
		lo, hi = min(lo, a), max(hi, b)
	}
	return lo, hi
}

// run returns how many of the first keys are in order.
func (s *sorter[W]) run(keys []W, o *Ordering[W]) int {
	for start := 0; ; start += chunk - 1 {
		if end := start + o.Run(keys[start:min(len(keys), start+chunk)]); end < start+chunk || !s.poll() {
			return end
		}
	}
}

// copyRows copies all of src to dst, whatever happens.
func (s *sorter[W]) copyRows(dst, src simd.Rows[W]) {
	for ; src.Len() > chunk; s.poll() {
		simd.Copy(dst, src.Slice(0, chunk))
		dst, src = dst.Slice(chunk, dst.Len()-chunk), src.Slice(chunk, src.Len()-chunk)
	}
	simd.Copy(dst, src)
}

// move moves n rows within home, starting at the end that is nearer to their new
// place. It returns how many it has moved.
func (s *sorter[W]) move(to, from, n int) (done int) {
	for done < n && s.allows(done) {
		at, size := done, min(chunk, n-done)
		if to > from {
			at = n - done - size
		}
		simd.Copy(s.home.Slice(to+at, size), s.home.Slice(from+at, size))
		done += size
	}
	return done
}

func (s *sorter[W]) reverse(rows simd.Rows[W]) {
	for i, half := 0, rows.Len()/2; i < half && s.allows(i); i += chunk {
		n := min(chunk, half-i)
		simd.Mirror(rows.Slice(i, n), rows.Slice(rows.Len()-i-n, n))
	}
}

// partitionRows is [simd.Partition]. If it is cut short, all rows go left.
func (s *sorter[W]) partitionRows(left, right, src simd.Rows[W], v simd.View[W], pivot W) int {
	l := simd.Partition(left, right, src.Slice(0, min(chunk, src.Len())), v, pivot)
	for i := chunk; i < src.Len(); i += chunk {
		if !s.poll() {
			s.copyRows(left.Slice(l, i-l), right.Slice(0, i-l))
			if rest := src.Len() - i; &left.Keys()[0] != &src.Keys()[0] {
				s.copyRows(left.Slice(i, rest), src.Slice(i, rest))
			}
			return src.Len()
		}
		n := min(chunk, src.Len()-i)
		l += simd.Partition(left.Slice(l, n), right.Slice(i-l, n), src.Slice(i, n), v, pivot)
	}
	return l
}

// partitionInPlace returns how many keys went left.
func (s *sorter[W]) partitionInPlace(keys, room []W, flip, pivot W) int {
	p := simd.StartInPlace(keys, room, flip, pivot)
	for p.Continue() {
		if !s.poll() {
			p.Abandon()
			return len(keys)
		}
	}
	return p.Finish()
}

// foldSigns is [simd.FoldSigns] to the end, whatever happens.
func (s *sorter[W]) foldSigns(keys []W) {
	for ; len(keys) > chunk; s.poll() {
		simd.FoldSigns(keys[:chunk], 0)
		keys = keys[chunk:]
	}
	simd.FoldSigns(keys, 0)
}

func (s *sorter[W]) count(counters []uint32, keys []W, d simd.Digit) {
	for i := 0; i < len(keys) && s.allows(i); i += chunk {
		simd.Count(counters, keys[i:min(len(keys), i+chunk)], d)
	}
}

func (s *sorter[W]) histogram(counts []uint32, keys []W, lo W) {
	clear(counts)
	for i := 0; i < len(keys) && s.allows(i); i += chunk {
		simd.Histogram(counts, keys[i:min(len(keys), i+chunk)], s.view.Flip, lo)
	}
}

func (s *sorter[W]) scatter(dst, src simd.Rows[W], next []uint32, d simd.Digit) {
	for i := 0; i < src.Len() && s.allows(i); i += chunk {
		simd.Scatter(dst, src.Slice(i, min(chunk, src.Len()-i)), next, d)
	}
}

// fill is [simd.Fill] to the end, whatever happens.
func (s *sorter[W]) fill(dst []W, counts []uint32, lo W) {
	for {
		used, written := simd.Fill(dst[:min(len(dst), chunk)], counts, s.view.Flip, lo)
		if dst, counts, lo = dst[written:], counts[used:], lo+W(used); len(counts) == 0 {
			return
		}
		s.poll()
	}
}
