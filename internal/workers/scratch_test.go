package workers

import (
	"runtime"
	"runtime/debug"
	"testing"
	"weak"
)

// lendOnce borrows n words, gives them back, and returns a way to watch them.
func lendOnce(p *Pool, n int) weak.Pointer[uint32] {
	b := Borrow[uint32](p, n)
	defer b.Release()
	return weak.Make(&b.Words[0])
}

func TestBorrowReusesWhatFits(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	const n = 4 << 20
	p := NewPool(1)
	first := lendOnce(p, n)
	for words, want := range map[int]bool{n: true, n - 5: true, n / 2: true, n / 16: false, 2 * n: false} {
		if reused := lendOnce(p, words) == first; reused != want {
			t.Errorf("a loan of %d words reused one of %d: %v, want %v", words, n, reused, want)
		}
	}
	a, b := Borrow[uint8](p, 3), Borrow[uint8](p, 3)
	if len(a.Words) != 3 || &a.Words[0] == &b.Words[0] {
		t.Error("two loans at once are not separate slices of the length asked for")
	}
}

func TestIdleScratchIsFreed(t *testing.T) {
	p := NewPool(1)
	huge := lendOnce(p, 4<<20)
	for range 3 {
		lendOnce(p, 1000)
		runtime.GC()
	}
	if huge.Value() != nil {
		t.Error("small loans keep a huge buffer alive")
	}
}

func TestTrimFreesScratchAtOnce(t *testing.T) {
	p := NewPool(1)
	words := lendOnce(p, 1000)
	p.Trim()
	runtime.GC()
	if words.Value() != nil {
		t.Error("scratch outlived Trim")
	}
}
