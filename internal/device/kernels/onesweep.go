package kernels

import "github.com/lanesort/lanesort/internal/device"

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

// WorkgroupBytes covers staging, the digits' starts and offsets, the ticket, the
// stalled tile and the scan.
func (p OneSweep) WorkgroupBytes() int {
	return workgroupBytes(p.stagingWords(), Radix, Radix, 1, 1) + scanBytes(Radix)
}

// Shader generates the source.
func (p OneSweep) Shader() *device.Shader {
	d := p.Digits.defines(p.WorkgroupSize)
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
	d.constant("SUBGROUP_MIN", p.SubgroupMin)
	d.constant("SUBGROUP_MAX", p.SubgroupMax)
	d.constant("COPY_BATCH", min(p.KeysPerThread, 11))
	d.flag("PERSISTENT", p.Persistent)
	d.flag("BALLOT", p.Ballot())
	d.flag("NARROW_SUBGROUPS", p.SubgroupMin < RadixLanes)
	d.flag("WIDE_SUBGROUPS", p.SubgroupMax > RadixLanes)
	return generate("onesweep.wgsl", d)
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

// WorkgroupBytes covers the counters, and the words of histogram_findings.wgsl
// and histogram_floats.wgsl.
func (h Histogram) WorkgroupBytes() int {
	counters := h.maxDigits() * Radix
	switch {
	case h.Digits.ByValue:
		return workgroupBytes(counters)
	case h.Digits.Key.Float:
		return workgroupBytes(counters, 1, 1, 1, 1, 1)
	}
	return workgroupBytes(counters, 1)
}

// Shader generates the source.
func (h Histogram) Shader() *device.Shader {
	d := h.Digits.defines(h.WorkgroupSize)
	d.constant("KEYS_PER_THREAD", HistogramKeysPerThread)
	d.constant("MAX_DIGITS", h.maxDigits())
	return generate("histogram.wgsl", d)
}

// Schedule scans the histogram and decides which passes run.
type Schedule struct {
	Digits        Digits
	WorkgroupSize int
}

// peaks is the histogram's digits, rounded up to divide a workgroup.
const peaks = 16

// WorkgroupBytes covers the scan and the digits' peaks.
func (Schedule) WorkgroupBytes() int { return scanBytes(Radix) + workgroupBytes(peaks) }

// Shader generates the source.
func (s Schedule) Shader() *device.Shader {
	digits := s.Digits
	if !digits.ByValue {
		digits = Digits{Key: KeyFormat{Words: 1}} // it reads no key, so one source serves all
	}
	d := digits.defines(s.WorkgroupSize)
	defineScan(d, Radix)
	d.constant("PEAK_READS", ceilDiv(peaks*Radix, s.WorkgroupSize))
	d.constant("CUTS_WORKGROUP_SIZE", CutsWorkgroupSize)
	d.constant("MIN_FINISH_SHARE", MinFinishShare)
	return generate("schedule.wgsl", d)
}

// BucketOffsets finds the start of each bucket after a multisplit.
type BucketOffsets struct{ Digits Digits }

// WorkgroupBytes is zero.
func (BucketOffsets) WorkgroupBytes() int { return 0 }

// Shader generates the source.
func (b BucketOffsets) Shader() *device.Shader {
	return generate("bucket_offsets.wgsl", b.Digits.defines(RadixLanes))
}
