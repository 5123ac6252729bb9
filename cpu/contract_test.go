package cpu_test

import (
	"runtime"
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/sorttest"
	"github.com/lanesort/lanesort/internal/sorttest/contract"
	"github.com/lanesort/lanesort/internal/sorttest/drivertest"
)

func TestContract(t *testing.T) {
	contract.Run(t, 3*layout.MinShared/2, func(t *testing.T) lanesort.Sorter { return newSorter(t, 4) })
}

// Package drivertest checks the same of device memory.
func TestScratchIsGivenBack(t *testing.T) {
	s, pairs := newSorter(t, 0), drivertest.Pick("pairs")[0]
	before := sorttest.LiveHeap()
	must(t, s.Do(t.Context(), pairs.Job(1<<20)))
	for range 3 {
		must(t, s.Do(t.Context(), pairs.Job(1000)))
		runtime.GC()
	}
	if kept := sorttest.LiveHeap() - before; kept > 1<<20 {
		t.Errorf("%d bytes are kept after a sort of 8 MiB", kept)
	}
}
