package job

import (
	"cmp"
	"errors"
	"fmt"
	"math"
)

// MaxBuckets is the most buckets that OpSplit makes.
const MaxBuckets = 1 << maxBucketBits

const maxBucketBits = 16

// Validate reports whether j is well formed. An unknown [Op] gives
// [errors.ErrUnsupported], and any other fault [ErrInvalid] with the cause.
// Every [Sorter] calls it first.
//
// A valid job may have no keys. OpSplit then still sets Offsets to zeros.
func (j *Job) Validate() error {
	if j == nil {
		return invalid("nil Job")
	}
	if j.Op < OpSort || j.Op > OpSplit {
		return fmt.Errorf("lanesort: job with Op %d: %w", j.Op, errors.ErrUnsupported)
	}
	n, err := j.validateKeys()
	if err != nil {
		return err
	}
	if err := j.Layout.Validate(n); err != nil {
		return err
	}
	if err := j.validateOp(n); err != nil {
		return err
	}
	return j.validateOverlap()
}

// validateKeys returns the number of keys in a column.
func (j *Job) validateKeys() (n int, err error) {
	if len(j.Keys) == 0 {
		return 0, invalid("no key column")
	}
	if len(j.Keys) > 1 && j.Op != OpPerm {
		return 0, invalid("%d key columns, but only OpPerm takes more than one", len(j.Keys))
	}
	for i := range j.Keys {
		length, width, ok := j.Keys[i].Words.measure()
		if !ok {
			return 0, invalid("keys have words of several widths")
		}
		if err := j.Keys[i].validateOrder(width); err != nil {
			return 0, err
		}
		if i > 0 && length != n {
			return 0, invalid("column %d has %d keys, but column 0 has %d", i, length, n)
		}
		n = length
	}
	return n, nil
}

// validateOrder takes the width of a word, or 0 if that is unknown.
func (k *Key) validateOrder(width int) error {
	switch {
	case k.Kind > Float:
		return invalid("unknown KeyKind %d", k.Kind)
	case k.Kind == Float && (width == 8 || width == 16):
		return invalid("float keys of %d bits", width)
	case k.SkipLow == 0 && k.SkipHigh == 0:
		return nil
	case k.Kind != Unsigned:
		return invalid("only unsigned keys can skip bits")
	}
	if width == 0 {
		width = 64
	}
	if k.SkipLow < 0 || k.SkipHigh < 0 || k.SkipLow > width-k.SkipHigh {
		return invalid("cannot skip %d low and %d high bits of %d", k.SkipLow, k.SkipHigh, width)
	}
	return nil
}

// validateOp checks the fields whose meaning depends on Op.
func (j *Job) validateOp(n int) error {
	values, width, ok := j.Values.measure()
	splitters, _, _ := j.Splitters.measure()
	switch {
	case !ok || width == 8 || width == 16:
		return invalid("values must be all 32-bit or all 64-bit words")
	case j.K != 0 && j.Op != OpTopK:
		return invalid("K is only for OpTopK")
	case j.LowMemory && j.Op != OpPerm:
		return invalid("LowMemory is only for permutations")
	case j.Op != OpSplit && (splitters > 0 || len(j.Offsets) > 0):
		return invalid("Splitters and Offsets are only for OpSplit")
	}
	if j.Op == OpPerm || j.Op == OpTopK {
		largest := uint64(math.MaxUint64)
		if width == 32 {
			largest = math.MaxUint32
		}
		return j.ValidateIndices(n, values, largest)
	}
	if values != 0 && values != n {
		return invalid("%d values for %d keys", values, n)
	}
	if j.Op == OpSplit {
		return j.validateSplit()
	}
	return nil
}

// ValidateIndices checks that the result of OpPerm or OpTopK on n keys is count
// indices, none above largest.
func (j *Job) ValidateIndices(n, count int, largest uint64) error {
	l := j.Layout
	want := n
	if j.Op == OpTopK {
		if len(l.Segments) > 0 {
			return invalid("top-k takes no segments")
		}
		if j.K < 0 || j.K > l.Indices(n) {
			return invalid("k is %d, outside 0 to %d", j.K, l.Indices(n))
		}
		want = j.K * l.Count(n)
	}
	if count != want {
		return invalid("room for %d indices, but the result has %d", count, want)
	}
	if count > 0 && uint64(l.Indices(n)-1) > largest {
		return invalid("the index type stops at %d, but indices reach %d", largest, l.Indices(n)-1)
	}
	return nil
}

func (j *Job) validateSplit() error {
	key := &j.Keys[0]
	if key.Descending || key.NaNLast || !j.Layout.Whole() {
		return invalid("a multisplit takes neither a direction nor a layout")
	}
	buckets := len(j.Offsets) - 1
	if buckets < 1 || buckets > MaxBuckets {
		return invalid("%d buckets, outside 1 to %d", buckets, MaxBuckets)
	}
	want := j.Splitters.Len() + 1
	switch {
	case want > 1:
		if err := validateSplitters(key, j.Splitters); err != nil {
			return err
		}
	case key.Kind != Unsigned:
		return invalid("only unsigned keys can be split on their bits")
	case key.Words.Len() == 0: // the width is unknown
		return nil
	default:
		bits := key.Words.Bits() - key.SkipLow - key.SkipHigh
		if bits > maxBucketBits {
			return invalid("a split on %d bits; the limit is %d", bits, maxBucketBits)
		}
		want = 1 << bits
	}
	if buckets != want {
		return invalid("%d offsets for %d buckets", len(j.Offsets), want)
	}
	return nil
}

func validateSplitters(key *Key, splitters Words) error {
	if key.SkipLow != 0 || key.SkipHigh != 0 {
		return invalid("splitters compare whole keys")
	}
	if _, _, ok := splitters.measure(); !ok {
		return invalid("splitters have words of several widths")
	}
	if err := key.validateOrder(splitters.Bits()); err != nil {
		return err
	}
	if width := key.Words.Bits(); width != 0 && width != splitters.Bits() {
		return invalid("%d-bit splitters for %d-bit keys", splitters.Bits(), width)
	}
	for i := 1; i < splitters.Len(); i++ {
		if key.Kind.less(splitters.at(i), splitters.at(i-1), splitters.Bits()) {
			return invalid("splitter %d is less than the one before", i)
		}
	}
	return nil
}

// less compares two keys of that width as [cmp.Less] does.
func (k KeyKind) less(a, b uint64, width int) bool {
	switch {
	case k == Unsigned:
		return a < b
	case k == Signed:
		return int64(a<<(64-width)) < int64(b<<(64-width))
	case width == 32:
		return cmp.Less(math.Float32frombits(uint32(a)), math.Float32frombits(uint32(b)))
	}
	return cmp.Less(math.Float64frombits(a), math.Float64frombits(b))
}

// validateOverlap refuses memory that is written under one name and also used
// under another.
func (j *Job) validateOverlap() error {
	values, offsets := j.Values.Bytes(), bytesOf(j.Offsets)
	bounds := bytesOf(j.Layout.Segments)
	if j.Op == OpSplit {
		bounds = j.Splitters.Bytes()
	}
	for i := range j.Keys {
		keys := j.Keys[i].Words.Bytes()
		if Overlap(keys, values) {
			return invalid("the keys overlap the values or indices")
		}
		if (j.Op == OpSort || j.Op == OpSplit) && (Overlap(keys, bounds) || Overlap(keys, offsets)) {
			return invalid("the keys overlap the offsets or splitters")
		}
	}
	if Overlap(values, bounds) || Overlap(values, offsets) {
		return invalid("the values or indices overlap the offsets or splitters")
	}
	if Overlap(offsets, bounds) {
		return invalid("the offsets overlap the splitters")
	}
	return nil
}
