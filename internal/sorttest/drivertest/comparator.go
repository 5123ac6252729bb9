package drivertest

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/sorttest"
	"github.com/lanesort/lanesort/job"
)

// A Hit is an element for a comparator. Its Ray takes no part in the order.
type Hit struct {
	Ray      uint32
	Depth    int32
	Material uint32
}

// ByMaterial orders hits by the low byte of their material, and then from far to near.
var ByMaterial = lanesort.Comparator[Hit]{
	Compare: func(a, b *Hit) int {
		return cmp.Or(cmp.Compare(a.Material&0xFF, b.Material&0xFF), cmp.Compare(b.Depth>>24, a.Depth>>24))
	},
	WGSL: `struct Element { ray: u32, depth: i32, material: u32 }
fn less(a: Element, b: Element) -> bool {
    if (a.material & 0xffu) != (b.material & 0xffu) { return (a.material & 0xffu) < (b.material & 0xffu); }
    return (b.depth >> 24u) < (a.depth >> 24u);
}`,
}

// Hits returns n that all differ, and of which many tie.
func Hits(n int) []Hit {
	hits := make([]Hit, n)
	for i := range hits {
		random := sorttest.Mix(uint64(i))
		hits[i] = Hit{uint32(i), int32(random>>32) &^ 0x7C00_0000, uint32(random) &^ 0xF8}
	}
	return hits
}

// A sorter lets the root's calls use a Driver.
type sorter struct{ *driver.Driver }

func (s sorter) Info() lanesort.Info { return s.Describe("driver") }

func (b *suite) testSortWith(t *testing.T) {
	b.skipOnSoftware(t)
	const n, limit = 1800, 16 << 10 // the elements alone pass the limit
	layouts := map[string][]lanesort.Option{"flat": nil}
	if !b.brief() {
		layouts["segments"] = []lanesort.Option{lanesort.Segments([]int{3, 40, 40, 1500, 1501, n - 2})}
		layouts["rows"] = []lanesort.Option{lanesort.Axis([]int{18, 100}, 1)}
		layouts["columns"] = []lanesort.Option{lanesort.Axis([]int{900, 2}, 0)}
	}
	twin := func(compare func(a, b *Hit) int) lanesort.Comparator[Hit] {
		return lanesort.Comparator[Hit]{Compare: compare, WGSL: ByMaterial.WGSL}
	}
	mismatches := map[string]lanesort.Comparator[Hit]{
		"another order":    twin(func(a, b *Hit) int { return ByMaterial.Compare(b, a) }),
		"more ties in Go":  twin(func(a, b *Hit) int { return cmp.Compare(a.Material&0xFF, b.Material&0xFF) }),
		"fewer ties in Go": twin(func(a, b *Hit) int { return cmp.Or(ByMaterial.Compare(a, b), cmp.Compare(b.Ray, a.Ray)) }),
		"in the last portion": twin(func(a, b *Hit) int {
			return cmp.Or(cmp.Compare(min(a.Ray^(n-10), 1), min(b.Ray^(n-10), 1)), ByMaterial.Compare(a, b)) // that hit comes first
		}),
	}
	for name, opts := range layouts {
		for _, most := range []int64{0, limit} {
			t.Run(name, func(t *testing.T) {
				s := b.spy()
				d := sorter{open(t, s, driver.Config{MaxDeviceBytes: most})}
				got, want := Hits(n), Hits(n)
				for what, by := range mismatches {
					err := lanesort.SortWith(t.Context(), d, got, by, opts...)
					if wantError(t, what, err, job.ErrInvalid); !slices.Equal(got, want) {
						t.Fatalf("%s: the elements moved", what)
					}
				}
				clear(s.events)
				must(t, lanesort.SortWith(t.Context(), d, got, ByMaterial, opts...))
				must(t, lanesort.SortWith(t.Context(), reference, want, ByMaterial, opts...))
				if !slices.Equal(got, want) {
					t.Error("the order is not the CPU's")
				}
				if s.events["dispatch"] == 0 || most > 0 && (s.peak > most || s.events["download"] < 2) {
					t.Errorf("%d bytes at the peak with a limit of %d, and these events: %v", s.peak, most, s.events)
				}
			})
		}
	}
}

func (b *suite) testBadComparator(t *testing.T) {
	s := b.spy()
	d := open(t, s, driver.Config{})
	by := ByMaterial
	by.WGSL = strings.Replace(by.WGSL, "b.depth", "b.distance", 1)
	_, planErr := driver.NewSortWith(t.Context(), d, 9, by)
	for _, err := range []error{planErr, lanesort.SortWith(t.Context(), sorter{d}, Hits(9), by), lanesort.SortWith(t.Context(), sorter{d}, Hits(0), by)} {
		if wantError(t, "a wrong field", err, job.ErrInvalid); err != nil && !strings.Contains(err.Error(), "line 4") {
			t.Errorf("%q does not name line 4", err)
		}
	}
	if len(s.events) > 0 {
		t.Errorf("the device was used: %v", s.events)
	}
}
