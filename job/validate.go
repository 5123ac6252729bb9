package job

import (
	"cmp"
	"math"
)

// MaxBuckets is the most buckets that OpSplit makes.
const MaxBuckets = 1 << maxBucketBits

const maxBucketBits = 16

// Validate reports whether j is well formed. An unknown [Op] gives
// [errors.ErrUnsupported], and any other fault [ErrInvalid] with the cause.
// Every Sorter calls it, or [Job.ValidateExtended], first.
//
// A valid job may have no keys. OpSplit then still sets Offsets to zeros.
func (j *Job) Validate() error {
	if j != nil && j.Op > OpSplit {
		return j.Op.Unsupported()
	}
	return j.ValidateExtended()
}

// ValidateExtended is [Job.Validate] for a Sorter that knows [Extended] jobs.
func (j *Job) ValidateExtended() error {
	if j == nil {
		return invalid("nil Job")
	}
	d := j.Op.Describe()
	switch {
	case d.Name == "" || j.Op == OpPermWith:
		return j.Op.Unsupported()
	case j.Op == Extended|OpPermWith:
		return j.validateComparison()
	case j.Op&Extended == 0 && j.NeedsExtended():
		return invalid("an unknown KeyKind, or top-k with segments, in a job whose Op is not Extended")
	}
	if err := j.validateFields(&d); err != nil {
		return err
	}
	n, err := j.validateKeys()
	if err != nil {
		return err
	}
	if err := j.Layout.Validate(n); err != nil {
		return err
	}
	if err := j.validateValues(&d, n); err != nil || n == 0 && !d.Buckets {
		return err
	}
	if d.Buckets {
		if err := j.validateBuckets(); err != nil {
			return err
		}
	}
	return j.validateOverlap(&d)
}

// validateFields refuses fields that the operation does not take.
func (j *Job) validateFields(d *Description) error {
	switch {
	case len(j.Keys) == 0:
		return invalid("no key column")
	case !d.Columns && len(j.Keys) > 1:
		return invalid("%d key columns, but only OpPerm takes more than one", len(j.Keys))
	case !d.K && j.K != 0:
		return invalid("K is only for OpTopK")
	case !d.Buckets && (j.Splitters.Len() > 0 || len(j.Offsets) > 0):
		return invalid("Splitters and Offsets are only for OpSplit")
	case !d.Order && (j.Keys[0].Descending || j.Keys[0].NaNLast || j.Keys[0].Kind&NaNFirst != 0):
		return invalid("%s takes neither a direction nor a place for NaNs", d.Name)
	case !d.Segments && len(j.Layout.Segments) > 0:
		return invalid("%s takes no segments", d.Name)
	case !d.Axis && j.Layout.Length != 0:
		return invalid("%s takes no axis", d.Name)
	case !d.LowMemory && j.LowMemory:
		return invalid("%s takes no LowMemory", d.Name)
	}
	return nil
}

// validateKeys returns the number of keys in a column.
func (j *Job) validateKeys() (n int, err error) {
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
	switch kind := k.Kind.Base(); {
	case kind > BFloat16:
		return invalid("unknown KeyKind %d", k.Kind)
	case kind == Float && (width == 8 || width == 16):
		return invalid("float keys of %d bits", width)
	case kind > Float && width != 0 && width != 16:
		return invalid("half floats of %d bits", width)
	case kind != k.Kind && (k.NaNLast || kind < Float):
		return invalid("NaNFirst is only for float keys without NaNLast")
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

func (j *Job) validateValues(d *Description, n int) error {
	values, width, ok := j.Values.measure()
	switch {
	case !ok || width == 8 || width == 16:
		return invalid("values must be all 32-bit or all 64-bit words")
	case d.Indices:
		return j.ValidateIndices(n, values, math.MaxUint64>>(64-width))
	case values != 0 && values != n:
		return invalid("%d values for %d keys", values, n)
	}
	return nil
}

// ValidateIndices is the part of [Job.Validate] that checks K and the room for
// indices, for one who has n keys of another form, or count indices that stop
// at largest.
func (j *Job) ValidateIndices(n, count int, largest uint64) error {
	indices := j.Layout.Indices(n)
	if j.K < 0 || j.K > indices && len(j.Layout.Segments) == 0 {
		return invalid("k is %d, outside 0 to %d", j.K, indices)
	}
	if want := j.Op.Results(j.Layout, n, j.K); count != want {
		return invalid("room for %d indices, but the result has %d", count, want)
	}
	if count > 0 && uint64(indices-1) > largest {
		return invalid("the index type stops at %d, but indices reach %d", largest, indices-1)
	}
	return nil
}

func (j *Job) validateBuckets() error {
	key := &j.Keys[0]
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
	case k == Float16:
		return halfRank(a, 0x7C00) < halfRank(b, 0x7C00)
	case k == BFloat16:
		return halfRank(a, 0x7F80) < halfRank(b, 0x7F80)
	case width == 32:
		return cmp.Less(math.Float32frombits(uint32(a)), math.Float32frombits(uint32(b)))
	}
	return cmp.Less(math.Float64frombits(a), math.Float64frombits(b))
}

// halfRank orders the half floats that have that infinity.
func halfRank(key uint64, infinity int) int {
	switch magnitude := int(key & 0x7FFF); {
	case magnitude > infinity:
		return math.MinInt
	case key&0x8000 != 0:
		return -magnitude
	default:
		return magnitude
	}
}

// validateOverlap refuses memory that is written under one name and also used
// under another.
func (j *Job) validateOverlap(d *Description) error {
	values, offsets := j.Values.Bytes(), bytesOf(j.Offsets)
	bounds := bytesOf(j.Layout.Segments)
	if d.Buckets {
		bounds = j.Splitters.Bytes()
	}
	for i := range j.Keys {
		keys := j.Keys[i].Words.Bytes()
		if Overlap(keys, values) {
			return invalid("the keys overlap the values or indices")
		}
		if !d.Indices && (Overlap(keys, bounds) || Overlap(keys, offsets)) {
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
