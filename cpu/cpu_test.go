package cpu_test

import (
	"fmt"
	"testing"

	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/proptest"
)

func newSorter(t testing.TB, workers int) *cpu.Sorter {
	s := cpu.New(cpu.Config{Workers: workers})
	t.Cleanup(func() { s.Close() })
	return s
}

func TestSmallInputs(t *testing.T) {
	proptest.Config{Trials: 1200, MaxLen: 3000}.Check(t, newSorter(t, 0))
}

// These lengths reach batches on several workers, and slices that share them all.
func TestLargeInputs(t *testing.T) {
	for _, workers := range []int{1, 5} {
		t.Run(fmt.Sprint(workers, " workers"), func(t *testing.T) {
			proptest.Config{Trials: 120, MaxLen: 300_000, Seed: workers}.Check(t, newSorter(t, workers))
		})
	}
}
