package driver

import (
	"context"
	"fmt"
	"math"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/workers"
)

func comparedBits(columns []lanesort.Key) (total int) {
	for i := range columns {
		total += max(0, keybits.OrderOf(columns[i]).Bits(columns[i].Words.Bits()))
	}
	return total
}

func writesIndices(op lanesort.Op) bool { return op == lanesort.OpPerm || op == lanesort.OpTopK }

// ShapeOf returns the shape in which a device sees a valid job that has keys.
//
// Keys of 8 and 16 bits become unsigned words whose high bits are skipped, so
// they keep their few digits. Several columns become one key that holds their
// ranks side by side.
func ShapeOf(job *lanesort.Job) plan.Shape {
	key := &job.Keys[0]
	width := key.Words.Bits()
	shape := plan.Shape{
		Op: job.Op, N: key.Words.Len(), KeyWords: width / 32, Order: keybits.OrderOf(*key),
		ValueWords: job.Values.Bits() / 32, Layout: job.Layout, K: job.K,
		LowMemory: job.LowMemory, Splitters: job.Splitters.Len(),
	}
	if writesIndices(job.Op) {
		shape.ValueWords, shape.KeysExpendable = 1, true // the caller's keys are not read back
	}
	switch {
	case len(job.Keys) > 1:
		bits := comparedBits(job.Keys)
		shape.KeyWords, shape.Order = workers.Pieces(bits, 32), keybits.Order{}
		if shape.KeyWords <= 2 {
			shape.Order.SkipHigh = uint8(32*shape.KeyWords - bits)
		}
	case width < 32:
		shape.KeyWords = 1
		shape.Order.Kind = keybits.Unsigned
		shape.Order.SkipHigh += uint8(32 - width)
	}
	return shape
}

// signFlip returns the bit to invert so that a narrow key compares as unsigned.
func signFlip(key *lanesort.Key) uint64 {
	if key.Kind == lanesort.Signed {
		return 1 << (key.Words.Bits() - 1)
	}
	return 0
}

// recode returns the body of a loop that sets dst[i] to src[i]^flip + add.
func recode(dst, src lanesort.Words, flip uint64, add int) func(block []uint64, at int) {
	return func(block []uint64, at int) {
		load(block, src, at)
		for i := range block {
			block[i] = block[i] ^ flip + uint64(add)
		}
		store(dst, at, block)
	}
}

// widen returns keys, or splitters like them, as device words.
func widen(ctx context.Context, s *scratch, keys lanesort.Words, like *lanesort.Key) ([]uint32, error) {
	if keys.Len() == 0 || keys.Bits() >= 32 {
		return deviceWords(keys), nil
	}
	wide := s.words(32, keys.Len())
	return wide.U32, forBlocks(ctx, keys.Len(), recode(wide, keys, signFlip(like), 0))
}

// pack returns a key of keyWords words for each row, with the rank of the last
// column in the lowest bits.
func pack(ctx context.Context, s *scratch, columns []lanesort.Key, keyWords int) ([]uint32, error) {
	n := columns[0].Words.Len()
	if n > math.MaxInt/wordBytes/keyWords {
		return nil, fmt.Errorf("%w: %d keys of %d words", lanesort.ErrTooLarge, n, keyWords)
	}
	packed := s.words(32, n*keyWords).U32
	return packed, forBlocks(ctx, n, func(block []uint64, at int) {
		rows := packed[at*keyWords : (at+len(block))*keyWords]
		clear(rows)
		position := 0
		for c := len(columns) - 1; c >= 0; c-- {
			load(block, columns[c].Words, at)
			rank(block, &columns[c])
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
