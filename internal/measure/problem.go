package measure

import (
	"slices"
	"unsafe"

	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/sorttest"
	"github.com/lanesort/lanesort/internal/workers"
)

// grain is how many keys one goroutine resets or checks at a time.
const grain = 1 << 18

func inParallel(n int, body func(lo, hi int)) { workers.Default().AllRanges(n, grain, body) }

// An inputName is the same for rows that sort the same keys.
type inputName struct {
	Type
	sorttest.Distribution
	n, number int
}

func (r Row) inputName(number int) inputName { return inputName{r.Type, r.Distribution, r.N(), number} }

// A problem is a Row with its input, and room for a result.
type problem[K any] struct {
	Row
	*keyType[K]
	input  []K
	second []K // the column that breaks ties, if there is one
	// Taken slice by slice, the keys of slice s are numbers starts[s] to starts[s+1].
	starts []int

	keys       []K
	values     []uint32 // payloads or indices
	wideValues []uint64
	offsets    []uint32
	topKeys    []K   // from a plan
	topStarts  []int // as starts, for the results of top-k

	inputPrint *fingerprint // once a check has needed it
}

// A workspace keeps the long slices of one row for the next, since fresh memory
// costs more than most sorts. The zero workspace is empty.
type workspace struct {
	holds                inputName
	input, keys, payload []uint64
}

// reuse returns n elements of memory, with any contents.
func reuse[T any](memory *[]uint64, n int) []T {
	if words := (n*driver.SizeOf[T]() + 7) / 8; words > len(*memory) {
		*memory = make([]uint64, words)
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&(*memory)[0])), n)
}

// newProblem generates one of the row's inputs; each number gives another.
func (t *keyType[K]) newProblem(w *workspace, row Row, number int) *problem[K] {
	n, name := row.N(), row.inputName(number)
	p := &problem[K]{Row: row, keyType: t, input: reuse[K](&w.input, n), keys: reuse[K](&w.keys, n), starts: make([]int, row.Slices+1)}
	if w.holds != name {
		t.fill(p.input, row.Distribution, uint64(number))
		w.holds = name
	}
	for s := range p.starts {
		p.starts[s] = s * row.Length
		if row.Layout == Ragged && s > 0 && s < row.Slices {
			p.starts[s] = int(sorttest.Mix(uint64(s)) % uint64(n))
		}
	}
	slices.Sort(p.starts)
	switch row.Work {
	case Pairs, Perm, LowPerm:
		p.values = reuse[uint32](&w.payload, n)
	case TwoColumns:
		p.values, p.second = reuse[uint32](&w.payload, n), make([]K, n)
		t.fill(p.second, sorttest.Uniform, batchInputs)
	case TopK:
		p.topStarts = make([]int, len(p.starts))
		for s := range row.Slices {
			p.topStarts[s+1] = p.topStarts[s] + min(row.k(), p.starts[s+1]-p.starts[s])
		}
		p.values = make([]uint32, p.topStarts[row.Slices])
	case Split:
		p.offsets = make([]uint32, 1<<splitBits+1)
	case WidePairs:
		p.wideValues = reuse[uint64](&w.payload, n)
	}
	if row.Type == UUID && row.Work == Keys {
		p.values = reuse[uint32](&w.payload, n) // in a Go slice they are sorted through a permutation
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
