package kernels

// DigitBits is the width of a digit.
const DigitBits = 8

// Digits is what a kernel of OneSweep takes its digits from.
type Digits struct {
	Key       KeyFormat
	Splitters bool // digits are those of the key's bucket, not of its ordered bits
}

func (f Digits) define(d *defines) {
	f.Key.define(d)
	d.flag("SPLITTERS", f.Splitters)
	d.flag("PLAIN_INTEGERS", !f.Splitters && !f.Key.Float)
}

// OneSweep is one pass over one digit.
type OneSweep struct {
	Digits     Digits
	ValueWords int
	Tile       RankedTile
	// Persistent workgroups take tile after tile until none is left.
	Persistent bool
	Halves     HalfPass
}

// A HalfPass is the part that a pass plays in a sort of 16-bit keys, which are packed at home
// and widened in the spare buffer.
type HalfPass uint8

// The zero HalfPass is for other keys.
const (
	Widens    HalfPass = iota + 1 // from home
	Narrows                       // to home
	DropsKeys                     // to home, for a permutation
)

func (p OneSweep) define(d *defines) {
	p.Digits.define(d)
	defineValues(d, p.ValueWords)
	p.Tile.define(d)
	d.constant("COPY_BATCH", ceilDiv(p.Tile.KeysPerThread, 2))
	d.flag("PERSISTENT", p.Persistent)
	d.flag("WIDENS", p.Halves == Widens)
	d.flag("NARROWS", p.Halves == Narrows)
	d.flag("DROPS_KEYS", p.Halves == DropsKeys)
}

// Histogram counts all digits ahead of the passes.
type Histogram struct {
	Digits Digits
	PlainSize
}

func (h Histogram) define(d *defines) {
	h.PlainSize.define(d)
	h.Digits.define(d)
}

// Schedule scans the histogram and decides which passes run.
type Schedule struct{ PlainSize }

func (s Schedule) define(d *defines) {
	s.PlainSize.define(d)
	defineScan(d, Radix)
}

// BucketOffsets finds the start of each bucket after a multisplit.
type BucketOffsets struct {
	Digits  Digits
	Counted bool
}

func (b BucketOffsets) define(d *defines) {
	d.workgroup(RadixLanes)
	b.Digits.define(d)
	d.flag("COUNTED", b.Counted)
}
