package host

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestMergeRunsKeepsTiesInOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	sameBits := func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
	outcomes := map[bool]int{}
	for range 5000 {
		var x []float64
		for range 1 + r.IntN(mostRuns+1) {
			value, step := float64(r.IntN(9)-4), float64(r.IntN(3)-1)
			for range 1 + r.IntN(28) {
				x = append(x, math.Copysign(value, cmp.Or(value, r.Float64()-0.5)))
				value += step
			}
		}
		for r.IntN(4) == 0 {
			x[r.IntN(len(x))] = math.Copysign(math.NaN(), r.Float64()-0.5)
		}
		input, want := slices.Clone(x), slices.Clone(x)
		slices.SortStableFunc(want, cmp.Compare)
		merged := MergeRuns(x)
		if outcomes[merged]++; !merged {
			slices.SortStableFunc(x, cmp.Compare)
		}
		if !slices.EqualFunc(x, want, sameBits) {
			t.Fatalf("merged %t: %v became %v", merged, input, x)
		}
	}
	if min(outcomes[true], outcomes[false]) < 1000 {
		t.Errorf("the inputs were lopsided: %v", outcomes)
	}
}
