package plan

import (
	"cmp"

	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/job"
)

// This file holds what OneSweep and Hybrid share.

// homeOf returns the buffers in which a sort of data ends. A permutation leaves the
// keys alone, unless they are expendable.
func (b *builder) homeOf(data arrays) arrays {
	if b.shape.Op == job.OpPerm && !b.shape.KeysExpendable {
		data.keys = b.buffer(Scratch, b.words(data.keys))
	}
	return data
}

// wholeKeys reports whether keys are all that moves, and all their bits are compared.
func (b *builder) wholeKeys() bool {
	order := b.shape.Order
	return b.shape.Op == job.OpSort && b.shape.ValueWords == 0 && order.SkipLow == 0 && order.SkipHigh == 0
}

func (b *builder) countParams() kernels.CountParams {
	return kernels.CountParams{Capacity: b.shape.N, CountOnDevice: b.count != None}
}

// countOr returns the Count buffer or, without one, a stand-in that is not read.
func (b *builder) countOr(standIn BufferID) BufferID { return cmp.Or(b.count, standIn) }

// An indirectTable holds the arguments of dispatches that a kernel sizes; see indirect.wgsl.
type indirectTable struct {
	buffer BufferID
	params kernels.IndirectParams
}

func (b *builder) indirectTable(dispatches, mostGroups int) indirectTable {
	params := kernels.IndirectParams{DispatchLimit: min(b.info.Limits.DispatchGroups, MaxKeys), DispatchParts: b.dispatchParts(mostGroups)}
	return indirectTable{b.buffer(Scratch, dispatches*params.DispatchParts*IndirectWords), params}
}

func (t indirectTable) arguments(dispatch int) Place {
	return Place{t.buffer, dispatch * t.params.DispatchParts * IndirectWords}
}
