//go:build vqsort

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"math/rand/v2"
	"slices"
	"sort"
	"time"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cpu"
)

// The contenders, in the order of the table's columns.
const (
	ours = iota
	vqsort
	slicesSort
	sortSlice
	contenders
)

var contenderNames = [contenders]string{"lanesort", "vqsort", "slices.Sort", "sort.Slice"}

// race is a batch of inputs and the ways to sort it.
type race struct {
	keys     int // in the batch
	generate func(r *rand.Rand)
	// run sorts a copy of the batch, checks the result and returns the time of the sort alone.
	run func(contender int) (time.Duration, error)
}

// batchKeys is how many keys a timing covers at least. The inputs in a batch all
// differ and each round has new ones, so a branch predictor cannot learn them.
const batchKeys = 1 << 15

// measure returns the best nanoseconds per key of each of entrants. They take
// turns on the same inputs, each until it has had its time and minRounds.
func (c race) measure(entrants []int, each time.Duration, minRounds int) (best [contenders]float64, err error) {
	r := rand.New(rand.NewPCG(rand.Uint64(), 0))
	var spent [contenders]time.Duration
	for round := 0; ; round++ {
		entrants = slices.DeleteFunc(slices.Clone(entrants), func(i int) bool { return round >= minRounds && spent[i] >= each })
		if !slices.Contains(entrants, ours) {
			return best, nil
		}
		c.generate(r)
		for _, i := range entrants {
			start := time.Now()
			took, err := c.run(i)
			if err != nil {
				return best, fmt.Errorf("%s: %w", contenderNames[i], err)
			}
			spent[i] += time.Since(start)
			if perKey := float64(took) / float64(c.keys); round == 0 || perKey < best[i] {
				best[i] = perKey
			}
		}
	}
}

func newBatch[K key](shape string, n int) ([]K, race) {
	input := make([]K, n*max(batchKeys/n, 1))
	return input, race{keys: len(input), generate: func(r *rand.Rand) {
		for x := range slices.Chunk(input, n) {
			generate(r, shape, x)
		}
	}}
}

var errWrong = errors.New("wrong result")

func keysRace[K key](elementType uint32) func(shape string, n int) race {
	return func(shape string, n int) race {
		input, c := newBatch[K](shape, n)
		output := make([]K, len(input))
		c.run = func(contender int) (time.Duration, error) {
			copy(output, input)
			start := time.Now()
			switch contender {
			case ours:
				for i := 0; i < len(output); i += n {
					lanesort.Sort(output[i : i+n])
				}
			case vqsort:
				highwaySort(elementType, output, n)
			case slicesSort:
				for i := 0; i < len(output); i += n {
					slices.Sort(output[i : i+n])
				}
			case sortSlice:
				for x := range slices.Chunk(output, n) {
					sort.Slice(x, func(i, j int) bool { return x[i] < x[j] })
				}
			}
			took := time.Since(start)
			for i := 0; i < len(output); i += n {
				if !slices.IsSorted(output[i:i+n]) || fingerprint(output[i:i+n]) != fingerprint(input[i:i+n]) {
					return 0, errWrong
				}
			}
			return took, nil
		}
		return c
	}
}

var fingerprintSeed = maphash.MakeSeed()

// fingerprint is the same for two slices that hold the same keys in any order.
func fingerprint[K key](x []K) (sum uint64) {
	for _, k := range x {
		sum += maphash.Comparable(fingerprintSeed, k)
	}
	return sum
}

// pair is Highway's K32V32.
type pair struct{ value, key uint32 }

var oneWorker = cpu.New(cpu.Config{Workers: 1})

// pairsRace gives each contender the layout it wants. Only lanesort is stable,
// and only it is checked for that.
func pairsRace(shape string, n int) race {
	input, c := newBatch[uint32](shape, n)
	keys, values, pairs := make([]uint32, len(input)), make([]uint32, len(input)), make([]pair, len(input))
	c.run = func(contender int) (time.Duration, error) {
		for i, k := range input {
			if contender == ours {
				keys[i], values[i] = k, uint32(i)
			} else {
				pairs[i] = pair{uint32(i), k}
			}
		}
		start := time.Now()
		switch contender {
		case ours:
			for i := 0; i < len(keys); i += n {
				if err := lanesort.Pairs(context.Background(), oneWorker, keys[i:i+n], values[i:i+n]); err != nil {
					return 0, err
				}
			}
		case vqsort:
			highwaySort(highwayPair, pairs, n)
		case slicesSort:
			for x := range slices.Chunk(pairs, n) {
				slices.SortFunc(x, func(a, b pair) int { return cmp.Compare(a.key, b.key) })
			}
		case sortSlice:
			for x := range slices.Chunk(pairs, n) {
				sort.Slice(x, func(i, j int) bool { return x[i].key < x[j].key })
			}
		}
		took := time.Since(start)
		if contender == ours {
			for i := range pairs {
				pairs[i] = pair{values[i], keys[i]}
			}
		}
		return took, checkPairs(input, pairs, n, contender == ours)
	}
	return c
}

// checkPairs checks pairs whose values are positions in input.
func checkPairs(input []uint32, sorted []pair, n int, stable bool) error {
	var difference uint64
	for i, p := range sorted {
		difference += maphash.Comparable(fingerprintSeed, p) - maphash.Comparable(fingerprintSeed, pair{uint32(i), input[i]})
		if int(p.value)/n != i/n {
			return errWrong
		}
		if i%n == 0 {
			continue
		}
		if before := sorted[i-1]; before.key > p.key || stable && before.key == p.key && before.value > p.value {
			return errWrong
		}
	}
	if difference != 0 {
		return errWrong
	}
	return nil
}
