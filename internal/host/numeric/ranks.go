package numeric

import (
	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/job"
)

// Viewed returns words, and a view of them, that order as a block of keys do.
// They are the keys themselves, except for floats, whose ranks go in room.
func Viewed[W keybits.Word](room, keys []W, o keybits.Order) ([]W, simd.View[W]) {
	if o.Kind != job.Float {
		return keys, viewOf[W](&o)
	}
	simd.OrderedFloats(room, keys, o)
	return room[:len(keys)], simd.View[W]{Mask: ^W(0)}
}
