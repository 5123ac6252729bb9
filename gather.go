package lanesort

import (
	"context"

	"github.com/lanesort/lanesort/internal/host/permute"
	"github.com/lanesort/lanesort/internal/workers"
	"github.com/lanesort/lanesort/job"
)

// Gather sets dst[i] to src[perm[i]]. It applies the result of [Perm], [PermBy]
// or [TopK] to a column, so perm may be shorter than src, and may repeat.
//
// It gives [ErrInvalid], and writes nothing, unless dst is as long as perm,
// overlaps neither argument, and every index is within src.
func Gather[V any, I Index](dst, src []V, perm []I) error {
	if len(dst) != len(perm) {
		return invalid("room for %d elements, but %d indices", len(dst), len(perm))
	}
	if job.Overlap(dst, src) || job.Overlap(dst, perm) {
		return invalid("dst overlaps src or perm")
	}
	for i, index := range perm {
		if uint64(index) >= uint64(len(src)) {
			return invalid("perm[%d] is %d, but src has %d elements", i, index, len(src))
		}
	}
	return permute.Gather(context.Background(), workers.Default(), dst, src, perm)
}
