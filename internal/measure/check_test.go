package measure

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/internal/device/driver"
)

func parse(t *testing.T, spec string) []Row {
	t.Helper()
	rows, err := ParseRows(spec)
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

// solved returns the problem with its right result, which the check must accept.
func solved[K any](t *testing.T, row Row, edit func(input []K)) *problem[K] {
	t.Helper()
	s := cpu.New(cpu.Config{})
	defer s.Close()
	p := byType[row.Type].(*keyType[K]).newProblem(new(workspace), row, 0)
	edit(p.input)
	p.reset()
	if err := errors.Join(p.sort(t.Context(), s, p.options()), p.check()); err != nil {
		t.Fatalf("%s: %v", row, err)
	}
	return p
}

// eachSpoiled makes every change of one element, and every swap of two, that
// alters x, and undoes it.
func eachSpoiled[E any](x []E, visit func()) {
	for i := range x {
		for j := range x {
			if a, b := x[i], x[j]; !bytes.Equal(driver.BytesOf(x[i:i+1]), driver.BytesOf(x[j:j+1])) {
				x[i] = b
				visit()
				x[j] = a
				visit()
				x[i], x[j] = a, b
			}
		}
	}
}

func requireAllCaught[K any](t *testing.T, p *problem[K]) {
	t.Helper()
	tried := 0
	visit := func() {
		if tried++; !errors.Is(p.check(), ErrWrong) {
			t.Fatalf("%s: accepted keys %v, values %v%x for %v", p.Row, p.keys, p.values, p.wideValues, p.input)
		}
	}
	if !p.writesIndices() {
		eachSpoiled(p.keys, visit)
	}
	if p.Work != Keys {
		eachSpoiled(p.values, visit)
	}
	eachSpoiled(p.topKeys, visit)
	eachSpoiled(p.wideValues, visit)
	if tried == 0 {
		t.Fatalf("%s: nothing was spoiled", p.Row)
	}
}

func TestCheckCatchesEverySmallError(t *testing.T) {
	negativeZero := float32(math.Copysign(0, -1))
	lookalikes := func(x []float32) {
		copy(x, []float32{0, negativeZero, math.Float32frombits(0x7fc00001), math.Float32frombits(0xffc00000), 0, x[7], x[7]})
	}
	for _, row := range parse(t, "keys,pairs,pairs64,perm,lowperm:f32:few:rows,columns,segments,ragged:18,3x6") {
		requireAllCaught(t, solved(t, row, lookalikes))
	}
	for _, row := range parse(t, "topk=7:f32:few:rows,columns,segments,ragged:18,4x8") {
		requireAllCaught(t, solved(t, row, lookalikes))
	}
	top := solved(t, parse(t, "topk=3:sorted:9")[0], func([]uint32) {})
	top.topKeys = []uint32{top.input[8], top.input[7], top.input[6]}
	if err := top.check(); err != nil {
		t.Error(err)
	}
	requireAllCaught(t, top)
	for _, row := range parse(t, "keys,perm:f16,bf16:normal:12") {
		requireAllCaught(t, solved(t, row, func(x []uint16) { copy(x, []uint16{0, 0x8000, 0x7FFF, 0xFFFE}) }))
	}
	for _, row := range parse(t, "keys,perm:uuid:few=3:12") {
		requireAllCaught(t, solved(t, row, func([]uuid) {}))
	}
	requireAllCaught(t, solved(t, parse(t, "struct:few=3:2x8")[0], func([]record) {}))
	requireAllCaught(t, solved(t, parse(t, "perm2:u64:few:30")[0], func([]uint64) {}))
	split := solved(t, parse(t, "split:20")[0], func(x []uint32) { copy(x, []uint32{0x105, 0x305, 0x205}) })
	requireAllCaught(t, split)
	if split.offsets[200]++; split.check() == nil {
		t.Error("accepted a wrong offset")
	}
}

func TestCheckCatchesTheNextBestForTheLastOfTheTop(t *testing.T) {
	p := solved(t, parse(t, "topk:sorted:100")[0], func([]uint32) {})
	if p.values[topCount-1]--; p.check() == nil {
		t.Errorf("accepted %v", p.values)
	}
}

func TestCheckSeesAcrossPieces(t *testing.T) {
	for _, row := range parse(t, "keys,pairs,perm:2^18+9") {
		p := solved(t, row, func([]uint32) {})
		x := p.keys
		if row.Work == Perm {
			x = p.values
		}
		if slices.Reverse(x[grain-1 : grain+1]); p.check() == nil {
			t.Errorf("%s: accepted a swap between two pieces", row)
		}
	}
}
