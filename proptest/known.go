package proptest

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lanesort/lanesort"
)

// A knownFault is an input of a kind that has broken another sort library.
type knownFault struct {
	name string
	ops  Ops
	// call has the options; its op and its keys are filled in.
	call instance
	// length is that of the input as it was reported. keys repeats or extends
	// that input to n.
	length int
	keys   func(n int) keyArray
	// want, if given, is the right permutation of the input as it was reported.
	want []int
}

const moves = Keys | Pairs | Perm

var negativeZero = float32(math.Copysign(0, -1))

var knownFaults = []knownFault{
	{
		name: "the sign of a NaN decides its place", ops: moves,
		length: 129, want: count(129),
		keys: repeating(append(
			[]float32{math.Float32frombits(0xFFC00000), math.Float32frombits(0x7FC00000)},
			mapped(count(129)[2:], func(i int) float32 { return float32(i) })...)...),
	},
	{
		name: "signed zeros break stability", ops: Keys | Perm,
		length: 3, keys: repeating(0, negativeZero, 0), want: []int{0, 1, 2},
	},
	{
		name: "wide floats are ordered by their bits", ops: Perm | Pairs,
		length: 4, keys: repeating(0, float64(negativeZero), math.NaN(), -1), want: []int{2, 3, 0, 1},
	},
	{
		name: "descending by reversal flips ties", ops: Pairs | Perm, call: instance{choices: choices{descending: true}},
		length: 3, keys: repeating[int32](0, 1, 0), want: []int{1, 0, 2},
	},
	{
		name: "descending floats of mixed sign", ops: Keys, call: instance{choices: choices{descending: true}},
		length: 4, keys: repeating[float32](-1, 2, -3, 4), want: []int{3, 1, 0, 2},
	},
	{
		name: "an empty bit range", ops: Keys | Perm, call: instance{bits: &bitRange{0, 0}},
		length: 3, keys: falling(1), want: []int{0, 1, 2},
	},
	{
		name: "an odd number of passes ends in the scratch", ops: Keys | Pairs, call: instance{bits: &bitRange{0, 24}},
		length: 3, keys: falling(0x01010101), want: []int{2, 1, 0},
	},
	{
		name: "data outside the segments is lost", ops: moves, call: instance{division: division{offsets: []int{1, 3, 3, 5}}},
		length: 6, keys: repeating[uint32](9, 3, 2, 8, 7, 0), want: []int{0, 2, 1, 4, 3, 5},
	},
	{
		name: "a scan assumes one subgroup width", ops: Keys,
		length: 256, keys: falling(1),
	},
	{
		name: "more segments than workgroups", ops: Keys, call: instance{division: division{offsets: []int{0, 2}}},
		length: 2, keys: falling(1), want: []int{1, 0},
	},
	{
		name: "reads past a partial tile", ops: Keys,
		length: 3, keys: repeating[uint32](3, 1, 2), want: []int{1, 2, 0},
	},
	{
		name: "top-k ties differ between devices", ops: TopK, call: instance{choices: choices{descending: true}, k: 3},
		length: 6, keys: repeating[int32](3, 2, 3, 2, 1, 1), want: []int{0, 2, 1, 3, 4, 5},
	},
}

func repeating[K lanesort.Number](keys ...K) func(n int) keyArray {
	return func(n int) keyArray {
		return numbersOf(mapped(count(n), func(i int) K { return keys[i%len(keys)] }))
	}
}

func falling(step uint32) func(n int) keyArray {
	return func(n int) keyArray {
		return numbersOf(mapped(count(n), func(i int) uint32 { return uint32(n-1-i) * step }))
	}
}

// instances returns the calls for op on n keys.
func (f *knownFault) instances(op Ops, n int) []*instance {
	t := f.call
	t.op, t.n = op, n
	t.columns = []column{{keys: f.keys(n), name: f.name}}
	if t.offsets == nil || n == f.length {
		return []*instance{&t}
	}
	// Segments grow in two ways: in length, and in number.
	longer, more := t, t
	longer.offsets = mapped(t.offsets, func(offset int) int { return n / f.length * offset })
	more.offsets = nil
	for start := 0; start+f.length <= n; start += f.length {
		for _, offset := range t.offsets {
			if offset > 0 || start == 0 {
				more.offsets = append(more.offsets, start+offset)
			}
		}
	}
	return []*instance{&longer, &more}
}

// knownLengths returns lengths that lie past each size at which a Sorter may
// change its algorithm.
func (c Config) knownLengths() []int {
	lengths := []int{c.MaxLen}
	for power := 16; power < c.MaxLen/2; power *= 4 {
		lengths = append(lengths, power+1)
	}
	for _, edge := range c.Edges {
		lengths = append(lengths, min(edge+1, c.MaxLen), min(2*edge+1, c.MaxLen))
	}
	slices.Sort(lengths)
	return slices.Compact(lengths)
}

func (c Config) verifyKnown(ctx context.Context, s lanesort.Sorter) error {
	for i := range knownFaults {
		f := &knownFaults[i]
		if c.Flat && f.call.offsets != nil {
			continue
		}
		lengths := slices.DeleteFunc(c.knownLengths(), func(n int) bool { return n <= f.length })
		ops := Config{Ops: c.Ops & f.ops}.ops()
		for _, op := range ops {
			if err := f.verify(ctx, s, op, f.length); err != nil {
				return err
			}
		}
		// The calls take turns at the longer inputs, to spare slow Sorters.
		for j := 0; j < len(lengths) && len(ops) > 0; j++ {
			if err := f.verify(ctx, s, ops[j%len(ops)], lengths[j]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *knownFault) verify(ctx context.Context, s lanesort.Sorter, op Ops, n int) error {
	for _, t := range f.instances(op, n) {
		if n == f.length && f.want != nil && !slices.Equal(t.wantSources(), f.want) {
			return fmt.Errorf("%v: the oracle gives %v, want %v", t, t.wantSources(), f.want)
		}
		if err := t.verify(ctx, s); err != nil {
			return err
		}
	}
	return nil
}
