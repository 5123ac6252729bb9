package lanesort

import (
	"context"

	"github.com/lanesort/lanesort/internal/host/permute"
	"github.com/lanesort/lanesort/internal/options"
	"github.com/lanesort/lanesort/internal/workers"
	"github.com/lanesort/lanesort/job"
)

// Gather sets dst[i] to src[perm[i]]. It applies the result of [Perm], [PermBy]
// or [TopK] to a column, so perm may be shorter than src, and may repeat. Results
// under [Axis] need [GatherAxis].
//
// It gives [ErrInvalid], and writes nothing, unless dst is as long as perm,
// overlaps neither argument, and every index is within src.
func Gather[V any, I Index](dst, src []V, perm []I) error {
	if err := checkGather(dst, src, perm, len(src), "src"); err != nil {
		return err
	}
	return permute.Gather(context.Background(), workers.Default(), dst, src, perm)
}

// GatherAxis is [Gather] for positions along an axis, as [Perm] and [TopK] give
// them under [Axis], and is NumPy's take_along_axis. shape is that of src. perm and
// dst have the same but for the length of the axis, which follows from theirs.
func GatherAxis[V any, I Index](dst, src []V, perm []I, shape []int, axis int) error {
	var settings options.Settings
	if err := options.Decode(&settings, OpPerm, []Option{Axis(shape, axis)}); err != nil {
		return err
	}
	l, err := settings.Layout(len(src), nil)
	if err != nil {
		return err
	}
	if err := checkGather(dst, src, perm, l.Length, "the axis"); err != nil || len(perm) == 0 {
		return err
	}
	count := l.Count(len(src))
	if count == 0 || len(perm)%count != 0 {
		return invalid("%d indices cannot be shared equally among %d slices", len(perm), count)
	}
	permute.GatherAxis(workers.Default(), l, len(perm)/count, dst, src, perm)
	return nil
}

// checkGather takes the length and the name of what perm indexes.
func checkGather[V any, I Index](dst, src []V, perm []I, length int, name string) error {
	if len(dst) != len(perm) {
		return invalid("room for %d elements, but %d indices", len(dst), len(perm))
	}
	if job.Overlap(dst, src) || job.Overlap(dst, perm) {
		return invalid("dst overlaps src or perm")
	}
	for i, index := range perm {
		if uint64(index) >= uint64(length) {
			return invalid("perm[%d] is %d, but %s has %d elements", i, index, name, length)
		}
	}
	return nil
}
