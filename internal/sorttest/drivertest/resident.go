package drivertest

import (
	"bytes"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/sorttest"
	"github.com/lanesort/lanesort/job"
)

func newResident[K driver.Key](t *testing.T, d *driver.Driver, capacity, valueWords int, opts ...lanesort.Option) *driver.Resident {
	t.Helper()
	r, err := driver.NewSort[K](t.Context(), d, capacity, 4*valueWords, opts...)
	must(t, err)
	return r
}

func newMemory[T any](t *testing.T, d *driver.Driver, contents []T) driver.Memory {
	t.Helper()
	m, err := d.NewMemory(t.Context(), len(contents), driver.SizeOf[T]())
	must(t, err)
	must(t, m.Upload(t.Context(), driver.BytesOf(contents)))
	return m
}

func slice(t *testing.T, m driver.Memory, lo, hi int) driver.Memory {
	t.Helper()
	part, err := m.Slice(lo, hi)
	must(t, err)
	return part
}

func wantContents[T any](t *testing.T, m driver.Memory, want []T) {
	t.Helper()
	got := make([]T, len(want))
	must(t, m.Download(t.Context(), driver.BytesOf(got)))
	for i := range want {
		if got, want := driver.BytesOf(got[i:i+1]), driver.BytesOf(want[i:i+1]); !bytes.Equal(got, want) {
			t.Fatalf("element %d of %d has the bytes %x, want %x", i, m.Len(), got, want)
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

func (b *suite) testResident(t *testing.T) {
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
func sortResident[K driver.Number](t *testing.T, d *driver.Driver, capacity, valueWords int, list []arrangement, opts ...lanesort.Option) {
	r := newResident[K](t, d, capacity, valueWords, opts...)
	defer r.Release()
	for _, a := range list {
		t.Run(a.name, func(t *testing.T) {
			keys, values := make([]K, a.length+900), make([]uint32, a.length+900)
			random := rand.New(rand.NewPCG(1, 2))
			for i := range keys {
				keys[i] = sorttest.FromBits[K](random.Uint64() & 0xFFF3_0301_FF83_0301) // many ties, and some NaNs
				values[i] = uint32(i)
			}
			keyMemory, valueMemory := newMemory(t, d, keys), newMemory(t, d, values)
			if a.shared {
				values, valueMemory = driver.WordsOf(keys), keyMemory
			}
			count := driver.CountOf(int(a.count))
			if a.indirect {
				count = driver.CountIn(slice(t, newMemory(t, d, []uint32{7, a.count, 7}), 1, 3))
			}
			arrays := []driver.Memory{slice(t, keyMemory, a.keysAt, a.keysAt+a.length), slice(t, valueMemory, a.valuesAt, a.valuesAt+a.length)}
			must(t, r.Run(t.Context(), count, arrays[:1+valueWords]...))

			n := int(min(a.count, uint32(min(a.length, capacity))))
			moved := values[a.valuesAt:][:n]
			if valueWords == 0 {
				moved = slices.Clone(moved)
			}
			must(t, lanesort.Pairs(t.Context(), reference, keys[a.keysAt:][:n], moved, opts...))
			wantContents(t, keyMemory, keys)
			wantContents(t, valueMemory, values)
		})
	}
}

func (b *suite) testResidentAllocations(t *testing.T) {
	s := b.spy()
	d := open(t, s, driver.Config{})
	r := newResident[uint32](t, d, 700, 1, lanesort.Bits(0, 24))
	keys, values := newMemory(t, d, make([]uint32, 700)), newMemory(t, d, make([]uint32, 700))
	count := newMemory(t, d, []uint32{50})
	clear(s.events)
	must(t, r.Run(t.Context(), driver.CountOf(2), keys, values))
	must(t, r.Run(t.Context(), driver.CountIn(count), keys, values))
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

func (b *suite) testResidentMisuse(t *testing.T) {
	ctx := t.Context()
	d, other := open(t, b.spy(), driver.Config{MaxDeviceBytes: 1 << 20}), open(t, b.spy(), driver.Config{})
	r := newResident[uint32](t, d, 700, 1, lanesort.Bits(0, 24))
	contents := []uint32{5, 4, 3, 2, 1}
	keys, values, released := newMemory(t, d, contents), newMemory(t, d, contents), newMemory(t, d, contents)
	foreign := newMemory(t, other, contents)
	long, err := d.NewMemory(ctx, 2000, 4)
	must(t, err)
	wantContents(t, long, make([]uint32, 2000))
	slice(t, released, 1, 2).Release()
	released.Release()

	two := driver.CountOf(2)
	for name, err := range map[string]error{
		"no keys":                r.Run(ctx, two, driver.Memory{}, values),
		"no values":              r.Run(ctx, two, keys, driver.Memory{}),
		"another device's keys":  r.Run(ctx, two, foreign, values),
		"another device's count": r.Run(ctx, driver.CountIn(foreign), keys, values),
		"no count":               r.Run(ctx, driver.CountIn(driver.Memory{}), keys, values),
		"empty count":            r.Run(ctx, driver.CountIn(slice(t, long, 3, 3)), keys, values),
		"negative count":         r.Run(ctx, driver.CountOf(-1), keys, values),
		"count past the values":  r.Run(ctx, driver.CountOf(5), keys, slice(t, values, 0, 4)),
		"count past capacity":    r.Run(ctx, driver.CountOf(701), slice(t, long, 0, 1000), slice(t, long, 1000, 2000)),
		"overlap":                r.Run(ctx, two, slice(t, keys, 0, 3), slice(t, keys, 2, 5)),
	} {
		wantError(t, name, err, job.ErrInvalid)
	}
	wantError(t, "released keys", r.Run(ctx, two, released, values), job.ErrClosed)
	wantError(t, "upload after release", released.Upload(ctx, driver.BytesOf(contents)), job.ErrClosed)
	wantError(t, "download after release", released.Download(ctx, nil), job.ErrClosed)
	_, err = d.NewMemory(ctx, 1<<18, 4)
	wantError(t, "past MaxDeviceBytes", err, job.ErrTooLarge)
	_, err = other.NewMemory(ctx, math.MaxInt, 4)
	wantError(t, "past the binding limit", err, job.ErrTooLarge)

	r.Release()
	r.Release()
	wantError(t, "released plan", r.Run(ctx, two, keys, values), job.ErrClosed)
	wantContents(t, keys, contents)
	must(t, d.Close())
	wantError(t, "after Close", keys.Upload(ctx, driver.BytesOf(contents)), job.ErrClosed)
	keys.Release()
}

func (b *suite) testPlanMisuse(t *testing.T) {
	b.skipOnSoftware(t)
	ctx, d, two := t.Context(), open(t, b.spy(), driver.Config{}), driver.CountOf(2)
	contents := []uint32{5, 4, 3, 2, 1}
	keys, values, long := newMemory(t, d, contents), newMemory(t, d, contents), newMemory(t, d, make([]uint32, 9))
	top, err := driver.NewTopK[uint32](ctx, d, 5, 3)
	must(t, err)
	rows := newResident[uint32](t, d, 4, 0, lanesort.Axis([]int{2, 2}, 1))
	segments := newResident[uint32](t, d, 5, 0, lanesort.Segments([]int{1, 4}))
	for name, err := range map[string]error{
		"count below k":                  top.Run(ctx, two, keys, values, long),
		"no room for the top keys":       top.Run(ctx, driver.CountOf(5), keys, slice(t, values, 0, 2), long),
		"top keys over the keys":         top.Run(ctx, driver.CountOf(5), keys, keys, long),
		"count short of the shape":       rows.Run(ctx, two, keys),
		"count short of the segments":    segments.Run(ctx, driver.CountOf(3), keys),
		"count on the device, with Axis": rows.Run(ctx, driver.CountIn(values), keys),
	} {
		wantError(t, name, err, job.ErrInvalid)
	}
	wantContents(t, keys, contents)
	wantContents(t, values, contents)
}

// testResidentFailures checks that making and using a Resident reports every
// failure, and leaks nothing.
func (b *suite) testResidentFailures(t *testing.T) {
	use := func(ctx context.Context, d *driver.Driver) error {
		r, err := driver.NewSort[uint32](ctx, d, 700, 4, lanesort.Bits(0, 24))
		if err != nil {
			return err
		}
		defer r.Release()
		m, err := d.NewMemory(ctx, 7, 4)
		if err != nil {
			return err
		}
		defer m.Release()
		words := []uint32{9, 3, 1, 2, 30, 10, 20}
		if err := m.Upload(ctx, driver.BytesOf(words)); err != nil {
			return err
		}
		if err := r.Run(ctx, driver.CountOf(3), slice(t, m, 1, 4), slice(t, m, 4, 7)); err != nil {
			return err
		}
		if err := m.Download(ctx, driver.BytesOf(words)); err != nil {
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
