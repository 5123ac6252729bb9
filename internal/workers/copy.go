package workers

// pieceBytes is the most that is copied in one go. Nothing can interrupt the
// built-in copy, so the garbage collector, and every goroutine that it has
// stopped, would wait for a long one.
const pieceBytes = 1 << 20

// Copy fills dst from the start of src or, if src is nil, with zeros. It works in
// pieces, on all of p's workers. If that is one, dst may start before src and overlap it.
func Copy[T any](p *Pool, dst, src []T) {
	piece := max(1, pieceBytes/sizeOf[T]())
	if len(dst) > piece && p.Workers() > 1 {
		p.AllRanges(len(dst), piece, func(lo, hi int) { copyPiece(dst, src, lo, hi) })
		return
	}
	for lo := 0; lo < len(dst); lo += piece {
		copyPiece(dst, src, lo, min(lo+piece, len(dst)))
	}
}

// copyPiece is a real call, since that is where a goroutine yields.
//
//go:noinline
func copyPiece[T any](dst, src []T, lo, hi int) {
	if src == nil {
		clear(dst[lo:hi])
	} else {
		copy(dst[lo:hi], src[lo:hi])
	}
}
