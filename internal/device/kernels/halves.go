package kernels

import (
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/job"
)

// HalfBits is the width of a key that shares its word.
const HalfBits = 16

// A Half is a format of 16-bit keys, known by the greatest magnitude that is no NaN.
type Half uint16

// HalfOf returns the format of 16-bit keys of that kind.
func HalfOf(kind job.KeyKind) Half {
	if kind.IsFloat() {
		return Half(keybits.InfinityOf[uint16](kind))
	}
	return 1<<(HalfBits-1) - 1
}

// Widened returns the order of keys that half.wgsl has widened, given that of the halves.
func Widened(order keybits.Order) keybits.Order {
	if order.Kind.IsFloat() {
		order.Kind = job.Float
	} else {
		order.SkipLow += HalfBits
	}
	return order
}

func (h Half) define(d *defines) {
	d.flag("HALF_KEYS", h != 0)
	if h != 0 {
		d.constant("HALF_INFINITY", int(h))
	}
}

// WidenHalves gives each 16-bit key a word.
type WidenHalves struct {
	PlainSize
	Half Half
}

func (w WidenHalves) define(d *defines) {
	w.PlainSize.define(d)
	w.Half.define(d)
}

// NarrowHalves undoes WidenHalves.
type NarrowHalves WidenHalves

func (n NarrowHalves) define(d *defines) { WidenHalves(n).define(d) }
