package lanesort

import (
	"errors"
	"fmt"
	"math"

	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/layout"
)

const (
	maxBucketBits = 16
	maxBuckets    = 1 << maxBucketBits
)

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrInvalid, fmt.Sprintf(format, args...))
}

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
	if err := j.Layout.validate(n); err != nil {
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

func (l *Layout) validate(n int) error {
	if l.Length != 0 || l.Stride != 0 {
		switch {
		case len(l.Segments) > 0:
			return invalid("both segments and an axis")
		case l.Length < 1 || l.Stride < 1:
			return invalid("an axis of length %d and stride %d; both must be positive", l.Length, l.Stride)
		case n%l.Length != 0 || n/l.Length%l.Stride != 0:
			return invalid("an axis of length %d and stride %d does not divide %d keys", l.Length, l.Stride, n)
		}
	}
	previous := 0
	for i, offset := range l.Segments {
		if offset < 0 || offset > n {
			return invalid("segment offset %d is %d, outside 0 to %d", i, offset, n)
		}
		if offset < previous {
			return invalid("segment offset %d falls from %d to %d", i, previous, offset)
		}
		previous = offset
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
		return j.validateIndices(n, values, largest)
	}
	if values != 0 && values != n {
		return invalid("%d values for %d keys", values, n)
	}
	if j.Op == OpSplit {
		return j.validateSplit()
	}
	return nil
}

// validateIndices checks that the result of OpPerm or OpTopK on n keys is count
// indices, none above largest.
func (j *Job) validateIndices(n, count int, largest uint64) error {
	l := layout.Layout(j.Layout)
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
	if key.Descending || key.NaNLast || !layout.Layout(j.Layout).Whole() {
		return invalid("a multisplit takes neither a direction nor a layout")
	}
	buckets := len(j.Offsets) - 1
	if buckets < 1 || buckets > maxBuckets {
		return invalid("%d buckets, outside 1 to %d", buckets, maxBuckets)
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
		bits := keybits.OrderOf(*key).Bits(key.Words.Bits())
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
	o := keybits.OrderOf(*key)
	fall := max(firstFall(o, splitters.U8), firstFall(o, splitters.U16), firstFall(o, splitters.U32), firstFall(o, splitters.U64))
	if fall > 0 {
		return invalid("splitter %d is less than the one before", fall)
	}
	return nil
}

// firstFall returns the index of the first key that is out of order, or 0.
func firstFall[W keybits.Word](o keybits.Order, keys []W) int {
	for i := 1; i < len(keys); i++ {
		if keybits.Rank(o, keys[i]) < keybits.Rank(o, keys[i-1]) {
			return i
		}
	}
	return 0
}

// validateOverlap refuses memory that is written under one name and also used
// under another.
func (j *Job) validateOverlap() error {
	values, offsets := j.Values.extent(), extentOf(j.Offsets)
	bounds := extentOf(j.Layout.Segments)
	if j.Op == OpSplit {
		bounds = j.Splitters.extent()
	}
	for i := range j.Keys {
		keys := j.Keys[i].Words.extent()
		if keys.overlaps(values) {
			return invalid("the keys overlap the values or indices")
		}
		if (j.Op == OpSort || j.Op == OpSplit) && (keys.overlaps(bounds) || keys.overlaps(offsets)) {
			return invalid("the keys overlap the offsets or splitters")
		}
	}
	if values.overlaps(bounds) || values.overlaps(offsets) {
		return invalid("the values or indices overlap the offsets or splitters")
	}
	if offsets.overlaps(bounds) {
		return invalid("the offsets overlap the splitters")
	}
	return nil
}
