package workers

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
)

func TestForRangeCoversEachIndexOnce(t *testing.T) {
	for _, workers := range []int{1, 2, 7} {
		for _, n := range []int{0, 1, 9, 10, 11, 1000} {
			visits := make([]int, n)
			err := NewPool(workers).ForRange(t.Context(), n, 10, func(lo, hi int) {
				for i := lo; i < hi; i++ {
					visits[i]++
				}
			})
			for i, count := range visits {
				if err != nil || count != 1 {
					t.Fatalf("%d workers visited %d of %d %d times (error %v)", workers, i, n, count, err)
				}
			}
		}
	}
}

// together returns a function that blocks until n goroutines have called it.
func together(n int) func() {
	var arrivals sync.WaitGroup
	arrivals.Add(n)
	return func() {
		arrivals.Done()
		arrivals.Wait()
	}
}

func TestForUsesEveryWorkerAndThenFreesThem(t *testing.T) {
	const workers = 9
	p, meet := NewPool(workers), together(workers)
	if err := p.For(t.Context(), workers, func(int) { meet() }); err != nil || p.Free() != workers {
		t.Fatalf("%d workers are free afterwards (error %v)", p.Free(), err)
	}
}

func TestConcurrentCallsShareTheBudget(t *testing.T) {
	const workers = 4
	p, full, release := NewPool(workers), together(workers+1), make(chan struct{})
	var first sync.WaitGroup
	first.Go(func() {
		_ = p.For(t.Context(), workers, func(int) {
			full()
			<-release
		})
	})
	full()
	var running atomic.Int32
	err := p.For(t.Context(), 100, func(int) {
		if running.Add(1) > 1 {
			t.Error("a helper joined with the budget spent")
		}
		runtime.Gosched()
		running.Add(-1)
	})
	if err != nil {
		t.Error(err)
	}
	close(release)
	first.Wait()
}

func TestNestedFor(t *testing.T) {
	p := NewPool(3)
	var calls atomic.Int32
	err := p.For(t.Context(), 20, func(int) {
		_ = p.For(t.Context(), 20, func(int) { calls.Add(1) })
	})
	if err != nil || calls.Load() != 400 {
		t.Fatalf("%d calls, error %v", calls.Load(), err)
	}
}

func TestForStopsWhenCancelled(t *testing.T) {
	for _, workers := range []int{1, 4} {
		ctx, cancel := context.WithCancel(t.Context())
		var calls atomic.Int32
		err := NewPool(workers).For(ctx, 1000, func(int) {
			cancel()
			calls.Add(1)
		})
		if !errors.Is(err, context.Canceled) || int(calls.Load()) > workers {
			t.Errorf("%d workers made %d calls, error %v", workers, calls.Load(), err)
		}
	}
}

func TestForEndsTheCallerAsAnyWorkerEnded(t *testing.T) {
	const workers = 3
	cause := errors.New("cause")
	p := NewPool(workers)
	for _, want := range []error{cause, nil} {
		for culprit := range workers {
			meet := together(workers)
			var ended atomic.Int32
			var caller sync.WaitGroup
			caller.Go(func() {
				defer func() {
					if got, _ := recover().(error); !errors.Is(got, want) || ended.Load() != workers {
						t.Errorf("recovered %v after %d calls had ended, want %v", got, ended.Load(), want)
					}
				}()
				_ = p.For(t.Context(), workers, func(i int) {
					defer ended.Add(1)
					meet()
					if i == culprit && want != nil {
						panic(want)
					} else if i == culprit {
						runtime.Goexit()
					}
				})
				t.Error("For returned")
			})
			caller.Wait()
			if p.Free() != workers {
				t.Fatalf("%d workers are free afterwards", p.Free())
			}
		}
	}
}
