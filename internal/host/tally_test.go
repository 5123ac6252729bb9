package host

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/workers"
	"github.com/lanesort/lanesort/job"
)

// halvesAmong returns ordinary halves, with every tenth one of the others.
func halvesAmong(n int, others ...uint16) []uint16 {
	r, keys := rand.New(rand.NewPCG(1, 2)), make([]uint16, n)
	for i := range keys {
		if keys[i] = uint16(1+r.IntN(0x7C00)) | uint16(r.IntN(2))<<15; r.IntN(10) == 0 {
			keys[i] = others[r.IntN(len(others))]
		}
	}
	return keys
}

func TestTallyKeepsZerosAndNaNsInOrder(t *testing.T) {
	shrinkLimits(t)
	for _, others := range [][]uint16{{1}, {0}, {0, 0x8000}, {0xFFFF}, {0, 0x8000, 0x7C00, 0x7C01, 0x7F80, 0x7F81, 0xFF81, 0xFFFF}} {
		for _, o := range []keybits.Order{
			{Kind: job.Float16}, {Kind: job.BFloat16, NaNLast: true}, {Kind: job.Float16, Descending: true, NaNFirst: true},
		} {
			checkKeys(t, fmt.Sprintf("halves among %x, %+v", others, o), halvesAmong(2003, others...), o, workers.NewPool(3))
		}
	}
}

func TestOnlyBareNarrowKeysAreTallied(t *testing.T) {
	keys := make([]uint16, 3*limits.tallied)
	for _, c := range []struct {
		task task[uint16]
		want int
	}{
		{task[uint16]{rows: simd.KeysOnly(keys)}, 3},
		{task[uint16]{rows: simd.KeysOnly(keys), order: keybits.Order{SkipLow: 1}}, 0},
		{task[uint16]{rows: simd.RowsOf(keys, indices(len(keys)))}, 0},
	} {
		if got := c.task.tallyParts(8); got != c.want {
			t.Errorf("%+v, with values: %t, has %d parts, want %d", c.task.order, c.task.rows.HasValues(), got, c.want)
		}
	}
}

func TestCancelledTallyMovesNothing(t *testing.T) {
	input, o := halvesAmong(5*simd.ChunkLimit, 0, 0x8000, 0x7FFF, 0xFFFF), keybits.Order{Kind: job.Float16}
	want, pool := slices.Clone(input), workers.NewPool(2)
	if err := Keys(t.Context(), pool.Alone(), want, o); err != nil {
		t.Fatal(err)
	}
	cancelEverywhere(t, func(ctx context.Context) error {
		keys := slices.Clone(input)
		err := sortByTally(task[uint16]{ctx: ctx, pool: pool, order: o, rows: simd.KeysOnly(keys)}, 2)
		if err != nil && !slices.Equal(keys, input) || err == nil && !slices.Equal(keys, want) {
			t.Fatalf("the keys are neither sorted nor as they were (error %v)", err)
		}
		return err
	})
}
