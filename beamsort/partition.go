package beamsort

import (
	"bytes"
	"hash/crc32"
	"math"
	"slices"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"github.com/lanesort/lanesort"
)

func init() {
	register.DoFn2x1[[]byte, func(*sample) bool, plan](&planFn{})
	register.Iter1[sample]()
	register.DoFn3x1[block, plan, func(int, block), error](&partitionFn{})
	register.Function2x0(emptyParts)
	register.Emitter2[int, block]()
}

// A plan is what every worker must agree on: where the ranges part, and what they hold between them.
type plan struct {
	Shards    int
	Splitters []splitter
	Input     digest
}

// A splitter is a record at which a range ends. Its copies span From to To on a line where range i
// is from i to i+1, so those of a frequent record fill as many ranges as they need.
type splitter struct {
	Record   []byte
	From, To float64
}

// planFn makes the one plan. Empty input has no sample.
type planFn struct{ Shards int }

func (fn *planFn) ProcessElement(_ []byte, samples func(*sample) bool) plan {
	var s sample
	samples(&s)
	return plan{Shards: fn.Shards, Splitters: chooseSplitters(s, fn.Shards), Input: s.Input}
}

func chooseSplitters(s sample, shards int) []splitter {
	draws := slices.Clone(s.Draws) // the runner may share a side input
	lanesort.SortFunc(draws, func(a, b draw) int { return bytes.Compare(a.Record, b.Record) })
	var total, passed float64
	for _, d := range draws {
		total += s.weight(d)
	}
	var splitters []splitter
	from := 0.0
	for i, d := range draws {
		passed += s.weight(d)
		if i+1 < len(draws) && bytes.Equal(d.Record, draws[i+1].Record) {
			continue
		}
		to := passed / total * float64(shards)
		if int(to) > int(from) {
			splitters = append(splitters, splitter{d.Record, from, to})
		}
		from = to
	}
	return splitters
}

// rangeOf returns r's range. If r is a splitter, share, in [0, 1), picks among that splitter's.
func (p plan) rangeOf(r record, share func(splitter int) float64) int {
	i, found := slices.BinarySearchFunc(p.Splitters, r, func(s splitter, r record) int { return bytes.Compare(s.Record, r) })
	if i == len(p.Splitters) {
		return p.Shards - 1
	}
	s := p.Splitters[i]
	at := s.From
	if found {
		at = min(s.From+share(i)*(s.To-s.From), s.To)
	}
	return min(int(at), p.Shards-1)
}

// partitionFn cuts a block into a part for each range. The parts depend on the block and the plan
// alone, so a runner that makes some of them again gets the same.
type partitionFn struct{}

func (*partitionFn) ProcessElement(b block, p plan, emit func(int, block)) error {
	// Multiples of the golden ratio spread evenly, however few. Each block starts at its own place.
	start := float64(crc32.Checksum(b, castagnoli)) / (1 << 32)
	copies := make([]float64, len(p.Splitters))
	share := func(splitter int) float64 {
		copies[splitter]++
		_, fraction := math.Modf(start + copies[splitter]*math.Phi)
		return fraction
	}
	parts := make([]block, p.Shards)
	for r, err := range recordsOf(b) {
		if err != nil {
			return err
		}
		i := p.rangeOf(r, share)
		parts[i] = appendField(parts[i], r)
	}
	for i, part := range parts {
		if len(part) > 0 {
			emit(i, part)
		}
	}
	return nil
}

// emptyParts sees that a range with no records still gets its file.
func emptyParts(p plan, emit func(int, block)) {
	for i := range p.Shards {
		emit(i, nil)
	}
}
