package kernels

import (
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/job"
)

// FirstGroupParam is the index of first_group in every kernel's parameters.
const FirstGroupParam = 0

// Params lays out the fields of common_params.wgsl for keys of that many words,
// followed by a kernel's own.
func Params(order keybits.Order, keyWords int, own ...int) device.Params {
	width := 32 * min(keyWords, 2)
	mask := ^uint64(0) >> (64 - order.Bits(width)) << order.SkipLow
	var flip uint64
	if order.Descending {
		flip = mask
	}
	if order.Kind == job.Signed {
		flip ^= 1 << (width - 1)
	}
	var nanRank uint32
	if order.NaNLast || order.Descending {
		nanRank = ^uint32(0)
	}
	params := device.Params{0, uint32(mask), uint32(mask >> 32), uint32(flip), uint32(flip >> 32), nanRank}
	const common = 6
	for i, value := range own {
		params[common+i] = uint32(value)
	}
	return params
}
