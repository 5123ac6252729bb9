//go:build vqsort

package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/internal/sorttest"
)

type key interface {
	uint32 | uint64 | int64 | float32 | float64
}

// The contenders.
const (
	ours     = "lanesort"
	byVQSort = "vqsort"
	byNumPy  = "NumPy"
	byIPS4o  = "IPS4o"
	byNth    = "Nth"
	bySlices = "slices.Sort"
)

// batchKeys is how many keys a timing covers at least: too many for a branch predictor
// to learn, and enough to hide the wait for the vector units to wake.
const batchKeys = 1 << 17

// race is a batch of inputs and the ways to sort it.
type race struct {
	keys int // in the batch
	// run sorts a copy of the batch, checks the result and returns the time of the sort alone.
	run func(contender string) (time.Duration, error)
}

// measure returns the best nanoseconds per key of each contender. They take turns on the same inputs.
func (c race) measure(contenders []string) ([]float64, error) {
	best := slices.Repeat([]float64{math.Inf(1)}, len(contenders))
	for round, start := 0, time.Now(); round < *rounds || time.Since(start) < *perRow; round++ {
		// Whoever follows another process finds the caches cold, so the order varies.
		for _, i := range rand.Perm(len(contenders)) {
			contender := contenders[i]
			took, err := c.run(contender)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", contender, err)
			}
			best[i] = min(best[i], float64(took)/float64(c.keys))
		}
	}
	return best, nil
}

func newBatch[K key](d sorttest.Distribution, n int) ([]K, race) {
	input := make([]K, n*max(batchKeys/n, 1))
	for i := 0; i < len(input); i += n {
		sorttest.Fill(input[i:i+n], d, *seed<<32+uint64(i))
	}
	return input, race{keys: len(input)}
}

// timed returns how long f takes. On one thread, that leaves out other processes' turns.
func timed(f func()) time.Duration {
	clock := int32(unix.CLOCK_MONOTONIC)
	if runtime.GOMAXPROCS(0) == 1 {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		clock = unix.CLOCK_THREAD_CPUTIME_ID
	}
	var start, end unix.Timespec
	_ = unix.ClockGettime(clock, &start) // fails only for an unknown clock
	f()
	_ = unix.ClockGettime(clock, &end)
	return time.Duration(end.Nano() - start.Nano())
}

var errWrong = errors.New("wrong result")

func keysRace[K key](d sorttest.Distribution, n int, python *numpy) race {
	input, c := newBatch[K](d, n)
	output := make([]K, len(input))
	c.run = func(contender string) (took time.Duration, err error) {
		copy(output, input)
		switch contender {
		case ours:
			took = timed(func() {
				for i := 0; i < len(output); i += n {
					lanesort.Sort(output[i : i+n])
				}
			})
		case byNth:
			return timeMedians(output, n)
		case bySlices:
			took = timed(func() {
				for i := 0; i < len(output); i += n {
					slices.Sort(output[i : i+n])
				}
			})
		case byVQSort:
			took = timed(func() { vqsort(output, n) })
		case byIPS4o:
			took = timed(func() { ips4o(output, n) })
		case byNumPy:
			took, err = numpySort(python, output, n)
		}
		for i := 0; i < len(output) && err == nil; i += n {
			if !slices.IsSorted(output[i:i+n]) || fingerprint(output[i:i+n]) != fingerprint(input[i:i+n]) {
				err = errWrong
			}
		}
		return took, err
	}
	return c
}

// timeMedians finds the median of each n keys.
func timeMedians[K key](x []K, n int) (time.Duration, error) {
	medians := make([]K, len(x)/n)
	took := timed(func() {
		for i := range medians {
			medians[i] = lanesort.Nth(x[i*n:][:n], n/2)
		}
	})
	for i, median := range medians {
		if lanesort.Sort(x[i*n:][:n]); x[i*n+n/2] != median {
			return 0, errWrong
		}
	}
	return took, nil
}

// fingerprint is the same for two slices that hold the same keys in any order.
func fingerprint[K key](x []K) (sum uint64) {
	for _, k := range x {
		sum += sorttest.Mix(sorttest.Bits(k))
	}
	return sum
}

var oneWorker = cpu.New(cpu.Config{Workers: 1})

// pairsRace gives each contender the layout it wants. Only lanesort is stable,
// and only it is checked for that.
func pairsRace(d sorttest.Distribution, n int, _ *numpy) race {
	input, c := newBatch[uint32](d, n)
	keys, values, pairs := make([]uint32, len(input)), make([]uint32, len(input)), make([]pair, len(input))
	c.run = func(contender string) (took time.Duration, err error) {
		if contender == byVQSort {
			for i, k := range input {
				pairs[i] = pair{uint32(i), k}
			}
			return timed(func() { vqsort(pairs, n) }), checkPairs(input, pairs, n, false)
		}
		for i, k := range input {
			keys[i], values[i] = k, uint32(i)
		}
		took = timed(func() {
			for i := 0; i < len(keys) && err == nil; i += n {
				err = lanesort.Pairs(context.Background(), oneWorker, keys[i:i+n], values[i:i+n])
			}
		})
		for i := range pairs {
			pairs[i] = pair{values[i], keys[i]}
		}
		return took, errors.Join(err, checkPairs(input, pairs, n, true))
	}
	return c
}

// checkPairs checks pairs whose values are positions in input.
func checkPairs(input []uint32, sorted []pair, n int, stable bool) error {
	joined := func(p pair) uint64 { return uint64(p.key)<<32 | uint64(p.value) }
	for start := 0; start < len(sorted); start += n {
		var difference uint64
		for i := start; i < start+n; i++ {
			difference += sorttest.Mix(joined(sorted[i])) - sorttest.Mix(joined(pair{uint32(i), input[i]}))
			if i > start && (sorted[i-1].key > sorted[i].key || stable && joined(sorted[i-1]) > joined(sorted[i])) {
				return errWrong
			}
		}
		if difference != 0 {
			return errWrong
		}
	}
	return nil
}
