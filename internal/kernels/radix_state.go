package kernels

// The sizes of what radix_state.wgsl declares, in words.
const (
	// Radix is the number of values that a digit takes.
	Radix = 1 << DigitBits
	// DigitBits is the width of a digit.
	DigitBits = 8
	// MaxDigits is the number of digits in the widest key.
	MaxDigits = 64 / DigitBits
	// Slots covers a pass for each digit, starting and ending on either side.
	Slots = MaxDigits + 2
	// TalliesWords is the size of Tallies without its status tables.
	TalliesWords = 32 + MaxDigits*Radix
	// ScheduleWords is the size of Schedule.
	ScheduleWords = 8 + 4*Slots + MaxDigits*Radix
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

// Digits is what a radix kernel takes its digits from.
type Digits struct {
	Key       KeyFormat
	Splitters bool // digits are those of the key's bucket, not of its rank
}

func (f Digits) defines(workgroupSize int) *defines {
	d := threadDefines(workgroupSize)
	f.Key.define(d)
	d.flag("SPLITTERS", f.Splitters)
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
