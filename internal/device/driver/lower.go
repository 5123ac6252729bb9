package driver

import (
	"context"
	"fmt"
	"math"

	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/internal/host/words"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/workers"
	"github.com/lanesort/lanesort/job"
)

func comparedBits(columns []job.Key) (total int) {
	for i := range columns {
		total += max(0, keybits.OrderOf(columns[i]).Bits(columns[i].Words.Bits()))
	}
	return total
}

// ShapeOf returns the shape in which a device sees a valid job that has keys.
//
// Keys of 8 bits become unsigned words whose high bits are skipped, so they keep
// their one digit. Several columns become one key that holds their ordered bits side
// by side.
func ShapeOf(j *job.Job) plan.Shape {
	key := &j.Keys[0]
	width := key.Words.Bits()
	shape := plan.Shape{
		Op: j.Op.Base(), N: key.Words.Len(), ValueWords: j.Values.Bits() / 32, Layout: j.Layout, K: j.K,
		LowMemory: j.LowMemory, Splitters: j.Splitters.Len(),
	}
	if j.Op.Describe().Indices {
		shape.ValueWords, shape.KeysExpendable = 1, true // the caller's keys are not read back
	}
	if len(j.Keys) > 1 {
		bits := comparedBits(j.Keys)
		if shape.KeyWords = workers.Pieces(bits, 32); shape.KeyWords <= 2 {
			shape.Order.SkipHigh = uint8(32*shape.KeyWords - bits)
		}
		return shape
	}
	setKey(&shape, *key, width)
	if width < 16 {
		shape.KeyWords = 1
		shape.Order.Kind = job.Unsigned
		shape.Order.SkipHigh += uint8(32 - width)
	}
	return shape
}

func setKey(shape *plan.Shape, key job.Key, width int) {
	shape.KeyWords, shape.HalfWords, shape.Order = wordsFor(width/8), width == 16, keybits.OrderOf(key)
}

// ShapeOfComparison is ShapeOf for OpPermWith. It checks the WGSL, even if there are no elements.
func ShapeOfComparison(j *job.Job) (plan.Shape, error) {
	c := j.Comparison()
	comparator, err := kernels.NewComparator(c.WGSL, c.Size)
	return plan.Shape{
		Op: job.OpPerm, N: c.Len(), Comparator: comparator, KeyWords: comparator.Words(), ValueWords: 1,
		Layout: j.Layout, KeysExpendable: true,
	}, err
}

// signFlip returns the bit to invert so that an 8-bit key compares as unsigned.
func signFlip(key *job.Key) uint64 {
	if key.Kind == job.Signed && key.Words.Bits() == 8 {
		return 1 << 7
	}
	return 0
}

// recode returns the body of a loop that sets dst[i] to src[i]^flip + add.
func recode(dst, src job.Words, flip uint64, add int) func(block []uint64, at int) {
	return func(block []uint64, at int) {
		words.Load(block, src, at)
		for i := range block {
			block[i] = block[i] ^ flip + uint64(add)
		}
		words.Store(dst, at, block)
	}
}

// widen returns keys or splitters with a device word or two for each. It flips those bits of narrow ones.
func widen(ctx context.Context, s *scratch, keys job.Words, flip uint64) ([]uint32, error) {
	if keys.Len() == 0 || keys.Bits() >= 32 {
		return deviceWords(keys), nil
	}
	wide := s.words(32, keys.Len())
	return wide.U32, forBlocks(ctx, keys.Len(), recode(wide, keys, flip, 0))
}

// pack returns a key of keyWords words for each row, with the ordered bits of the last
// column lowest. A key of more than two words has its spare bits below those, since it is
// first sorted by its top.
func pack(ctx context.Context, s *scratch, columns []job.Key, keyWords int) ([]uint32, error) {
	n := columns[0].Words.Len()
	if n > math.MaxInt/wordBytes/keyWords {
		return nil, fmt.Errorf("%w: %d keys of %d words", job.ErrTooLarge, n, keyWords)
	}
	packed, spare := s.words(32, n*keyWords).U32, 0
	if keyWords > 2 {
		spare = 32*keyWords - comparedBits(columns)
	}
	return packed, forBlocks(ctx, n, func(block []uint64, at int) {
		rows := packed[at*keyWords : (at+len(block))*keyWords]
		clear(rows)
		position := spare
		for c := len(columns) - 1; c >= 0; c-- {
			words.OrderedBits(block, &columns[c], at)
			end := position + comparedBits(columns[c:c+1])
			for from := 0; position < end; {
				word, shift := position/32, position%32
				for i, r := range block {
					rows[i*keyWords+word] |= uint32(r>>from) << shift
				}
				taken := min(32-shift, end-position)
				from, position = from+taken, position+taken
			}
		}
	})
}
