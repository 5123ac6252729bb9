package plan

import (
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/job"
)

// Survey returns the variants that a broad set of jobs needs on a few kinds of
// device: every kernel, every ranking, and each width of key and value. It leaves out
// NVIDIA's longest radix tiles, which differ only in their constants and which D3D12 is never given.
func Survey() ([]kernels.Variant, error) {
	baseline := device.Info{Limits: device.Baseline()}
	subgroups := device.Info{Limits: device.Baseline(), SubgroupMin: 4, SubgroupMax: 128}
	large := device.Info{Vendor: device.NVIDIA, Limits: device.Baseline(), SubgroupMin: 32, SubgroupMax: 32}
	large.Limits.WorkgroupBytes, large.Limits.WorkgroupSize = 32<<10, 1024 // the most that every API allows
	radix := func(ranking job.Ranking) []job.Tuning {
		return []job.Tuning{{Algorithm: job.OneSweep, Ranking: ranking}, {Algorithm: job.Hybrid, Ranking: ranking}}
	}
	persistent := func(ranking job.Ranking) job.Tuning {
		return job.Tuning{Algorithm: job.OneSweep, Ranking: ranking, KeysPerThread: 8}
	}
	merge, bitonic := job.Tuning{Algorithm: job.Merge}, job.Tuning{Algorithm: job.Bitonic}

	var variants []kernels.Variant
	for _, step := range Helpers(baseline).Steps {
		variants = append(variants, step.Kernel)
	}
	widths, others, halves := shapesOfEachWidth(), shapesOfEachKind(), shapesOfHalves()
	compared, err := comparedShapes()
	if err != nil {
		return nil, err
	}
	for _, part := range []struct {
		shapes  []Shape
		info    device.Info
		tunings []job.Tuning
	}{
		{widths, baseline, append(radix(job.Barrier), merge, bitonic)},
		{widths, subgroups, radix(job.Ballot)},
		{widths, baseline, radix(job.Atomic)},
		{widths[:2], large, []job.Tuning{merge, persistent(job.Atomic), persistent(job.Ballot)}},
		{others, baseline, append(radix(job.Barrier), merge, bitonic)},
		{others, subgroups, radix(job.Ballot)},
		{halves, baseline, []job.Tuning{{Algorithm: job.OneSweep, Ranking: job.Barrier}, merge}},
		{halves[:1], subgroups, radix(job.Ballot)},
		{halves[:1], large, []job.Tuning{persistent(job.Atomic)}},
		{selectedShapes(), baseline, []job.Tuning{merge}},
		{compared, device.Info{Limits: device.Baseline(), SlowCompiler: true}, []job.Tuning{merge}},
		{compared[:1], large, []job.Tuning{merge}},
	} {
		for _, shape := range part.shapes {
			for _, tuning := range part.tunings {
				p, err := Build(shape, part.info, tuning)
				if err != nil {
					return nil, fmt.Errorf("planning %+v: %w", shape, err)
				}
				for _, step := range p.Steps {
					if !slices.Contains(variants, step.Kernel) {
						variants = append(variants, step.Kernel)
					}
				}
			}
		}
	}
	return variants, nil
}

// surveyed is enough keys for the kernels of large sorts.
const surveyed = 1 << 23

func shapesOfEachWidth() (shapes []Shape) {
	for _, order := range []keybits.Order{{}, {Kind: job.Float}} {
		for keyWords := 1; keyWords <= 2; keyWords++ {
			for valueWords := range 3 {
				shapes = append(shapes, Shape{Op: job.OpSort, N: surveyed, KeyWords: keyWords, ValueWords: valueWords, Order: order})
			}
		}
	}
	return shapes
}

// short is enough keys for a merge pass.
const short = 1 << 14

var columns, segments = job.Layout{Length: short / 2, Stride: 2}, job.Layout{Segments: []int{0, 2, short}}

// surveyedComparator has a loop, a switch, a call and an index that is not constant.
const surveyedComparator = `struct Element { depth: f32, rest: array<i32, %d> }
fn sign_of(a: i32, b: i32) -> i32 { return i32(a > b) - i32(a < b); }
fn less(a: Element, b: Element) -> bool {
    for (var i = 0; i < %[1]d && a.depth == b.depth; i++) {
        switch sign_of(a.rest[i], b.rest[i]) {
            case 0: { continue; }
            case 1: { return false; }
            default: {}
        }
        return true;
    }
    return a.depth < b.depth;
}`

// comparedShapes have each width of chunk, and the longest element.
func comparedShapes() ([]Shape, error) {
	shapes := []Shape{
		{Op: job.OpSort, N: surveyed, KeyWords: 4, CountOnDevice: true},
		{Op: job.OpSort, N: short, KeyWords: 3, Layout: columns, Order: keybits.Order{Descending: true}},
		{Op: job.OpSort, N: short, KeyWords: job.MaxElementSize / 4},
		{Op: job.OpPerm, N: short, KeyWords: 2, ValueWords: 1, Layout: segments},
	}
	for i := range shapes {
		words := shapes[i].KeyWords
		comparator, err := kernels.NewComparator(fmt.Sprintf(surveyedComparator, words-1), 4*words)
		if err != nil {
			return nil, err
		}
		shapes[i].Comparator = comparator
	}
	return shapes, nil
}

func shapesOfEachKind() []Shape {
	floats := keybits.Order{Kind: job.Float}
	return []Shape{
		{Op: job.OpSort, N: surveyed, KeyWords: 1, CountOnDevice: true},
		{Op: job.OpSort, N: short, KeyWords: 1, Order: keybits.Order{SkipLow: 3}},
		{Op: job.OpSort, N: short, KeyWords: 1, Order: floats, Layout: columns},
		{Op: job.OpSort, N: short, KeyWords: 2, ValueWords: 1, Layout: segments},
		{Op: job.OpPerm, N: short, KeyWords: 1, ValueWords: 1},
		{Op: job.OpPerm, N: short, KeyWords: 2, ValueWords: 1, LowMemory: true},
		{Op: job.OpPerm, N: short, KeyWords: 3, ValueWords: 1},
		{Op: job.OpTopK, N: short, KeyWords: 1, ValueWords: 1, Order: floats, K: 10},
		{Op: job.OpTopK, N: short, KeyWords: 2, ValueWords: 1, Layout: columns, K: 10},
		{Op: job.OpSplit, N: short, KeyWords: 1, Order: keybits.Order{SkipHigh: 16}},
		{Op: job.OpSplit, N: short, KeyWords: 1, Order: floats, Splitters: 10},
		{Op: job.OpSplit, N: short, KeyWords: 2, ValueWords: 1, Splitters: 300},
		{Op: job.OpSplit, N: short, KeyWords: 1, Order: keybits.Order{SkipHigh: 16}, CountOnDevice: true},
		{Op: job.OpSort, N: short, KeyWords: 4, BigEndian: true, Order: keybits.Order{Descending: true}, CountOnDevice: true},
	}
}

func shapesOfHalves() []Shape {
	shapes := []Shape{
		{Op: job.OpSort, Order: keybits.Order{Kind: job.Float16}},
		{Op: job.OpSort, ValueWords: 2, Order: keybits.Order{Kind: job.Signed}},
		{Op: job.OpPerm, ValueWords: 1, Order: keybits.Order{Kind: job.BFloat16}, CountOnDevice: true},
		{Op: job.OpPerm, ValueWords: 1, Layout: segments},
		{Op: job.OpTopK, ValueWords: 1, Order: keybits.Order{Kind: job.BFloat16}, K: 10, TopKeys: true},
		{Op: job.OpTopK, ValueWords: 1, K: 10},
		{Op: job.OpTopK, ValueWords: 1, K: 10, Layout: columns},
	}
	for i := range shapes {
		shapes[i].N, shapes[i].KeyWords, shapes[i].HalfWords = short, 1, true
	}
	return shapes
}

// selectedShapes have each way in which top-k lists its candidates.
func selectedShapes() []Shape {
	return []Shape{
		{Op: job.OpTopK, N: short, KeyWords: 1, ValueWords: 1, K: short / 16, TopKeys: true},
		{Op: job.OpTopK, N: short, KeyWords: 1, ValueWords: 1, K: short / 16, HalfWords: true, Order: keybits.Order{Kind: job.BFloat16}},
		{Op: job.OpTopK, N: 8 * short, KeyWords: 1, ValueWords: 1, K: 10},
		{Op: job.OpTopK, N: short, KeyWords: 2, ValueWords: 1, K: 10, TopKeys: true, CountOnDevice: true},
		{Op: job.OpTopK, N: short, KeyWords: 3, ValueWords: 1, K: 10, Layout: segments},
	}
}
