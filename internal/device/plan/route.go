package plan

import (
	"fmt"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/job"
)

// MaxKeys is the most keys in one plan: a status word has 30 bits for a count.
const MaxKeys = 1<<30 - 1

// Build plans shape for a device. It fails with job.ErrTuning if the tuning
// cannot run there, and with job.ErrTooLarge if the shape cannot.
func Build(shape Shape, info device.Info, tuning job.Tuning) (*Plan, error) {
	if err := CheckTuning(info, tuning); err != nil {
		return nil, err
	}
	if shape.N > MaxKeys {
		return nil, fmt.Errorf("%w: %d keys, and one portion holds %d", job.ErrTooLarge, shape.N, MaxKeys)
	}
	if err := checkBinding(int64(shape.N)*int64(max(shape.KeyWords, shape.ValueWords)), info.Limits); err != nil {
		return nil, err
	}
	b := &builder{shape: shape, info: info, wanted: tuning, count: None}
	data := arrays{b.buffer(Keys, shape.N*shape.KeyWords), b.buffer(Values, shape.values()*shape.ValueWords)}
	if shape.CountOnDevice {
		b.count = b.buffer(Count, 1)
	}
	if err := b.route(data); err != nil {
		return nil, err
	}
	for _, buffer := range b.Buffers {
		if err := checkBinding(int64(buffer.Words), info.Limits); err != nil {
			return nil, err
		}
	}
	for _, step := range b.Steps {
		// The planners shrink what they can; this catches kernels of a fixed size.
		if bytes := step.Kernel.WorkgroupBytes(); bytes > info.Limits.WorkgroupBytes {
			return nil, fmt.Errorf("%w: a kernel needs %d bytes of workgroup memory, and the limit is %d; no tuning works",
				job.ErrTuning, bytes, info.Limits.WorkgroupBytes)
		}
	}
	return &b.Plan, nil
}

func (b *builder) route(data arrays) error {
	switch b.shape.Op {
	case job.OpTopK:
		return b.topK(data)
	case job.OpSplit:
		return b.multisplit(data)
	}
	algorithm := b.radixAlgorithm()
	if algorithm == 0 {
		return b.comparisonSort(data)
	}
	return b.radixSort(data, algorithm)
}

// radixAlgorithm returns OneSweep or Hybrid, or zero for a comparison sort.
func (b *builder) radixAlgorithm() job.Algorithm {
	s := b.shape
	flat := len(s.Layout.Segments) == 0 && s.Layout.Count(s.N) == 1
	sizes := radixDefaultsFor(b.info.Vendor, s.KeyWords, s.ValueWords)
	switch {
	case !flat || s.KeyWords > 2 || s.LowMemory:
		return 0
	case b.wanted.Algorithm == job.OneSweep || b.wanted.Algorithm == job.Hybrid:
		return b.wanted.Algorithm
	case b.wanted.Algorithm != 0:
		return 0
	case !asksForRadix(b.wanted) && (s.N < sizes.radixFrom || b.wanted.BlockSize != 0):
		return 0
	case s.N < sizes.hybridFrom:
		return job.OneSweep
	}
	return job.Hybrid
}

// values returns how many values or indices the shape has.
func (s Shape) values() int {
	if s.Op == job.OpTopK {
		return s.Layout.Count(s.N) * s.K
	}
	return s.N
}

func checkBinding(words int64, limits device.Limits) error {
	if bytes := 4 * words; bytes > limits.BindingBytes {
		return fmt.Errorf("%w: a buffer of %d bytes, and a binding holds %d", job.ErrTooLarge, bytes, limits.BindingBytes)
	}
	return nil
}
