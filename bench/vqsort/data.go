//go:build vqsort

package main

import (
	"math"
	"math/rand/v2"
	"slices"
)

type key interface {
	uint32 | uint64 | int64 | float32 | float64
}

// spread maps uniform bits to a uniform key: any integer, or a float in [-1, 1).
func spread[K key](bits uint64) K {
	if half := 0.5; K(half) != 0 {
		return K(float64(int64(bits)) / (1 << 63))
	}
	return K(bits)
}

// zipf draws k from 1 to n with a probability close to 1/k.
func zipf(r *rand.Rand, n int) uint64 { return uint64(math.Pow(float64(n+1), r.Float64())) }

// generate fills x with a new input of the named shape.
func generate[K key](r *rand.Rand, shape string, x []K) {
	n, seed := len(x), r.Uint64()
	uniform := func() K { return spread[K](r.Uint64()) }
	nth := func(k uint64) K { return spread[K](rand.NewPCG(seed, k).Uint64()) }
	fill := func(next func(i int) K) {
		for i := range x {
			x[i] = next(i)
		}
	}
	swap := func(times int) {
		for range times {
			i, j := r.IntN(n), r.IntN(n)
			x[i], x[j] = x[j], x[i]
		}
	}
	switch shape {
	case "uniform":
		fill(func(int) K { return uniform() })
	case "16 values":
		fill(func(int) K { return nth(r.Uint64N(16)) })
	case "2 values":
		fill(func(int) K { return nth(r.Uint64N(2)) })
	case "Zipf":
		fill(func(int) K { return nth(zipf(r, n)) })
	case "Zipf ranks":
		fill(func(int) K { return K(zipf(r, n)) })
	case "constant":
		fill(func(int) K { return nth(0) })
	case "nearly constant":
		generate(r, "constant", x)
		for range 1 + n/100 {
			x[r.IntN(n)] = uniform()
		}
	case "sorted":
		low := r.IntN(n)
		fill(func(i int) K { return K(i) })
		if minusOne := -1; K(minusOne) < 0 {
			fill(func(i int) K { return K(i - low) })
		}
	case "reversed":
		generate(r, "sorted", x)
		slices.Reverse(x)
	case "one swap":
		generate(r, "sorted", x)
		swap(1)
	case "1% swapped":
		generate(r, "sorted", x)
		swap(1 + n/200)
	case "reversed, one swap":
		generate(r, "reversed", x)
		swap(1)
	case "one appended":
		generate(r, "sorted", x)
		i := r.IntN(n)
		appended := x[i]
		copy(x[i:], x[i+1:])
		x[n-1] = appended
	case "sawtooth":
		fill(func(i int) K { return K(i % (n/4 + 1)) })
	case "pipe organ":
		fill(func(i int) K { return K(min(i, n-i)) })
	default:
		panic("no shape " + shape)
	}
}
