package kernels

const (
	// DigitBits is the width of a digit.
	DigitBits = 8
	// maxValueDigits is the most digits that by_value.wgsl takes.
	maxValueDigits = 3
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

func (f Digits) define(d *defines, workgroupSize int) {
	d.workgroup(workgroupSize)
	f.Key.define(d)
	d.flag("SPLITTERS", f.Splitters)
	d.flag("BY_VALUE", f.ByValue)
	d.flag("PLAIN_FLOATS", f.PlainFloats)
	d.flag("PLAIN_INTEGERS", !f.Splitters && !f.Key.Float)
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
