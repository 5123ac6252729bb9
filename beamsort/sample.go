package beamsort

import (
	"bytes"
	"cmp"
	"math/rand/v2"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"github.com/lanesort/lanesort"
)

const (
	// drawsPerShard puts the standard deviation of a shard's size near 6%.
	drawsPerShard = 256
	// maxSampleBytes keeps a sample small enough to be one element on any runner.
	maxSampleBytes = 16 << 20
)

func init() { register.Combiner2[sample, block](&sampleFn{}) }

// A sample is a priority sample of records, weighted by their bytes (Duffield, Lund and Thorup, 2007).
// It holds those whose priority passed the threshold, and each stands for at least that many bytes.
type sample struct {
	Draws     []draw
	Bytes     int64
	Threshold float64
	Input     digest
}

type draw struct {
	Record   []byte
	Priority float64
}

// sampleFn combines blocks into one sample.
type sampleFn struct{ Shards int }

func (fn *sampleFn) AddInput(s sample, b block) (sample, error) {
	for r, err := range recordsOf(b) {
		if err != nil {
			return sample{}, err
		}
		s.Input.add(r)
		if priority := float64(len(r)) / (1 - rand.Float64()); priority > s.Threshold {
			s.Draws = append(s.Draws, draw{bytes.Clone(r), priority})
			s.Bytes += int64(len(r))
			// Some slack spreads the cost of a trim over many draws.
			if len(s.Draws) > 2*drawsPerShard*fn.Shards || s.Bytes > 2*maxSampleBytes {
				fn.trim(&s)
			}
		}
	}
	return s, nil
}

func (fn *sampleFn) MergeAccumulators(a, b sample) sample {
	a.Draws = append(a.Draws, b.Draws...)
	a.Threshold = max(a.Threshold, b.Threshold)
	a.Input.merge(b.Input)
	fn.trim(&a)
	return a
}

// trim keeps the draws of highest priority that fit.
func (fn *sampleFn) trim(s *sample) {
	lanesort.SortFunc(s.Draws, func(a, b draw) int { return cmp.Compare(b.Priority, a.Priority) })
	s.Bytes = 0
	for i, d := range s.Draws {
		if d.Priority <= s.Threshold || i == drawsPerShard*fn.Shards || s.Bytes >= maxSampleBytes {
			s.Threshold = max(s.Threshold, d.Priority)
			clear(s.Draws[i:])
			s.Draws = s.Draws[:i]
			return
		}
		s.Bytes += int64(len(d.Record))
	}
}

// weight estimates how many bytes of the input a draw stands for.
func (s *sample) weight(d draw) float64 { return max(float64(len(d.Record)), s.Threshold) }
