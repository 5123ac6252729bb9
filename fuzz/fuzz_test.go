package fuzz

import (
	"bytes"
	"context"
	"testing"

	"pgregory.net/rapid"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/sorttest/draw"
	"github.com/lanesort/lanesort/job"
	"github.com/lanesort/lanesort/proptest"
)

// recipeBytes holds more coin flips than any property here makes.
const recipeBytes = 48

// follow runs property with each bit of recipe as one coin flip, and tails after
// its end. rapid spends eight bytes on a flip, which would waste most mutations.
func follow(t *testing.T, recipe []byte, property func(*rapid.T)) {
	var flips []byte
	for _, b := range append(bytes.Clone(recipe), make([]byte, recipeBytes)...)[:recipeBytes] {
		for bit := range 8 {
			flips = append(flips, bytes.Repeat([]byte{-(b >> bit & 1)}, 8)...)
		}
	}
	defer func() {
		if t.Skipped() {
			t.Error("the property ran out of coin flips")
		}
	}()
	rapid.MakeFuzz(property)(t, flips)
}

// FuzzSimulator draws a device, its tuning and schedule, and a call.
func FuzzSimulator(f *testing.F) {
	f.Fuzz(func(t *testing.T, recipe []byte) {
		follow(t, recipe, func(t *rapid.T) { onSimulator(t) })
	})
}

// FuzzCPU draws calls on both sides of the length from which workers share a sort.
func FuzzCPU(f *testing.F) {
	f.Fuzz(func(t *testing.T, recipe []byte) {
		follow(t, recipe, func(t *rapid.T) { onCPU(t) })
	})
}

// onCPU reports whether the call that it drew was long enough for several workers.
func onCPU(t *rapid.T) (shared bool) {
	workers := draw.From(t, "workers", 1, 2, 3, 16)
	s := &longest{Sorter: cpu.New(cpu.Config{Workers: workers})}
	defer s.Close()
	config := proptest.Config{MaxLen: draw.From(t, "longest", 3000, 3000, 10_000, 3*layout.MinShared/2)}
	if config.MaxLen > layout.MinShared {
		config.Edges = []int{layout.MinShared}
	}
	if err := config.Cases().Draw(t, "case").Verify(t.Context(), s); err != nil {
		t.Fatal(err)
	}
	return workers > 1 && s.keys >= layout.MinShared
}

// longest is a Sorter that notes the most keys in a whole sort.
type longest struct {
	lanesort.Sorter
	keys int
}

func (s *longest) Do(ctx context.Context, j *job.Job) error {
	if j.Layout.Whole() && (j.Op == job.OpSort || j.Op == job.OpPerm) {
		s.keys = max(s.keys, j.Keys[0].Words.Len())
	}
	return s.Sorter.Do(ctx, j)
}

func TestFuzzCPUReachesTheParallelSort(t *testing.T) {
	reached := false
	draw.Check(t, 1, 500, func(t *rapid.T) { reached = reached || onCPU(t) })
	if !reached {
		t.Error("no case was long enough")
	}
}
