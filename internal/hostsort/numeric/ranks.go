package numeric

import (
	"github.com/lanesort/lanesort/internal/hostsort/numeric/lanes"
	"github.com/lanesort/lanesort/internal/keybits"
)

// Viewed returns words, and a view of them, that order as a block of keys do.
// They are the keys themselves, except for floats, whose ranks go in room.
func Viewed[W keybits.Word](room, keys []W, o keybits.Order) ([]W, lanes.View[W]) {
	if o.Kind != keybits.Float {
		return keys, viewOf[W](&o)
	}
	lanes.FloatRanks(room, keys, o)
	return room[:len(keys)], lanes.View[W]{Mask: ^W(0)}
}
