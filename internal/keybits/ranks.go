package keybits

// Ranks sets ranks[i] to Rank(o, keys[i]), with the choice of order taken out
// of the loop and no branch on a key's sign.
func Ranks[W Word](o Order, ranks, keys []W) {
	ranks = ranks[:len(keys)]
	all := ^W(0)
	if o.Kind != Float {
		mask, shift, flip := all>>o.SkipLow>>o.SkipHigh, o.SkipLow&63, Rank(o, W(0))
		for i, key := range keys {
			ranks[i] = key>>shift&mask ^ flip
		}
		return
	}
	sign, infinity := all^all>>1, Infinity[W]()
	flip, nan := Rank(o, W(0))^sign, Rank(o, all)
	for i, key := range keys {
		magnitude, negative := key&^sign, -(key >> (Width[W]() - 1))
		rank := (sign + (magnitude ^ negative) - negative) ^ flip
		if magnitude > infinity {
			rank = nan
		}
		ranks[i] = rank
	}
}
