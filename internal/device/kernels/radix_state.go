package kernels

// The sizes of what radix_state.wgsl declares, in words.
const (
	// Radix is the number of values that a digit takes.
	Radix = 1 << DigitBits
	// DigitBits is the width of a digit.
	DigitBits = 8
	// MaxDigits is the number of digits in the widest key.
	MaxDigits = 64 / DigitBits
	// maxValueDigits is the most digits that by_value.wgsl takes.
	maxValueDigits = 3
	// Slots covers a pass for each digit, starting and ending on either side.
	Slots = MaxDigits + 2
	// TalliesWords is the size of Tallies without its status tables.
	TalliesWords = 32 + (MaxDigits+maxValueDigits)*Radix
	// BucketStartsOffset is where Schedule has the lowest digit's bucket starts.
	BucketStartsOffset = 9 + 4*Slots
	// ScheduleWords is the size of Schedule.
	ScheduleWords = BucketStartsOffset + MaxDigits*Radix
	// CutWords is the size of Cut.
	CutWords = 5
)

// The gates that Schedule sets, after one for each slot.
const (
	CutsGate = Slots + iota
	FinishGate
	Gates // how many there are
)

// Stage says what Schedule is to arrange; see schedule.wgsl.
type Stage int

// The stages of a radix sort.
const (
	AllFromHome Stage = iota
	AllFromSpare
	Leading
	Remaining
)

// Occasion says when Histogram is to count; see histogram.wgsl.
type Occasion int

// The occasions for a histogram.
const (
	Always Occasion = iota
	UnfinishedAtHome
	UnfinishedInSpare
)

// ValueDigits returns how many digits by value a float has: two fewer than by
// rank, or the finish would not pay.
func ValueDigits(key KeyFormat) int { return min(maxValueDigits, key.Words*32/DigitBits-2) }

// Digits is what a radix kernel takes its digits from.
type Digits struct {
	Key       KeyFormat
	Splitters bool // digits are those of the key's bucket, not of its rank
	ByValue   bool // or those of a float's value in fixed point
	// PlainFloats makes ByValue serve only input without a NaN, an infinity or -0.
	PlainFloats bool
}

func (f Digits) defines(workgroupSize int) *defines {
	d := threadDefines(workgroupSize)
	f.Key.define(d)
	d.flag("SPLITTERS", f.Splitters)
	d.flag("BY_VALUE", f.ByValue)
	d.flag("PLAIN_FLOATS", f.PlainFloats)
	d.flag("PLAIN_INTEGERS", !f.Splitters && !f.Key.Float)
	d.constant("SLOTS", Slots)
	return d
}

func defineValues(d *defines, words int) {
	d.wordsAlias("Value", words)
	d.constant("VALUE_WORDS", words)
	d.flag("HAS_VALUES", words > 0)
	d.flag("WIDE_VALUES", words == 2)
}

// scanRows is SCAN_ROWS of scan.wgsl, which takes any even multiple of it.
const scanRows = 16

func defineScan(d *defines, items int) {
	d.constant("SCAN_ROW_ITEMS", items/scanRows)
	d.constant("SCAN_ROW_WORDS", items/scanRows+1)
}

func scanBytes(items int) int { return workgroupBytes(items+scanRows, scanRows) }

func ceilDiv(a, b int) int { return (a + b - 1) / b }
