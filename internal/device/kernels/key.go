package kernels

import (
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/job"
)

// KeyFormat is what key.wgsl needs to know when it is generated. The rest of an
// order travels in the parameters, so it costs no compilation.
type KeyFormat struct {
	Words int // 1 or 2
	Float bool
	// Half, if not zero, says that the key is a widened one of 16 bits.
	Half Half
}

func (f KeyFormat) define(d *defines) {
	d.wordsAlias("Key", f.Words)
	d.constant("KEY_WORDS", f.Words)
	d.flag("WIDE_KEYS", f.Words == 2)
	d.flag("FLOAT_KEYS", f.Float)
	f.Half.define(d)
}

// SetOrder fills the parameters that key.wgsl reads, for keys of that many words.
func (l *Launch) SetOrder(order keybits.Order, keyWords int) {
	width := 32 * min(keyWords, 2)
	mask := ^uint64(0) >> (64 - order.Bits(width)) << order.SkipLow
	var flip uint64
	if order.Descending {
		flip = mask
	}
	if order.Kind == job.Signed {
		flip ^= 1 << (width - 1)
	}
	l.Params[MaskLowParam], l.Params[MaskHighParam] = uint32(mask), uint32(mask>>32)
	l.Params[FlipLowParam], l.Params[FlipHighParam] = uint32(flip), uint32(flip>>32)
	l.Params[NaNBitsParam] = -flagWord(order.NaNsAtEnd())
}
