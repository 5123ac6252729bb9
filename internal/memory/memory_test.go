package memory

import (
	"runtime/debug"
	"testing"
)

func TestBudgetFollowsTheRuntimesLimit(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(32 << 20))
	if got := Budget(); got != 16<<20 {
		t.Errorf("got %d", got)
	}
}

func TestRegion(t *testing.T) {
	for _, n := range []int{1, MaxHeap, MaxHeap + 1} {
		r, err := Map(n)
		if err != nil || len(r.Bytes) != n {
			t.Fatalf("Map(%d): %v", n, err)
		}
		r.Bytes[0], r.Bytes[n-1] = 1, 1
		for range 2 {
			if r.Free(); r.Bytes != nil {
				t.Error("a freed Region has bytes")
			}
		}
	}
}
