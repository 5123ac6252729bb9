package driver

import (
	"errors"

	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/internal/host/words"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/job"
)

// NothingToCompare reports whether a valid job's result is known without reading
// a key. Such a job has no shape, and never reaches the device.
func NothingToCompare(j *job.Job) bool {
	segments := j.Layout.Segments
	return comparedBits(j.Keys) == 0 ||
		len(segments) > 0 && segments[0] == segments[len(segments)-1] ||
		j.Op.Describe().K && j.K == 0
}

// checkTuning refuses for a portion with nothing to compare the tunings that
// its like would be refused with, so that a bad one shows on any input.
func (e *execution) checkTuning(p *portion) error {
	shape := ShapeOf(&p.Job)
	if comparedBits(p.Keys) == 0 {
		shape.KeyWords, shape.Order = max(shape.KeyWords, 1), keybits.Order{}
		if p.Op.Describe().Buckets {
			shape.Splitters = 1
		}
	}
	if shape.N == 0 {
		shape.N, shape.Layout = 1, job.Layout{}
	}
	if p.Op.Describe().K {
		shape.K = max(shape.K, 1)
	}
	if len(shape.Layout.Segments) > 0 {
		shape.Layout.Segments = []int{0, 1}
	}
	_, err := plan.Build(shape, e.compiler.Info(), e.config.Tuning)
	if errors.Is(err, job.ErrTuning) || errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}

// keepOrder writes the results of a portion whose keys all stay where they are.
func (p *portion) keepOrder() {
	switch {
	case p.Op.Describe().Buckets:
		clear(p.Offsets)
		p.Offsets[len(p.Offsets)-1] = p.keys().Len()
	case p.Op.Describe().K && len(p.Layout.Segments) > 0:
		at, segments := 0, p.Layout.Segments
		for i, end := range segments[1:] {
			k := min(p.K, end-segments[i])
			top := words.Cut(p.Values, at, at+k)
			layout.Iota(top.U32, p.base+segments[i])
			layout.Iota(top.U64, p.base+segments[i])
			at += k
		}
	case p.Op.Describe().Indices:
		length, stride := p.Values.Len(), max(p.Layout.Stride, 1)
		if p.Layout.Length > 0 {
			length = p.outputs(p.Layout.Length)
		}
		values, base := p.Values, p.base
		commitBlocks(values.Len(), func(block []uint64, at int) {
			for i := range block {
				block[i] = uint64(base + (at+i)/stride%length)
			}
			words.Store(values, at, block)
		})
	}
}

// outputs returns how many Values belong to a slice of that many keys.
func (p *portion) outputs(keys int) int { return p.Op.Results(job.Layout{}, keys, p.K) }
