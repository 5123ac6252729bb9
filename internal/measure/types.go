package measure

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"slices"

	"github.com/x448/float16"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/gpu"
	"github.com/lanesort/lanesort/internal/sorttest"
)

// Type names the type of the keys.
type Type string

// The types that are no Go number.
const (
	Float16  Type = "f16"
	BFloat16 Type = "bf16"
	UUID     Type = "uuid"   // a u64 of the distribution, then 8 random bytes
	Struct   Type = "struct" // a record, sorted by a comparator
)

// Types lists the types that are Go numbers.
var Types = []Type{"u32", "i32", "f32", "u64", "i64", "f64"}

var allTypes = append(slices.Clip(Types), Float16, BFloat16, UUID, Struct)

func (t Type) half() bool     { return t == Float16 || t == BFloat16 }
func (t Type) float() bool    { return t.half() || t == "f32" || t == "f64" }
func (t Type) unsigned() bool { return t == "u32" || t == "u64" }

func (t Type) bytes() int {
	switch {
	case t.half():
		return 2
	case t == UUID || t == Struct:
		return 16
	case t[1:] == "64":
		return 8
	}
	return 4
}

// A keyType is all that depends on the type of a row's keys.
type keyType[K any] struct {
	fill    func(keys []K, d sorttest.Distribution, seed uint64)
	compare func(a, b K) int
	bits    func(K) uint64 // all of a number's; otherwise a hash
	// value is zero or NaN for the keys that can tie though their bits differ. It is nil if none can.
	value    func(K) float64
	reading  []lanesort.Option // says how to read the keys
	standard func([]K)         // the standard library's sort, if it has one
	onHost   func(context.Context, lanesort.Sorter, *problem[K], []lanesort.Option) error
	onDevice func(*residence, *problem[K]) deviceCall
}

// typed holds the generic entry points for one Type.
type typed interface {
	prepare(*Bench, Row) (keys []byte, time timer)
	verify(context.Context, lanesort.Sorter, Row, int) error
}

var byType = map[Type]typed{
	"u32": numbers[uint32](), "i32": numbers[int32](), "f32": numbers[float32](),
	"u64": numbers[uint64](), "i64": numbers[int64](), "f64": numbers[float64](),
	Float16: halves(lanesort.Float16(),
		func(x float32) uint16 { return float16.Fromfloat32(x).Bits() }, func(h uint16) float32 { return float16.Frombits(h).Float32() }),
	BFloat16: halves(lanesort.BFloat16(), upperHalf, func(h uint16) float32 { return math.Float32frombits(uint32(h) << 16) }),
	UUID:     &uuids,
	Struct:   &records,
}

func numbers[K gpu.Number]() *keyType[K] {
	return &keyType[K]{
		fill: sorttest.Fill[K], compare: cmp.Compare[K], bits: sorttest.Bits[K], value: func(k K) float64 { return float64(k) },
		standard: slices.Sort[[]K], onHost: sortNumbers[K], onDevice: planNumbers[K],
	}
}

func upperHalf(x float32) uint16 { return uint16(math.Float32bits(x) >> 16) }

// halves are the float32 keys of a distribution, narrowed. Random bits stay random bits.
func halves(option lanesort.Option, narrow func(float32) uint16, widen func(uint16) float32) *keyType[uint16] {
	t := numbers[uint16]()
	t.fill = func(keys []uint16, d sorttest.Distribution, seed uint64) {
		convert := narrow
		if d == sorttest.Uniform {
			convert = upperHalf
		}
		fillFrom(keys, d, seed, func(x float32, _ int) uint16 { return convert(x) })
	}
	t.compare = func(a, b uint16) int { return cmp.Compare(widen(a), widen(b)) }
	t.value = func(h uint16) float64 { return float64(widen(h)) }
	t.reading, t.standard = []lanesort.Option{option}, nil
	return t
}

// fillFrom makes each key from a number of the distribution, and its index.
func fillFrom[K any, N sorttest.Number](keys []K, d sorttest.Distribution, seed uint64, key func(N, int) K) {
	source := d.Source(sorttest.FormatOf[N](), len(keys), seed)
	inParallel(len(keys), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			keys[i] = key(sorttest.FromBits[N](source(uint64(i))), i)
		}
	})
}

type uuid = [16]byte

func uuidOf(high, low uint64) (id uuid) {
	binary.BigEndian.PutUint64(id[:], high)
	binary.BigEndian.PutUint64(id[8:], low)
	return id
}

func compareUUIDs(a, b uuid) int { return bytes.Compare(a[:], b[:]) }

var uuids = keyType[uuid]{
	fill: func(keys []uuid, d sorttest.Distribution, seed uint64) {
		fillFrom(keys, d, seed, func(high uint64, i int) uuid { return uuidOf(high, sorttest.Mix(^uint64(i))) })
	},
	compare: compareUUIDs,
	bits: func(id uuid) uint64 {
		return sorttest.Mix(binary.BigEndian.Uint64(id[:])) + binary.BigEndian.Uint64(id[8:])
	},
	standard: func(keys []uuid) { slices.SortFunc(keys, compareUUIDs) },
	onHost:   sortUUIDs,
	onDevice: planKeys[uuid],
}

// A record is ordered by two fields, which hold a u64 of the distribution. bench/cub has its twin.
type record struct{ Major, Minor, Index, Payload uint32 }

var byFields = lanesort.Comparator[record]{
	Compare: func(a, b *record) int {
		if a.Major != b.Major {
			return cmp.Compare(a.Major, b.Major)
		}
		return cmp.Compare(a.Minor, b.Minor)
	},
	WGSL: `struct Element { major: u32, minor: u32, index: u32, payload: u32 }
fn less(a: Element, b: Element) -> bool {
    return a.major < b.major || (a.major == b.major && a.minor < b.minor);
}`,
}

func (r record) key() uint64 { return uint64(r.Major)<<32 | uint64(r.Minor) }

var records = keyType[record]{
	fill: func(keys []record, d sorttest.Distribution, seed uint64) {
		fillFrom(keys, d, seed, func(key uint64, i int) record { return record{uint32(key >> 32), uint32(key), uint32(i), ^uint32(i)} })
	},
	// With the index as the last field, only the stable result is in order.
	compare: func(a, b record) int { return cmp.Or(cmp.Compare(a.key(), b.key()), cmp.Compare(a.Index, b.Index)) },
	bits:    func(r record) uint64 { return sorttest.Mix(r.key()) + uint64(r.Index)<<32 + uint64(r.Payload) },
	onHost: func(ctx context.Context, s lanesort.Sorter, p *problem[record], options []lanesort.Option) error {
		return lanesort.SortWith(ctx, s, p.keys, byFields, options...)
	},
	onDevice: planRecords,
}
