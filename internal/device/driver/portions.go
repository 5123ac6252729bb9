package driver

import (
	"context"
	"errors"
	"slices"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/host/join"
	"github.com/lanesort/lanesort/internal/host/words"
	"github.com/lanesort/lanesort/job"
)

// Halving stops here. With less room than this the host would do all the work,
// slowly, and an error serves the caller better.
const (
	smallestPortion = 64       // keys
	smallestDevice  = 64 << 10 // bytes of free memory
)

// do runs p, in as many portions as it takes. Each finished portion leaves its
// keys in a stable order, so a failure in a later one loses nothing, and another
// Sorter that starts over gets the same result.
func (e *execution) do(ctx context.Context, p portion) error {
	if NothingToCompare(&p.Job) {
		if err := e.checkTuning(&p); err != nil {
			return err
		}
		p.keepOrder()
		return nil
	}
	n := p.keys().Len()
	err := e.whole(ctx, &p, ShapeOf(&p.Job))
	tooLarge := errors.Is(err, job.ErrTooLarge) ||
		errors.Is(err, device.ErrOutOfMemory) && e.tooMany > smallestDevice
	switch layout := p.Layout; {
	case !tooLarge || e.config.WholeOnly || n <= smallestPortion && len(layout.Segments) <= 2:
		return err
	case len(layout.Segments) > 0:
		return e.halveSegments(ctx, p)
	case layout.Length > 0 && n > layout.Length*layout.Stride:
		return e.halveBlocks(ctx, p)
	case layout.Stride > 1:
		return e.halveColumns(ctx, p)
	}
	p.Layout = job.Layout{}
	if p.Op.Describe().Indices {
		return e.halveIndices(ctx, p)
	}
	return e.halveKeys(ctx, p)
}

// part returns the portion of keys [lo, hi), with those values.
func (p portion) part(lo, hi int, values job.Words) portion {
	p.Keys = slices.Clone(p.Keys)
	for i := range p.Keys {
		p.Keys[i].Words = words.Cut(p.Keys[i].Words, lo, hi)
	}
	p.Values = values
	if p.Layout.Length == 0 {
		p.base += lo
	}
	return p
}

// halveSegments runs half of the segments at a time, and a lone one as flat keys.
func (e *execution) halveSegments(ctx context.Context, p portion) error {
	segments := p.Layout.Segments
	first, last := segments[0], segments[len(segments)-1]
	groups := [][]int{segments}
	if len(segments) > 2 {
		middle, _ := slices.BinarySearch(segments, first+(last-first)/2)
		middle = min(max(middle, 1), len(segments)-2)
		groups = [][]int{segments[:middle+1], segments[middle:]}
	}
	top, end := p.Op.Describe().K, 0
	for _, group := range groups {
		lo, hi := group[0], group[len(group)-1]
		values := interval{lo, hi}
		if top { // the results are packed
			values = interval{end, end + p.Op.Results(job.Layout{Segments: group}, hi, p.K)}
			end = values.hi
		}
		part := p.part(lo, hi, words.Cut(p.Values, values.lo, values.hi))
		part.Layout.Segments, part.K = nil, min(p.K, hi-lo)
		if len(group) > 2 {
			// Empty segments are dropped, or a long run of them would never halve.
			part.Layout.Segments = slices.Compact(slices.Clone(group))
			for i := range part.Layout.Segments {
				part.Layout.Segments[i] -= lo
			}
		}
		if err := e.do(ctx, part); err != nil {
			return err
		}
	}
	if top {
		return nil
	}
	for _, outside := range [][2]int{{0, first}, {last, p.keys().Len()}} {
		part := p.part(outside[0], outside[1], words.Cut(p.Values, outside[0], outside[1]))
		part.keepOrder()
	}
	return nil
}

// halveBlocks runs half of an axis's outer blocks at a time. A block is Stride
// interleaved slices.
func (e *execution) halveBlocks(ctx context.Context, p portion) error {
	keys := p.Layout.Length * p.Layout.Stride
	values := p.outputs(p.Layout.Length) * p.Layout.Stride
	for _, half := range halves(p.keys().Len() / keys) {
		part := p.part(half.lo*keys, half.hi*keys, words.Cut(p.Values, half.lo*values, half.hi*values))
		if err := e.do(ctx, part); err != nil {
			return err
		}
	}
	return nil
}

// halveColumns runs half of the slices of one block at a time, through a copy.
func (e *execution) halveColumns(ctx context.Context, p portion) error {
	for _, half := range halves(p.Layout.Stride) {
		if err := e.doColumns(ctx, p, half.lo, half.hi-half.lo); err != nil {
			return err
		}
	}
	return nil
}

func (e *execution) doColumns(ctx context.Context, p portion, first, count int) error {
	keys := grid{rows: p.Layout.Length, width: count, dstStep: count, srcAt: first, srcStep: p.Layout.Stride}
	values := keys
	values.rows = p.outputs(keys.rows)

	var s scratch
	defer s.release()
	part := p.part(0, 0, s.words(p.Values.Bits(), values.rows*count))
	part.Layout.Stride = count
	for i, column := range p.Keys {
		part.Keys[i].Words = s.words(column.Words.Bits(), keys.rows*count)
		copyGrid(part.Keys[i].Words, column.Words, keys)
	}
	if !p.Op.Describe().Indices {
		copyGrid(part.Values, p.Values, values)
	}
	if err := e.do(ctx, part); err != nil {
		return err
	}
	if !p.Op.Describe().Indices {
		copyGrid(p.keys(), part.keys(), keys.reversed())
	}
	copyGrid(p.Values, part.Values, values.reversed())
	return nil
}

// halveKeys sorts or splits each half in place, and joins them through scratch.
func (e *execution) halveKeys(ctx context.Context, p portion) error {
	n := p.keys().Len()
	if p.spare == nil {
		p.spare = &spare{n: n}
		defer p.spare.release()
	}
	var parts [2]portion
	for i, half := range halves(n) {
		parts[i] = p.part(half.lo, half.hi, words.Cut(p.Values, half.lo, half.hi))
		parts[i].Offsets = make([]int, len(p.Offsets))
		if err := e.do(ctx, parts[i]); err != nil {
			return err
		}
	}
	moves := p.spare.moves(&p)
	var err error
	if p.Op.Describe().Buckets {
		err = join.Buckets(ctx, moves, p.Offsets, parts[0].Offsets, parts[1].Offsets)
	} else {
		err = join.Merge(ctx, moves, join.Runs{Columns: p.Keys, Middle: parts[0].keys().Len(), End: n})
	}
	if err != nil {
		return err
	}
	for _, m := range moves {
		copyAll(m.Src, m.Dst)
	}
	return nil
}

// A spare is room for n keys and values, which the joins of all levels share
// because fresh memory is slow to touch.
type spare struct {
	scratch
	n            int
	keys, values job.Words
}

// moves returns the moves from p to the spare.
func (s *spare) moves(p *portion) []join.Move {
	if s.keys.Len() == 0 {
		s.keys, s.values = s.words(p.keys().Bits(), s.n), s.words(p.Values.Bits(), s.n)
	}
	n := p.keys().Len()
	moves := []join.Move{{Dst: words.Cut(s.keys, 0, n), Src: p.keys()}}
	if p.Values.Len() > 0 {
		moves = append(moves, join.Move{Dst: words.Cut(s.values, 0, n), Src: p.Values})
	}
	return moves
}

// halveIndices merges the indices that each half gives. For OpTopK those are its
// own first K, of which the merge keeps K.
func (e *execution) halveIndices(ctx context.Context, p portion) error {
	n := p.keys().Len()
	ends := [3]int{0, p.outputs(n - n/2), p.outputs(n-n/2) + p.outputs(n/2)}
	var s scratch
	defer s.release()
	indices := s.words(p.Values.Bits(), ends[2])
	for i, half := range halves(n) {
		part := p.part(half.lo, half.hi, words.Cut(indices, ends[i], ends[i+1]))
		part.K = min(p.K, half.hi-half.lo)
		if err := e.do(ctx, part); err != nil {
			return err
		}
	}
	return join.Merge(ctx, []join.Move{{Dst: p.Values, Src: indices}},
		join.Runs{Columns: p.Keys, Indices: indices, Base: p.base, Middle: ends[1], End: ends[2]})
}

type interval struct{ lo, hi int }

// halves puts the longer half first, so that the other can reuse its buffers.
func halves(n int) [2]interval { return [2]interval{{0, n - n/2}, {n - n/2, n}} }
