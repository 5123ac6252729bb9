package drivertest

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/internal/sorttest"
	"github.com/lanesort/lanesort/job"
)

// A Case is one kind of job.
type Case struct {
	Name string
	make func(g generator) job.Job
}

// Job returns a job of about n keys, which must be at least 24. The same n gives
// the same job.
func (c Case) Job(n int) *job.Job {
	j := c.make(generator{rand.New(rand.NewPCG(uint64(n), 0)), n - n%12})
	if j.NeedsExtended() {
		j.Op |= job.Extended
	}
	return &j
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
	{"keys", func(g generator) job.Job { return g.sort(g.key(32, job.Unsigned), 0) }},
	{"pairs", func(g generator) job.Job { return g.sort(g.key(32, job.Signed), 32) }},
	{"wide float pairs", func(g generator) job.Job { return g.sort(descending(g.key(64, job.Float)), 64) }},
	{"int8 pairs", func(g generator) job.Job { return g.sort(descending(g.key(8, job.Signed)), 32) }},
	{"bits of uint16", func(g generator) job.Job { return g.sort(skipping(g.key(16, job.Unsigned), 3, 4), 0) }},
	{"no bits", func(g generator) job.Job {
		return g.along(g.perm(64, skipping(g.key(32, job.Unsigned), 7, 25)), 3, 2)
	}},
	{"perm", func(g generator) job.Job { return g.perm(32, g.key(32, job.Signed)) }},
	{"wide perm", func(g generator) job.Job { return g.perm(64, g.key(16, job.Signed)) }},
	{"low memory", func(g generator) job.Job {
		j := g.perm(32, g.key(32, job.Unsigned))
		j.LowMemory = true
		return j
	}},
	{"narrow columns", func(g generator) job.Job {
		return g.perm(32, skipping(g.key(8, job.Unsigned), 5, 1), descending(g.key(16, job.Signed)))
	}},
	{"wide columns", func(g generator) job.Job {
		return g.perm(64, skipping(g.key(64, job.Unsigned), 62, 0), descending(g.key(32, job.Float)),
			skipping(g.key(8, job.Unsigned), 8, 0), g.key(64, job.Signed), skipping(g.key(8, job.Unsigned), 0, 5))
	}},
	{"segments", func(g generator) job.Job { return g.segmented(g.sort(g.key(32, job.Signed), 32)) }},
	{"perm of segments", func(g generator) job.Job { return g.segmented(g.perm(32, g.key(32, job.Signed))) }},
	{"rows", func(g generator) job.Job { return g.along(g.sort(g.key(32, job.Signed), 32), 12, 1) }},
	{"middle axis", func(g generator) job.Job { return g.along(g.sort(g.key(8, job.Signed), 32), g.n/6, 3) }},
	{"perm of columns", func(g generator) job.Job { return g.along(g.perm(64, g.key(32, job.Signed)), g.n/2, 2) }},
	{"top 5", func(g generator) job.Job { return g.top(g.perm(64, descending(g.key(32, job.Signed))), 5) }},
	{"top most", func(g generator) job.Job { return g.top(g.perm(32, g.key(32, job.Signed)), g.n*2/3) }},
	{"top along an axis", func(g generator) job.Job {
		return g.top(g.along(g.perm(32, g.key(32, job.Signed)), g.n/4, 2), 3)
	}},
	{"top of segments", func(g generator) job.Job { return g.top(g.segmented(g.perm(64, g.key(32, job.Signed))), 9) }},
	{"float16", func(g generator) job.Job {
		g.n-- // the last word is half empty
		return g.sort(descending(g.key(16, job.Float16|job.NaNFirst)), 0)
	}},
	{"top of bfloat16", func(g generator) job.Job { return g.top(g.along(g.perm(32, g.key(16, job.BFloat16)), g.n/4, 1), 3) }},
	{"split on bits", func(g generator) job.Job {
		j := g.sort(skipping(g.key(32, job.Unsigned), 9, 18), 32)
		j.Op, j.Offsets = job.OpSplit, make([]int, 33)
		return j
	}},
	{"splitters", func(g generator) job.Job {
		j := g.sort(g.key(16, job.Signed), 32)
		j.Op, j.Offsets = job.OpSplit, make([]int, 6)
		j.Splitters.U16 = []uint16{0xC000, 0xFFFF, 0xFFFF, 0x3000}
		return j
	}},
}

type generator struct {
	*rand.Rand
	n int
}

// WordsFrom returns n words of that width.
func WordsFrom(width, n int, word func(i int) uint64) (w job.Words) {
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

func wordAt(w job.Words, i int) uint64 {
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
func (g generator) key(width int, kind job.KeyKind) job.Key {
	format := sorttest.Format{Width: width, Float: kind == job.Float}
	sources := [2]sorttest.Source{sorttest.Extremes.Source(format, g.n, g.Uint64()), sorttest.Uniform.Source(format, g.n, g.Uint64())}
	return job.Key{Kind: kind, Words: WordsFrom(width, g.n, func(i int) uint64 {
		return sources[g.IntN(2)](uint64(i))
	})}
}

func descending(key job.Key) job.Key {
	key.Descending = true
	return key
}

func skipping(key job.Key, low, high int) job.Key {
	key.SkipLow, key.SkipHigh = low, high
	return key
}

func distinct(i int) uint64 { return sorttest.Mix(uint64(i)) }

func (g generator) sort(key job.Key, valueBits int) job.Job {
	return job.Job{Op: job.OpSort, Keys: []job.Key{key}, Values: WordsFrom(valueBits, g.n, distinct)}
}

func (g generator) perm(indexBits int, columns ...job.Key) job.Job {
	return job.Job{Op: job.OpPerm, Keys: columns, Values: WordsFrom(indexBits, g.n, distinct)}
}

func (g generator) along(j job.Job, length, stride int) job.Job {
	j.Layout = job.Layout{Length: length, Stride: stride}
	return j
}

// segmented leaves keys out at both ends, and has empty and short segments around
// one of half the keys.
func (g generator) segmented(j job.Job) job.Job {
	offsets := []int{3, 3}
	for at := 3; at < g.n-4; at += g.IntN(20) {
		offsets = append(offsets, at)
		if at >= g.n/4 && at < g.n/2 {
			at += g.n / 2
		}
	}
	j.Layout.Segments = slices.Concat(offsets, []int{g.n - 2, g.n - 2})
	return j
}

func (g generator) top(j job.Job, k int) job.Job {
	j.Op, j.K = job.OpTopK, k
	j.Values = WordsFrom(j.Values.Bits(), j.Op.Results(j.Layout, g.n, k), distinct)
	return j
}

// Clone returns a copy of j that shares nothing with it.
func Clone(j *job.Job) *job.Job {
	clone := func(w job.Words) job.Words {
		return job.Words{U8: slices.Clone(w.U8), U16: slices.Clone(w.U16), U32: slices.Clone(w.U32), U64: slices.Clone(w.U64)}
	}
	c := *j
	c.Keys, c.Values, c.Offsets = slices.Clone(j.Keys), clone(j.Values), slices.Clone(j.Offsets)
	c.Splitters, c.Layout.Segments = clone(j.Splitters), slices.Clone(j.Layout.Segments)
	for i := range c.Keys {
		c.Keys[i].Words = clone(c.Keys[i].Words)
	}
	return &c
}

var reference = cpu.New(cpu.Config{Workers: 1})

// Sorted reports whether got is what package cpu makes of input.
func Sorted(got, input *job.Job) error {
	want := Clone(input)
	if err := reference.Do(context.Background(), want); err != nil {
		return err
	}
	return Equal(got, want)
}

// Equal reports the first difference between two jobs.
func Equal(got, want *job.Job) error {
	differ := func(name string, got, want job.Words) error {
		for i := range want.Len() {
			if wordAt(got, i) != wordAt(want, i) {
				return fmt.Errorf("%s %d of %d is %#x, want %#x", name, i, want.Len(), wordAt(got, i), wordAt(want, i))
			}
		}
		return nil
	}
	err := cmp.Or(differ("value", got.Values, want.Values), differ("splitter", got.Splitters, want.Splitters))
	for i := range want.Keys {
		err = cmp.Or(differ("key", got.Keys[i].Words, want.Keys[i].Words), err)
	}
	if err == nil && (!slices.Equal(got.Offsets, want.Offsets) || !slices.Equal(got.Layout.Segments, want.Layout.Segments)) {
		return fmt.Errorf("the offsets and segments are %v and %v, want %v and %v", got.Offsets, got.Layout.Segments, want.Offsets, want.Layout.Segments)
	}
	return err
}

// Intact reports whether got, a job that failed, still holds the keys of input:
// in their places if it only reads them, and otherwise in any order, with their
// values.
func Intact(got, input *job.Job) error {
	if input.Op.Describe().Indices {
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
