package fuzz

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"

	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/internal/sorttest/draw"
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

// FuzzCPU draws calls that are long enough for several workers.
func FuzzCPU(f *testing.F) {
	f.Fuzz(func(t *testing.T, recipe []byte) {
		follow(t, recipe, func(t *rapid.T) {
			s := cpu.New(cpu.Config{Workers: draw.From(t, "workers", 1, 2, 3, 16)})
			defer s.Close()
			cases := proptest.Config{MaxLen: draw.From(t, "longest", 3000, 3000, 10_000, 70_000)}.Cases()
			if err := cases.Draw(t, "case").Verify(t.Context(), s); err != nil {
				t.Fatal(err)
			}
		})
	})
}
