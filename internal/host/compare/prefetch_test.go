package compare

import (
	"cmp"
	"reflect"
	"slices"
	"testing"
	"time"
	"unsafe"

	"github.com/lanesort/lanesort/internal/workers"
)

func TestPointeesAreThePointersThatDiffer(t *testing.T) {
	type row struct {
		id    int
		when  time.Time
		inner struct {
			flag bool
			name string
		}
		tags    []int
		a, b, c *int
	}
	first, second := row{id: 1, when: time.Unix(1, 0), a: new(1), b: new(2), c: new(3)}, row{when: time.Unix(2, 0)}
	first.inner.name = "name"
	var p pointees
	p.find(reflect.TypeFor[row](), 0, unsafe.Pointer(&first), unsafe.Pointer(&second))
	want := []uintptr{unsafe.Offsetof(first.inner) + unsafe.Offsetof(first.inner.name), unsafe.Offsetof(first.a), unsafe.Offsetof(first.b)}
	if !slices.Equal(p.offsets[:p.n], want) {
		t.Errorf("got %v, want %v", p.offsets[:p.n], want)
	}
}

func TestLongMergesOfPointers(t *testing.T) {
	type row struct {
		key   uint32
		place *int // or nil
	}
	input := make([]row, 3*cachedElements)
	for i, key := range shuffled(len(input)) {
		if input[i].key = key; i%5 > 0 {
			input[i].place = &i
		}
	}
	byKey := func(a, b row) int { return cmp.Compare(a.key, b.key) }
	want := slices.SortedFunc(slices.Values(input), byKey)
	sortFor := func(comparisons int) (x []row, made int) {
		defer func() { _ = recover() }()
		x = slices.Clone(input)
		Comparison[row, ByValue]{Values: func(a, b row) int {
			if made++; made == comparisons {
				panic("stop")
			}
			return byKey(a, b)
		}}.Sort(workers.Default(), x)
		return x, made
	}
	x, all := sortFor(0)
	if !slices.Equal(x, want) {
		t.Fatal("the rows are out of order")
	}
	for _, into := range []int{100, 500, 3000} { // the two trials of the last merge, and what follows them
		x, made := sortFor(all - len(input) + into)
		if slices.SortFunc(x, byKey); made == all || !slices.Equal(x, want) {
			t.Errorf("a panic after %d of %d comparisons lost a row", made, all)
		}
	}
}
