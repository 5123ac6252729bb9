package measure

import (
	"slices"

	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/job"
)

// A problem is a Row with its input, and room for a result.
type problem[K key] struct {
	Row
	input    []K
	second   []K // the column that breaks ties, if there is one
	checksum uint64
	// Taken slice by slice, the keys of slice s are numbers starts[s] to starts[s+1].
	starts []int

	keys       []K
	values     []uint32 // payloads or indices
	wideValues []uint64
	offsets    []int

	inputPrint *fingerprint // once a check has needed it
}

// newProblem generates one of the row's inputs; each number gives another.
func newProblem[K key](row Row, number int) *problem[K] {
	n := row.N()
	p := &problem[K]{Row: row, input: make([]K, n), keys: make([]K, n), starts: make([]int, row.Slices+1)}
	p.checksum = generate(p.input, row.Distribution, number*n)
	for s := range p.starts {
		p.starts[s] = s * row.Length
		if row.Layout == Ragged && s > 0 && s < row.Slices {
			p.starts[s] = int(mix(uint64(s)) % uint64(n))
		}
	}
	slices.Sort(p.starts)
	switch row.Work {
	case Pairs, Perm, LowPerm:
		p.values = make([]uint32, n)
	case TwoColumns:
		p.values, p.second = make([]uint32, n), make([]K, n)
		generate(p.second, Uniform, (number+1)*n)
	case TopK:
		p.values = make([]uint32, row.Slices*topCount)
	case WidePairs:
		p.wideValues = make([]uint64, n)
	}
	return p
}

// reset puts the input where the result will be. A payload is its key's index,
// and indices yet to be written start out wrong.
func (p *problem[K]) reset() {
	inParallel(len(p.input), func(lo, hi int) {
		copy(p.keys[lo:hi], p.input[lo:hi])
		switch p.Work {
		case Pairs:
			for i := lo; i < hi; i++ {
				p.values[i] = uint32(i)
			}
		case WidePairs:
			for i := lo; i < hi; i++ {
				p.wideValues[i] = widen(uint32(i))
			}
		default:
			clear(p.values[min(lo, len(p.values)):min(hi, len(p.values))])
		}
	})
}

func widen(index uint32) uint64 { return uint64(^index)<<32 | uint64(index) }

func (r Row) writesIndices() bool {
	return r.Work == Perm || r.Work == TwoColumns || r.Work == LowPerm || r.Work == TopK
}

func (r Row) segmented() bool { return r.Slices > 1 && (r.Layout == Segments || r.Layout == Ragged) }

// stride is the distance between neighbours in a slice.
func (r Row) stride() int {
	if r.Layout == Columns {
		return r.Slices
	}
	return 1
}

// inputWords returns the keys as a device holds them, least significant word first.
func (p *problem[K]) inputWords() []uint32 {
	if p.second == nil {
		return driver.WordsOf(p.input)
	}
	joined := make([]K, 0, 2*p.N())
	for i, k := range p.input {
		joined = append(joined, p.second[i], k)
	}
	return driver.WordsOf(joined)
}

func (p *problem[K]) valueWords() []uint32 {
	if p.Work == WidePairs {
		return driver.WordsOf(p.wideValues)
	}
	return p.values
}

func (p *problem[K]) shape() plan.Shape {
	shape := plan.Shape{Op: job.OpSort, N: p.N(), KeyWords: driver.WordsIn[K]()}
	if isFloat[K]() {
		shape.Order.Kind = job.Float
	} else if isSigned[K]() {
		shape.Order.Kind = job.Signed
	}
	if p.segmented() {
		shape.Layout.Segments = p.starts
	} else if p.Slices > 1 {
		shape.Layout.Length, shape.Layout.Stride = p.Length, p.stride()
	}
	switch p.Work {
	case Pairs:
		shape.ValueWords = 1
	case WidePairs:
		shape.ValueWords = 2
	case Perm, LowPerm:
		shape.Op, shape.ValueWords, shape.LowMemory = job.OpPerm, 1, p.Work == LowPerm
	case TwoColumns:
		shape.Op, shape.ValueWords, shape.KeyWords = job.OpPerm, 1, 2*shape.KeyWords
	case TopK:
		shape.Op, shape.ValueWords, shape.K, shape.Order.Descending = job.OpTopK, 1, topCount, true
	case Split:
		shape.Op, shape.Order.SkipHigh = job.OpSplit, uint8(32*shape.KeyWords-splitBits)
	}
	return shape
}
