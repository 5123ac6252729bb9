package permute

import (
	"context"

	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/job"
)

// chains is how many stretches of the permutation's cycles are followed side by
// side. Each step of one waits for memory, and this many misses can overlap.
const chains = 16

// InPlace sets x[i] to the old x[perm[i]], in place, moving each element once.
// It uses up perm. If ctx ends, each element is left somewhere on its cycle, and
// so within its own segment or slice.
func InPlace[E any](ctx context.Context, x []E, perm job.Words) error {
	if len(perm.U64) > 0 {
		return followCycles(ctx, x, perm.U64)
	}
	return followCycles(ctx, x, perm.U32)
}

func followCycles[E any, V Index](ctx context.Context, x []E, perm []V) error {
	// A chain lifts an element out of x, and then keeps filling the hole from
	// where perm says. It ends when that is where some chain began. A place that
	// has been visited points at itself.
	var (
		lifted           [chains]E
		origin           [chains]V
		hole, source     [chains]V
		active, nextOpen int
	)
	perm = perm[:len(x)]
	for round := 1; ; round++ {
		for ; active < chains && nextOpen < len(perm); nextOpen++ {
			at := V(nextOpen)
			if perm[at] != at {
				lifted[active], origin[active], hole[active], source[active] = x[at], at, at, perm[at]
				perm[at] = at
				active++
			}
		}
		if active == 0 {
			return nil
		}
		if round%(layout.BatchKeys/chains) == 0 && ctx.Err() != nil {
			for c := range active {
				x[hole[c]] = lifted[c]
			}
			return ctx.Err()
		}
		for c := 0; c < active; c++ {
			from := source[c]
			if next := perm[from]; next != from {
				x[hole[c]] = x[from]
				hole[c], source[c], perm[from] = from, next, from
				continue
			}
			began := 0
			for origin[began] != from {
				began++
			}
			x[hole[c]] = lifted[began]
			// The two chains are now one, which began where c did.
			lifted[began], origin[began] = lifted[c], origin[c]
			active--
			lifted[c], origin[c] = lifted[active], origin[active]
			hole[c], source[c] = hole[active], source[active]
		}
	}
}
