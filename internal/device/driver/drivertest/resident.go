package drivertest

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/job"
)

func newResident[K driver.Element](t *testing.T, d *driver.Driver, capacity, valueWords int, opts ...lanesort.Option) *driver.Resident {
	t.Helper()
	shape, err := driver.ResidentShape[K](capacity, valueWords, opts)
	must(t, err)
	r, err := d.NewResident(t.Context(), shape)
	must(t, err)
	return r
}

func newMemory(t *testing.T, d *driver.Driver, contents []uint32) driver.Memory {
	t.Helper()
	m, err := d.NewMemory(t.Context(), len(contents))
	must(t, err)
	must(t, m.Upload(t.Context(), contents))
	return m
}

func wantContents(t *testing.T, m driver.Memory, want []uint32) {
	t.Helper()
	got := make([]uint32, len(want))
	must(t, m.Download(t.Context(), got))
	for i := range want {
		if got[i] != want[i] {
			t.Fatalf("word %d of %d is %#x, want %#x", i, len(want), got[i], want[i])
		}
	}
}

// An arrangement says where a resident sort's arguments lie, in elements.
type arrangement struct {
	name             string
	keysAt, valuesAt int
	length           int
	shared           bool // keys and values are in one buffer
	count            uint32
	indirect         bool
}

func (b *bench) testResident(t *testing.T) {
	const capacity = 700
	all := []arrangement{
		{name: "full", length: capacity, count: capacity},
		{name: "unaligned, count on the device", keysAt: 3, valuesAt: 65, length: 500, count: 333, indirect: true},
		{name: "clamped to the slice", keysAt: 64, valuesAt: 128, length: 201, count: 202, indirect: true},
		{name: "clamped to the capacity", length: capacity + 9, count: math.MaxUint32, indirect: true},
		{name: "count of zero", length: 5, indirect: true},
		{name: "one buffer", valuesAt: 768, length: 400, shared: true, count: 399},
	}
	d := open(t, b.spy(), driver.Config{})
	t.Run("uint32 pairs, odd passes", func(t *testing.T) { sortResident[uint32](t, d, capacity, 1, all, lanesort.Bits(0, 24)) })
	if b.brief() {
		return
	}
	t.Run("float32", func(t *testing.T) { sortResident[float32](t, d, capacity, 0, all[:3], lanesort.Descending()) })
	t.Run("int64 pairs", func(t *testing.T) { sortResident[int64](t, d, capacity, 1, all[1:3]) })
	t.Run("no bits", func(t *testing.T) { sortResident[uint32](t, d, capacity, 1, all[:2], lanesort.Bits(5, 5)) })
	t.Run("many tiles", func(t *testing.T) {
		sortResident[uint32](t, d, 40_000, 0, []arrangement{{name: "some", length: 13_000, count: 12_345, indirect: true}})
	})
}

// sortResident runs one Resident on each arrangement, and checks every word of
// the buffers, also around the slices.
func sortResident[K driver.Element](t *testing.T, d *driver.Driver, capacity, valueWords int, list []arrangement, opts ...lanesort.Option) {
	r := newResident[K](t, d, capacity, valueWords, opts...)
	defer r.Release()
	width := driver.WordsIn[K]()
	for _, a := range list {
		t.Run(a.name, func(t *testing.T) {
			keys, values := make([]K, a.length+900), make([]uint32, a.length+900)
			random := rand.New(rand.NewPCG(1, 2))
			for i := range driver.WordsOf(keys) {
				driver.WordsOf(keys)[i] = random.Uint32() & 0xFF83_0301 // many ties, and some NaNs
				values[i/width] = uint32(i)
			}
			keyMemory, valueMemory := newMemory(t, d, driver.WordsOf(keys)), newMemory(t, d, values)
			if a.shared {
				values, valueMemory = driver.WordsOf(keys), keyMemory
			}
			must(t, r.Sort(t.Context(), driver.Arguments{
				Keys:    keyMemory.Slice(a.keysAt*width, (a.keysAt+a.length)*width),
				Values:  valueMemory.Slice(a.valuesAt, a.valuesAt+a.length),
				CountIn: newMemory(t, d, []uint32{7, a.count, 7}).Slice(1, 3), Indirect: a.indirect,
				Count: int(a.count),
			}))

			n := int(min(a.count, uint32(min(a.length, capacity))))
			moved := values[a.valuesAt:][:n]
			if valueWords == 0 {
				moved = slices.Clone(moved)
			}
			must(t, lanesort.Pairs(t.Context(), reference, keys[a.keysAt:][:n], moved, opts...))
			wantContents(t, keyMemory, driver.WordsOf(keys))
			wantContents(t, valueMemory, values)
		})
	}
}

func (b *bench) testResidentAllocations(t *testing.T) {
	s := b.spy()
	d := open(t, s, driver.Config{})
	r := newResident[uint32](t, d, 700, 1, lanesort.Bits(0, 24))
	keys, values := newMemory(t, d, make([]uint32, 700)), newMemory(t, d, make([]uint32, 700))
	count := newMemory(t, d, []uint32{50})
	clear(s.events)
	must(t, r.Sort(t.Context(), driver.Arguments{Keys: keys, Values: values, Count: 2}))
	must(t, r.Sort(t.Context(), driver.Arguments{Keys: keys, Values: values, CountIn: count, Indirect: true}))
	if len(s.events) != 1 || s.events["dispatch"] == 0 {
		t.Errorf("sorting had these events: %v", s.events)
	}
	for _, m := range []driver.Memory{keys, values, count} {
		m.Release()
	}
	if r.Release(); s.live != 0 {
		t.Errorf("%d bytes are held after everything was released", s.live)
	}
}

func (b *bench) testResidentMisuse(t *testing.T) {
	ctx := t.Context()
	d, other := open(t, b.spy(), driver.Config{MaxDeviceBytes: 1 << 20}), open(t, b.spy(), driver.Config{})
	r := newResident[uint32](t, d, 700, 1, lanesort.Bits(0, 24))
	contents := []uint32{5, 4, 3, 2, 1}
	keys, values, released := newMemory(t, d, contents), newMemory(t, d, contents), newMemory(t, d, contents)
	foreign := newMemory(t, other, contents)
	long, err := d.NewMemory(ctx, 2000)
	must(t, err)
	wantContents(t, long, make([]uint32, 2000))
	released.Slice(1, 2).Release()
	released.Release()

	type args = driver.Arguments
	for name, bad := range map[string]args{
		"no keys":                {Values: values, Count: 2},
		"no values":              {Keys: keys, Count: 2},
		"another device's keys":  {Keys: foreign, Values: values, Count: 2},
		"another device's count": {Keys: keys, Values: values, Indirect: true, CountIn: foreign},
		"no count":               {Keys: keys, Values: values, Indirect: true},
		"empty count":            {Keys: keys, Values: values, Indirect: true, CountIn: long.Slice(3, 3)},
		"negative count":         {Keys: keys, Values: values, Count: -1},
		"count past the values":  {Keys: keys, Values: values.Slice(0, 4), Count: 5},
		"count past capacity":    {Keys: long.Slice(0, 1000), Values: long.Slice(1000, 2000), Count: 701},
		"overlap":                {Keys: keys.Slice(0, 3), Values: keys.Slice(2, 5), Count: 3},
	} {
		wantError(t, name, r.Sort(ctx, bad), job.ErrInvalid)
	}
	wantError(t, "released keys", r.Sort(ctx, args{Keys: released, Values: values}), job.ErrClosed)
	wantError(t, "upload after release", released.Upload(ctx, contents), job.ErrClosed)
	wantError(t, "download after release", released.Download(ctx, nil), job.ErrClosed)
	_, err = d.NewMemory(ctx, 1<<18)
	wantError(t, "past MaxDeviceBytes", err, job.ErrTooLarge)
	_, err = other.NewMemory(ctx, math.MaxInt)
	wantError(t, "past the binding limit", err, job.ErrTooLarge)

	r.Release()
	r.Release()
	wantError(t, "released plan", r.Sort(ctx, args{Keys: keys, Values: values, Count: 5}), job.ErrClosed)
	wantContents(t, keys, contents)
	must(t, d.Close())
	wantError(t, "after Close", keys.Upload(ctx, contents), job.ErrClosed)
	keys.Release()
}

// testResidentFailures checks that making and using a Resident reports every
// failure, and leaks nothing.
func (b *bench) testResidentFailures(t *testing.T) {
	shape, err := driver.ResidentShape[uint32](700, 1, []lanesort.Option{lanesort.Bits(0, 24)})
	must(t, err)
	use := func(ctx context.Context, d *driver.Driver) error {
		r, err := d.NewResident(ctx, shape)
		if err != nil {
			return err
		}
		defer r.Release()
		m, err := d.NewMemory(ctx, 7)
		if err != nil {
			return err
		}
		defer m.Release()
		words := []uint32{9, 3, 1, 2, 30, 10, 20}
		if err := m.Upload(ctx, words); err != nil {
			return err
		}
		if err := r.Sort(ctx, driver.Arguments{Keys: m.Slice(1, 4), Values: m.Slice(4, 7), Count: 3}); err != nil {
			return err
		}
		if err := m.Download(ctx, words); err != nil {
			return err
		}
		if want := []uint32{9, 1, 2, 3, 10, 20, 30}; !slices.Equal(words, want) {
			t.Errorf("got %v, want %v", words, want)
		}
		return nil
	}
	b.atEveryEvent(t, mishaps[0], func(ctx context.Context, s *spy) error {
		d := open(t, s, driver.Config{})
		err := use(ctx, d)
		if s.live != 0 {
			t.Errorf("%d bytes are held after %v", s.live, err)
		}
		must(t, d.Close())
		return err
	})
}
