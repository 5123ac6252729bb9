package keybits

// key has the fields of lanesort.Key, which this package cannot import.
type key[Words any, K ~uint8] interface {
	~struct {
		Words               Words
		Kind                K
		Descending, NaNLast bool
		SkipLow, SkipHigh   int
	}
}

// OrderOf returns the order of a valid lanesort.Key.
func OrderOf[Key key[Words, K], Words any, K ~uint8](of Key) Order {
	k := struct {
		Words               Words
		Kind                K
		Descending, NaNLast bool
		SkipLow, SkipHigh   int
	}(of)
	return Order{
		Kind:       Kind(k.Kind),
		Descending: k.Descending,
		NaNLast:    k.NaNLast,
		SkipLow:    uint8(k.SkipLow),
		SkipHigh:   uint8(k.SkipHigh),
	}
}
