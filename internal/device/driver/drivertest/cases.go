package drivertest

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/internal/keybits"
)

// A Case is one kind of job.
type Case struct {
	Name string
	make func(g generator) lanesort.Job
}

// Job returns a job of about n keys, which must be at least 24. The same n gives
// the same job.
func (c Case) Job(n int) *lanesort.Job {
	job := c.make(generator{rand.New(rand.NewPCG(uint64(n), 0)), n - n%12})
	return &job
}

// Pick returns the Cases of those names.
func Pick(names ...string) (picked []Case) {
	for _, name := range names {
		picked = append(picked, Cases[slices.IndexFunc(Cases, func(c Case) bool { return c.Name == name })])
	}
	return picked
}

// Cases cover every operation and layout, and every way that keys are lowered.
var Cases = []Case{
	{"keys", func(g generator) lanesort.Job { return g.sort(g.key(32, lanesort.Unsigned), 0) }},
	{"pairs", func(g generator) lanesort.Job { return g.sort(g.key(32, lanesort.Signed), 32) }},
	{"wide float pairs", func(g generator) lanesort.Job { return g.sort(descending(g.key(64, lanesort.Float)), 64) }},
	{"int8 pairs", func(g generator) lanesort.Job { return g.sort(descending(g.key(8, lanesort.Signed)), 32) }},
	{"bits of uint16", func(g generator) lanesort.Job { return g.sort(skipping(g.key(16, lanesort.Unsigned), 3, 4), 0) }},
	{"no bits", func(g generator) lanesort.Job {
		return g.along(g.perm(64, skipping(g.key(32, lanesort.Unsigned), 7, 25)), 3, 2)
	}},
	{"perm", func(g generator) lanesort.Job { return g.perm(32, g.key(32, lanesort.Signed)) }},
	{"wide perm", func(g generator) lanesort.Job { return g.perm(64, g.key(16, lanesort.Signed)) }},
	{"low memory", func(g generator) lanesort.Job {
		job := g.perm(32, g.key(32, lanesort.Unsigned))
		job.LowMemory = true
		return job
	}},
	{"narrow columns", func(g generator) lanesort.Job {
		return g.perm(32, skipping(g.key(8, lanesort.Unsigned), 5, 1), descending(g.key(16, lanesort.Signed)))
	}},
	{"wide columns", func(g generator) lanesort.Job {
		return g.perm(64, skipping(g.key(64, lanesort.Unsigned), 62, 0), descending(g.key(32, lanesort.Float)),
			skipping(g.key(8, lanesort.Unsigned), 8, 0), g.key(64, lanesort.Signed), skipping(g.key(8, lanesort.Unsigned), 0, 5))
	}},
	{"segments", func(g generator) lanesort.Job { return g.segmented(g.sort(g.key(32, lanesort.Signed), 32)) }},
	{"perm of segments", func(g generator) lanesort.Job { return g.segmented(g.perm(32, g.key(32, lanesort.Signed))) }},
	{"rows", func(g generator) lanesort.Job { return g.along(g.sort(g.key(32, lanesort.Signed), 32), 12, 1) }},
	{"middle axis", func(g generator) lanesort.Job { return g.along(g.sort(g.key(8, lanesort.Signed), 32), g.n/6, 3) }},
	{"perm of columns", func(g generator) lanesort.Job { return g.along(g.perm(64, g.key(32, lanesort.Signed)), g.n/2, 2) }},
	{"top 5", func(g generator) lanesort.Job { return g.top(g.perm(64, descending(g.key(32, lanesort.Signed))), 5) }},
	{"top most", func(g generator) lanesort.Job { return g.top(g.perm(32, g.key(32, lanesort.Signed)), g.n*2/3) }},
	{"top along an axis", func(g generator) lanesort.Job {
		return g.top(g.along(g.perm(32, g.key(32, lanesort.Signed)), g.n/4, 2), 3)
	}},
	{"split on bits", func(g generator) lanesort.Job {
		job := g.sort(skipping(g.key(32, lanesort.Unsigned), 9, 18), 32)
		job.Op, job.Offsets = lanesort.OpSplit, make([]int, 33)
		return job
	}},
	{"splitters", func(g generator) lanesort.Job {
		job := g.sort(g.key(16, lanesort.Signed), 32)
		job.Op, job.Offsets = lanesort.OpSplit, make([]int, 6)
		job.Splitters.U16 = []uint16{0xC000, 0xFFFF, 0xFFFF, 0x3000}
		return job
	}},
}

type generator struct {
	*rand.Rand
	n int
}

// WordsFrom returns n words of that width.
func WordsFrom(width, n int, word func(i int) uint64) (w lanesort.Words) {
	for i := range n {
		switch value := word(i); width {
		case 8:
			w.U8 = append(w.U8, uint8(value))
		case 16:
			w.U16 = append(w.U16, uint16(value))
		case 32:
			w.U32 = append(w.U32, uint32(value))
		case 64:
			w.U64 = append(w.U64, value)
		}
	}
	return w
}

func wordAt(w lanesort.Words, i int) uint64 {
	switch w.Bits() {
	case 8:
		return uint64(w.U8[i])
	case 16:
		return uint64(w.U16[i])
	case 32:
		return uint64(w.U32[i])
	case 64:
		return w.U64[i]
	}
	return 0
}

// key returns a column in which half of the keys tie, some as NaNs or zeros.
func (g generator) key(width int, kind lanesort.KeyKind) lanesort.Key {
	sign := uint64(1) << (width - 1)
	common := []uint64{0, sign, math.MaxUint64, sign - 1, keybits.Infinity[uint64]() >> (64 - width), 1}
	return lanesort.Key{Kind: kind, Words: WordsFrom(width, g.n, func(int) uint64 {
		if g.IntN(2) == 0 {
			return common[g.IntN(len(common))]
		}
		return g.Uint64()
	})}
}

func descending(key lanesort.Key) lanesort.Key {
	key.Descending = true
	return key
}

func skipping(key lanesort.Key, low, high int) lanesort.Key {
	key.SkipLow, key.SkipHigh = low, high
	return key
}

func distinct(i int) uint64 { return ^uint64(i) * 0x9E3779B97F4A7C15 }

func (g generator) sort(key lanesort.Key, valueBits int) lanesort.Job {
	return lanesort.Job{Op: lanesort.OpSort, Keys: []lanesort.Key{key}, Values: WordsFrom(valueBits, g.n, distinct)}
}

func (g generator) perm(indexBits int, columns ...lanesort.Key) lanesort.Job {
	return lanesort.Job{Op: lanesort.OpPerm, Keys: columns, Values: WordsFrom(indexBits, g.n, distinct)}
}

func (g generator) along(job lanesort.Job, length, stride int) lanesort.Job {
	job.Layout = lanesort.Layout{Length: length, Stride: stride}
	return job
}

// segmented leaves keys out at both ends, and has empty and short segments around
// one of half the keys.
func (g generator) segmented(job lanesort.Job) lanesort.Job {
	offsets := []int{3, 3}
	for at := 3; at < g.n-4; at += g.IntN(20) {
		offsets = append(offsets, at)
		if at >= g.n/4 && at < g.n/2 {
			at += g.n / 2
		}
	}
	job.Layout.Segments = slices.Concat(offsets, []int{g.n - 2, g.n - 2})
	return job
}

func (g generator) top(job lanesort.Job, k int) lanesort.Job {
	job.Op, job.K = lanesort.OpTopK, k
	job.Values = WordsFrom(job.Values.Bits(), k*g.n/cmp.Or(job.Layout.Length, g.n), distinct)
	return job
}

// Clone returns a copy of job that shares nothing that a Sorter writes.
func Clone(job *lanesort.Job) *lanesort.Job {
	clone := func(w lanesort.Words) lanesort.Words {
		return lanesort.Words{U8: slices.Clone(w.U8), U16: slices.Clone(w.U16), U32: slices.Clone(w.U32), U64: slices.Clone(w.U64)}
	}
	c := *job
	c.Keys, c.Values, c.Offsets = slices.Clone(job.Keys), clone(job.Values), slices.Clone(job.Offsets)
	for i := range c.Keys {
		c.Keys[i].Words = clone(c.Keys[i].Words)
	}
	return &c
}

var reference = cpu.New(cpu.Config{Workers: 1})

// Sorted reports whether got is what package cpu makes of input.
func Sorted(got, input *lanesort.Job) error {
	want := Clone(input)
	if err := reference.Do(context.Background(), want); err != nil {
		return err
	}
	return Equal(got, want)
}

// Equal reports the first difference between two jobs.
func Equal(got, want *lanesort.Job) error {
	differ := func(name string, got, want lanesort.Words) error {
		for i := range want.Len() {
			if wordAt(got, i) != wordAt(want, i) {
				return fmt.Errorf("%s %d of %d is %#x, want %#x", name, i, want.Len(), wordAt(got, i), wordAt(want, i))
			}
		}
		return nil
	}
	err := differ("value", got.Values, want.Values)
	for i := range want.Keys {
		err = cmp.Or(differ("key", got.Keys[i].Words, want.Keys[i].Words), err)
	}
	if err == nil && !slices.Equal(got.Offsets, want.Offsets) {
		return fmt.Errorf("the offsets are %v, want %v", got.Offsets, want.Offsets)
	}
	return err
}

// Intact reports whether got, a job that failed, still holds the keys of input:
// in their places if it only reads them, and otherwise in any order, with their
// values.
func Intact(got, input *lanesort.Job) error {
	if input.Op == lanesort.OpPerm || input.Op == lanesort.OpTopK {
		want := *input
		want.Values = got.Values
		return Equal(got, &want)
	}
	pairs := map[[2]uint64]int{}
	for i := range input.Keys[0].Words.Len() {
		pairs[[2]uint64{wordAt(input.Keys[0].Words, i), wordAt(input.Values, i)}]++
		pairs[[2]uint64{wordAt(got.Keys[0].Words, i), wordAt(got.Values, i)}]--
	}
	for pair, lost := range pairs {
		if lost > 0 {
			return fmt.Errorf("key %#x with value %#x is lost", pair[0], pair[1])
		}
	}
	return nil
}
