package kernels

// RadixLanes divides the size of every radix workgroup.
const RadixLanes = 32

// MaxOneSweepTile keeps a tile's counts within the 16 bits that ranking leaves them.
const MaxOneSweepTile = 1<<16 - 1

// maxPolls is how often a digit finds an empty status word before the workgroup
// counts that tile itself. A poll takes a few hundred nanoseconds on a discrete
// GPU, so this waits about as long as a healthy tile can lag.
const maxPolls = 64

// lookBackWindow is how many status words a digit reads at once. On an H200, four
// made a pass a tenth faster than one did, and eight made it slower.
const lookBackWindow = 4

// OneSweep is one pass over one digit.
type OneSweep struct {
	Digits        Digits
	ValueWords    int
	WorkgroupSize int
	KeysPerThread int
	// The subgroup widths that Ballot ranking must serve; zero for Barrier.
	SubgroupMin, SubgroupMax int
	// Persistent workgroups take tile after tile until none is left.
	Persistent bool
}

// Tile returns the number of keys that a workgroup moves.
func (p OneSweep) Tile() int { return p.WorkgroupSize * p.KeysPerThread }

// Ballot reports whether the pass uses subgroups.
func (p OneSweep) Ballot() bool { return p.SubgroupMax > 0 }

// groups returns the most groups of lanes that rank with counters of their own.
func (p OneSweep) groups() int {
	if p.Ballot() {
		return p.WorkgroupSize / max(p.SubgroupMin, RadixLanes)
	}
	const barrierLanes = 16
	return p.WorkgroupSize / barrierLanes
}

// stagingWords is the larger of the two things that staging holds in turn, so no
// tile is too small for its counters.
func (p OneSweep) stagingWords() int {
	return max(p.groups()*Radix, p.Tile())
}

func (p OneSweep) define(d *defines) {
	p.Digits.define(d, p.WorkgroupSize)
	defineValues(d, p.ValueWords)
	defineScan(d, Radix)
	d.constant("KEYS_PER_THREAD", p.KeysPerThread)
	d.constant("TILE_KEYS", p.Tile())
	d.constant("STAGING_WORDS", p.stagingWords())
	batch := min(p.groups()&-p.groups(), 8)
	d.constant("BATCH_GROUPS", batch)
	d.constant("GROUPS", p.groups())
	d.constant("COUNTERS_PER_THREAD", p.groups()*Radix/p.WorkgroupSize)
	d.constant("DIGITS_PER_THREAD", ceilDiv(Radix, p.WorkgroupSize))
	d.constant("MAX_POLLS", maxPolls)
	d.constant("WINDOW", lookBackWindow)
	d.subgroups(p.SubgroupMin, p.SubgroupMax)
	d.constant("COPY_BATCH", min(p.KeysPerThread, 11))
	d.flag("PERSISTENT", p.Persistent)
	d.flag("WIDE_SUBGROUPS", p.SubgroupMax > RadixLanes)
}

// HistogramKeysPerThread is how many loads a thread of Histogram has in flight.
const HistogramKeysPerThread = 8

// Histogram counts all digits ahead of the passes.
type Histogram struct {
	Digits        Digits
	WorkgroupSize int
}

func (h Histogram) maxDigits() int {
	if h.Digits.ByValue {
		return ValueDigits(h.Digits.Key)
	}
	return h.Digits.Key.Words * 32 / DigitBits
}

func (h Histogram) define(d *defines) {
	h.Digits.define(d, h.WorkgroupSize)
	d.constant("KEYS_PER_THREAD", HistogramKeysPerThread)
	d.constant("MAX_DIGITS", h.maxDigits())
}

// Schedule scans the histogram and decides which passes run.
type Schedule struct {
	Digits        Digits
	WorkgroupSize int
}

// peaks is the histogram's digits, rounded up to divide a workgroup.
const peaks = 16

func (s Schedule) define(d *defines) {
	digits := s.Digits
	if !digits.ByValue {
		digits = Digits{Key: KeyFormat{Words: 1}} // it reads no key, so one source serves all
	}
	digits.define(d, s.WorkgroupSize)
	defineScan(d, Radix)
	d.constant("PEAK_READS", ceilDiv(peaks*Radix, s.WorkgroupSize))
	d.constant("CUTS_WORKGROUP_SIZE", CutsWorkgroupSize)
	d.constant("MIN_FINISH_SHARE", MinFinishShare)
}

// BucketOffsets finds the start of each bucket after a multisplit.
type BucketOffsets struct{ Digits Digits }

func (b BucketOffsets) define(d *defines) { b.Digits.define(d, RadixLanes) }
