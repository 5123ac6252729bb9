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
	widths, others := shapesOfEachWidth(), shapesOfEachKind()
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

func shapesOfEachKind() []Shape {
	const short = 1 << 14
	floats := keybits.Order{Kind: job.Float}
	columns, segments := job.Layout{Length: short / 2, Stride: 2}, job.Layout{Segments: []int{0, 2, short}}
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
	}
}
