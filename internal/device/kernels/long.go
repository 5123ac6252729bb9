package kernels

// A Reading says how long keys, or a Comparator's elements, give their order.
type Reading struct {
	BigEndian bool // long keys are strings of bytes
	Reversed  bool // those, or the elements, are Descending
}

func (r Reading) define(d *defines) {
	d.flag("BIG_ENDIAN", r.BigEndian)
	d.flag("REVERSED", r.Reversed)
}

// LongLimbs copies out two words of each long key, for a radix sort.
type LongLimbs struct {
	PlainSize
	Reading Reading
}

func (l LongLimbs) define(d *defines) {
	l.PlainSize.define(d)
	l.Reading.define(d)
}

// LongTies orders the long keys whose leading limbs tie.
type LongTies LongLimbs

func (l LongTies) define(d *defines) { LongLimbs(l).define(d) }
