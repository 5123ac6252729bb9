package plan

import (
	"fmt"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/kernels"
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
	b := newBuilder(shape, info, tuning)
	data := arrays{b.buffer(Keys, shape.keyWords(shape.N)), b.buffer(Values, shape.Op.Results(shape.Layout, shape.N, shape.K)*shape.ValueWords)}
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
	for i := range b.Steps {
		if err := checkLaunch(&b.Steps[i].Launch, info.Limits); err != nil {
			return nil, err
		}
	}
	return &b.Plan, nil
}

func (b *builder) route(data arrays) error {
	switch b.shape.Op {
	case job.OpSort, job.OpPerm:
		return b.sort(data)
	case job.OpTopK:
		return b.topK(data)
	case job.OpSplit:
		return b.widened(data, b.multisplit)
	default:
		return b.shape.Op.Unsupported()
	}
}

// sort plans OpSort and OpPerm.
func (b *builder) sort(data arrays) error {
	switch {
	case b.shape.Comparator.Words() > 0:
		return b.comparisonSort(data)
	case b.shape.KeyWords > 2:
		return b.longSort(data)
	}
	switch b.radixAlgorithm(b.shape) {
	case job.OneSweep:
		return b.oneSweep(data)
	case job.Hybrid:
		return b.hybrid(data)
	}
	return b.widened(data, b.comparisonSort)
}

// radixAlgorithm returns OneSweep or Hybrid for keys of at most two words, or zero for a
// comparison sort.
func (b *builder) radixAlgorithm(s Shape) job.Algorithm {
	flat := len(s.Layout.Segments) == 0 && s.Layout.Count(s.N) == 1
	sizes := radixDefaultsFor(b.info, s.KeyWords, s.ValueWords)
	if s.HalfWords {
		sizes.radixFrom /= 2 // as are the passes
	}
	_, bits := s.comparedBits()
	switch wanted := b.wanted.Algorithm; {
	case !flat || s.LowMemory || wanted == job.Merge || wanted == job.Bitonic:
		return 0
	case !asksForRadix(b.wanted) && (s.N < sizes.radixFrom || b.wanted.BlockSize != 0):
		return 0
	case s.HalfWords:
		return job.OneSweep
	case wanted != 0:
		return wanted
	case s.N < sizes.hybridFrom || bits <= hybridAboveBits:
		return job.OneSweep
	}
	return job.Hybrid
}

// checkLaunch refuses a kernel that the device cannot hold. The planners shrink what
// they can, so this catches those of a fixed size.
func checkLaunch(launch *kernels.Launch, limits device.Limits) error {
	needs := kernels.NeedsOf(launch.Kernel)
	if needs.WorkgroupBytes > limits.WorkgroupBytes || needs.WorkgroupSize > limits.WorkgroupSize {
		return fmt.Errorf("%w: kernel %s needs %d invocations and %d bytes of workgroup memory, and the limits are %d and %d; no tuning works",
			job.ErrTuning, needs.Name, needs.WorkgroupSize, needs.WorkgroupBytes, limits.WorkgroupSize, limits.WorkgroupBytes)
	}
	for i, name := range needs.Buffers {
		if name != "" && launch.Bindings[i] == None {
			return fmt.Errorf("lanesort: the plan gives kernel %s no buffer for %s", needs.Name, name)
		}
	}
	return nil
}

func checkBinding(words int64, limits device.Limits) error {
	if bytes := 4 * words; bytes > limits.BindingBytes {
		return fmt.Errorf("%w: a buffer of %d bytes, and a binding holds %d", job.ErrTooLarge, bytes, limits.BindingBytes)
	}
	return nil
}
