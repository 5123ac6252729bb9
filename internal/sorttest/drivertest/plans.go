package drivertest

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/job"
)

// planned is the capacity of every plan in testPlans.
const planned = 315

// A planKind makes a Resident, and does the same work with the root's call on the CPU.
type planKind struct {
	make func(t *testing.T, d *driver.Driver) (*driver.Resident, error)
	// expect adds the arrays for so many keys, and writes the result to their mirrors.
	expect func(s *stage, count int)
}

// A view gives the keys that the root's calls order as a plan orders K.
type view[K driver.Key, O cmp.Ordered] func([]K) []O

func numbers[K driver.Number]() view[K, K] { return slices.Clone }

var uuids view[[16]byte, string] = func(keys [][16]byte) (texts []string) {
	for _, key := range keys {
		texts = append(texts, string(key[:]))
	}
	return texts
}

func (v view[K, O]) sort(valueBytes int, opts ...lanesort.Option) planKind {
	return planKind{
		func(t *testing.T, d *driver.Driver) (*driver.Resident, error) {
			return driver.NewSort[K](t.Context(), d, planned, valueBytes, opts...)
		},
		func(s *stage, count int) {
			keys := array[K](s, count)
			if valueBytes > 0 {
				must(s.T, lanesort.Pairs(s.Context(), reference, v(keys), array[uint32](s, count), opts...))
			}
			must(s.T, lanesort.Pairs(s.Context(), reference, v(keys), keys, opts...))
		},
	}
}

func (v view[K, O]) perm(opts ...lanesort.Option) planKind {
	return planKind{
		func(t *testing.T, d *driver.Driver) (*driver.Resident, error) {
			return driver.NewPerm[K](t.Context(), d, planned, opts...)
		},
		func(s *stage, count int) {
			must(s.T, lanesort.Perm(s.Context(), reference, v(array[K](s, count)), array[uint32](s, count), opts...))
		},
	}
}

// top takes the layout that opts give.
func (v view[K, O]) top(k int, l job.Layout, opts ...lanesort.Option) planKind {
	return planKind{
		func(t *testing.T, d *driver.Driver) (*driver.Resident, error) {
			return driver.NewTopK[K](t.Context(), d, planned, k, opts...)
		},
		func(s *stage, count int) {
			results := job.OpTopK.Results(l, count, k)
			keys, topKeys, top := array[K](s, count), array[K](s, results), array[uint32](s, results)
			must(s.T, lanesort.TopK(s.Context(), reference, v(keys), k, top, opts...))
			for i, index := range top {
				at := int(index)
				if l.Length > 0 {
					at = layout.SliceOf(l, i/(k*l.Stride)*l.Stride+i%l.Stride, count).At(at)
				}
				topKeys[i] = keys[at]
			}
		},
	}
}

func split[K driver.Number](valueBytes, buckets int, b lanesort.Buckets[K], opts ...lanesort.Option) planKind {
	return planKind{
		func(t *testing.T, d *driver.Driver) (*driver.Resident, error) {
			return driver.NewSplit(t.Context(), d, planned, valueBytes, b, opts...)
		},
		func(s *stage, count int) {
			keys, grouped, groupedValues := array[K](s, count), array[K](s, count), make([]uint64, count)
			if copy(grouped, keys); valueBytes > 0 {
				values := array[uint64](s, count)
				groupedValues = array[uint64](s, count)
				copy(groupedValues, values)
			}
			starts, err := lanesort.MultisplitPairs(s.Context(), reference, grouped, groupedValues, b, opts...)
			must(s.T, err)
			for i, offsets := 0, array[uint32](s, buckets+1); i < len(offsets); i++ {
				offsets[i] = uint32(starts[i])
			}
		},
	}
}

func sortWith(opts ...lanesort.Option) planKind {
	return planKind{
		func(t *testing.T, d *driver.Driver) (*driver.Resident, error) {
			return driver.NewSortWith(t.Context(), d, planned, ByMaterial, opts...)
		},
		func(s *stage, count int) {
			must(s.T, lanesort.SortWith(s.Context(), reference, array[Hit](s, count), ByMaterial, opts...))
		},
	}
}

// testPlans holds every kind of Resident to the root's call. It runs each on arrays
// that are no longer than they need be, and that lie in each way.
func (b *suite) testPlans(t *testing.T) {
	var (
		u16, u32, f32 = numbers[uint16](), numbers[uint32](), numbers[float32]()
		shape         = []int{3, 35, 3}
		rows, middle  = lanesort.Axis([]int{9, 35}, 1), lanesort.Axis(shape, 1)
		offsets       = []int{3, 3, 4, 9, 200, 231, 231, 301}
		segments      = lanesort.Segments(offsets)
		descending    = lanesort.Descending()
		noBits        = lanesort.Bits(5, 5)

		flat, ragged, inRows, inMiddle = job.Layout{}, job.Layout{Segments: offsets}, job.Layout{Length: 35, Stride: 1}, job.Layout{Length: 35, Stride: 3}
		anyCount, full, covering       = []int{planned, 201, 1, 0}, []int{planned}, []int{planned - 1, 301}
	)
	spied := b.spy()
	d := open(t, spied, driver.Config{})
	for _, test := range []struct {
		name string
		planKind
		counts []int
		brief  bool
	}{
		{"rows", f32.sort(0, rows, descending, lanesort.NaNFirst()), full, false},
		{"pairs on an axis", numbers[int64]().sort(4, middle), full, false},
		{"pairs in segments", u32.sort(4, segments), covering, false},
		{"no segments", u32.sort(0, lanesort.Segments([]int{4, 4})), []int{4, 9}, true},
		{"float16", u16.sort(0, lanesort.Float16(), descending), anyCount, true},
		{"bfloat16 in segments", u16.sort(0, lanesort.BFloat16(), segments), covering, false},
		{"int16 pairs", numbers[int16]().sort(4), anyCount, false},
		{"UUIDs", uuids.sort(0, descending), anyCount, false},

		{"perm", f32.perm(lanesort.NaNLast()), anyCount, false},
		{"perm with low memory", u16.perm(lanesort.LowMemory(), lanesort.Float16()), anyCount, false},
		{"perm on an axis", u32.perm(middle), full, false},
		{"perm in segments", u32.perm(segments), covering, true},
		{"perm of no segments", u32.perm(lanesort.Segments([]int{4})), []int{4, 9}, true},
		{"perm of no bits", u32.perm(noBits, rows), full, false},
		{"perm of UUIDs", uuids.perm(), anyCount, false},

		{"top", f32.top(5, flat, descending), []int{planned, 77, 5}, false},
		{"top of rows", u16.top(3, inRows, rows, lanesort.BFloat16(), descending), full, false},
		{"top on an axis", numbers[float64]().top(2, inMiddle, middle), full, false},
		{"top of segments", u32.top(7, ragged, segments), covering, false},
		{"top of no bits", u32.top(4, flat, noBits), []int{99}, false},
		{"top of UUIDs", uuids.top(4, flat), []int{planned, 4}, false},
		{"top none", u32.top(0, flat), []int{9, 0}, true},

		{"split", split(0, 32, lanesort.BitField[uint32](3, 8)), anyCount, false},
		{"split pairs", split(8, 4, lanesort.Splitters([]float32{-1, 0, 1e9})), anyCount, false},
		{"split in two passes", split(8, 512, lanesort.BitField[uint32](0, 9)), anyCount, false},
		{"split float16", split(0, 4, lanesort.Splitters([]uint16{0xC000, 0, 0x3C00}), lanesort.Float16()), anyCount, false},
		{"one bucket", split(8, 1, lanesort.Splitters([]int16{})), anyCount, true},

		{"comparator", sortWith(), anyCount, false},
		{"comparator on an axis", sortWith(middle), full, false},
		{"comparator in segments", sortWith(segments), covering, false},
	} {
		if b.brief() && !test.brief {
			continue
		}
		t.Run(test.name, func(t *testing.T) {
			r, err := test.make(t, d)
			must(t, err)
			defer r.Release()
			for i, count := range test.counts {
				// The first count meets every placement, and the others share them.
				places := []placement{apart, unaligned, together}
				if i > 0 {
					places = [][]placement{{together}, {apart, unaligned}, {apart}}[i%3]
				}
				for _, place := range places {
					t.Logf("%d keys, %s", count, place)
					s := &stage{T: t, driver: d, spy: spied, placement: place, random: rand.New(rand.NewPCG(uint64(count), 1))}
					test.expect(s, count)
					s.run(r, count)
				}
			}
		})
	}
}
