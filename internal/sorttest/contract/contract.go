// Package contract holds a Sorter to the promises that do not concern the order:
// bad arguments, cancellation, concurrency, Close and steady memory. Package
// drivertest injects device failures.
package contract

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/sorttest"
	"github.com/lanesort/lanesort/internal/sorttest/drivertest"
	"github.com/lanesort/lanesort/job"
)

// Run gives each test a Sorter from open. A job of large keys must take its longest
// path: all cores, or portions.
func Run(t *testing.T, large int, open func(*testing.T) lanesort.Sorter) {
	run := func(name string, test func(*testing.T, lanesort.Sorter, int)) {
		t.Run(name, func(t *testing.T) {
			s := open(t)
			defer func() { must(t, s.Close()) }()
			test(t, s, large)
		})
	}
	run("BadJobs", testBadJobs)
	run("Cancellation", testCancellation)
	run("InconsistentComparator", testInconsistentComparator)
	run("CancelledCalls", testCancelledCalls)
	run("ManyGoroutinesUnderGC", testManyGoroutinesUnderGC)
	run("CloseDuringCalls", testCloseDuringCalls)
	run("TenThousandSorts", testTenThousandSorts)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// cases need few kernels, which a software device is slow to compile.
var cases = drivertest.Pick("pairs", "int8 pairs", "perm", "segments", "top 5", "split on bits", "float16", "top of segments")

func shortOr(short, long int) int {
	if testing.Short() {
		return short
	}
	return long
}

func testBadJobs(t *testing.T, s lanesort.Sorter, large int) {
	input := cases[0].Job(large)
	for name, spoil := range map[string]func(*job.Job){
		"too few values":     func(j *job.Job) { j.Values.U32 = j.Values.U32[1:] },
		"overlap":            func(j *job.Job) { j.Values = j.Keys[0].Words },
		"falling offsets":    func(j *job.Job) { j.Layout.Segments = []int{0, 9, 5} },
		"overflowing layout": func(j *job.Job) { j.Layout.Length, j.Layout.Stride = math.MaxInt/2+1, 4 },
		"no keys":            func(j *job.Job) { j.Keys = nil },
	} {
		j := drivertest.Clone(input)
		bad := *j
		spoil(&bad)
		if err := s.Do(t.Context(), &bad); !errors.Is(err, job.ErrInvalid) {
			t.Errorf("%s: got %v, want ErrInvalid", name, err)
		}
		must(t, drivertest.Equal(j, input))
	}
	if err := s.Do(t.Context(), nil); !errors.Is(err, job.ErrInvalid) {
		t.Errorf("nil Job: got %v, want ErrInvalid", err)
	}
	input.Op = 99
	if err := s.Do(t.Context(), input); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("unknown Op: got %v, want ErrUnsupported", err)
	}
}

func testCancellation(t *testing.T, s lanesort.Sorter, large int) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range cases[:shortOr(1, len(cases))] {
		input := c.Job(large)
		want, counter, start := drivertest.Clone(input), sorttest.Countdown(t.Context(), math.MaxInt), time.Now()
		must(t, s.Do(counter, want))
		checks, took := int(counter.Asked.Load()), time.Since(start)
		must(t, drivertest.Sorted(want, input))

		for trial, cancelled := 0, 0; cancelled < shortOr(3, 5); trial++ {
			if checks == 0 {
				t.Fatalf("%s does not heed its Context", c.Name)
			}
			ctx := sorttest.Countdown(t.Context(), random.IntN(checks))
			if trial%3 == 2 { // from outside, in the middle of whatever runs
				ctx = sorttest.Countdown(t.Context(), math.MaxInt)
				time.AfterFunc(time.Duration(random.Int64N(int64(took)+1)), ctx.Cancel)
			}
			j := drivertest.Clone(input)
			err := s.Do(ctx, j)
			atReturn := drivertest.Clone(j)
			if err == nil {
				must(t, drivertest.Equal(j, want))
				// Waiting for a device consults the Context too, so the first run may have counted more.
				if trial%3 != 2 {
					checks /= 2
				}
				continue
			}
			if cancelled++; !errors.Is(err, context.Canceled) {
				t.Fatalf("%s: %v", c.Name, err)
			}
			must(t, drivertest.Intact(j, input))
			// Whatever was left running would have finished by the end of another job.
			must(t, s.Do(t.Context(), c.Job(24)))
			must(t, drivertest.Equal(j, atReturn))
		}
	}
}

func testManyGoroutinesUnderGC(t *testing.T, s lanesort.Sorter, large int) {
	ctx, stop := context.WithCancel(t.Context())
	var collector, callers sync.WaitGroup
	collector.Go(func() {
		for ctx.Err() == nil {
			runtime.GC()
		}
	})
	for i := range 64 {
		callers.Go(func() {
			for round := range shortOr(1, 2) {
				n := 24 + 5*i
				if i%16 == round {
					n = large
				}
				input := cases[(i+round)%shortOr(3, len(cases))].Job(n)
				j := drivertest.Clone(input)
				if err := errors.Join(s.Do(ctx, j), drivertest.Sorted(j, input)); err != nil {
					t.Error(err)
				}
			}
		})
	}
	callers.Wait()
	stop()
	collector.Wait()
}

func testCloseDuringCalls(t *testing.T, s lanesort.Sorter, large int) {
	input := cases[0].Job(large)
	var started, all sync.WaitGroup
	for range 3 {
		started.Add(1)
		all.Go(func() {
			busy := sync.OnceFunc(started.Done)
			defer busy()
			for {
				j := drivertest.Clone(input)
				err := s.Do(t.Context(), j)
				if errors.Is(err, job.ErrClosed) {
					if err := drivertest.Equal(j, input); err != nil {
						t.Errorf("a refused job was touched: %v", err)
					}
					return
				}
				if err = errors.Join(err, drivertest.Sorted(j, input)); err != nil {
					t.Error(err)
					return
				}
				busy()
			}
		})
	}
	started.Wait()
	for range 2 {
		all.Go(func() {
			if err := s.Close(); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	for _, n := range []int{0, 2} {
		if err := lanesort.Keys(t.Context(), s, make([]int, n)); !errors.Is(err, job.ErrClosed) {
			t.Errorf("%d keys after Close: got %v, want ErrClosed", n, err)
		}
	}
	if s.Info().Backend == "" {
		t.Error("Info is empty after Close")
	}
}

func testTenThousandSorts(t *testing.T, s lanesort.Sorter, large int) {
	random := rand.New(rand.NewPCG(1, 2))
	keys, values := make([]int32, large), make([]uint32, large)
	sortMany := func(count int) {
		for i := range count {
			n := random.IntN(1 << random.IntN(8))
			if i%500 == 0 {
				n = large - random.IntN(large/8)
			}
			for j := range n {
				keys[j] = int32(random.Uint32())
			}
			must(t, lanesort.Pairs(t.Context(), s, keys[:n], values[:n]))
			if !slices.IsSorted(keys[:n]) {
				t.Fatalf("sort %d, of %d keys, is wrong", i, n)
			}
		}
	}
	total := shortOr(300, 10_000)
	sortMany(total / 5)
	heap, goroutines := sorttest.LiveHeap(), runtime.NumGoroutine()
	sortMany(total - total/5)
	// A leak of 32 bytes a sort would show. One more goroutine may be a timer's.
	if grown := sorttest.LiveHeap() - heap; grown > 256_000 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
	if now := runtime.NumGoroutine(); now > goroutines+1 {
		t.Errorf("goroutines went from %d to %d", goroutines, now)
	}
	runtime.KeepAlive(keys)
	runtime.KeepAlive(values)
}
