package sorttest

import (
	"runtime"
	"sync"
	"unsafe"
)

// Number is any type of key that can be generated.
type Number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr | ~float32 | ~float64
}

// A Format is a type of key, for callers that hold only its bits.
type Format struct {
	Width         int // 8, 16, 32 or 64; floats have 32 or 64
	Signed, Float bool
}

// FormatOf returns K's format.
func FormatOf[K Number]() Format {
	var zero K
	float := K(1)/2 != 0
	return Format{Width: 8 * int(unsafe.Sizeof(zero)), Signed: zero-1 < 0 && !float, Float: float}
}

// A Source returns key i in its low bits. It may be called in any order, and
// from several goroutines.
type Source func(i uint64) uint64

// Source returns n keys of the format. Each seed gives others, unless d has no
// randomness. It panics if d is not valid.
func (d Distribution) Source(format Format, n int, seed uint64) Source {
	k, params, err := d.parse()
	if err != nil {
		panic(err)
	}
	return k.source(generator{format, uint64(max(n, 1)), seed * 0xd1342543de82ef95}, params)
}

// Keys returns n keys drawn from d.
func Keys[K Number](d Distribution, n int, seed uint64) []K {
	keys := make([]K, n)
	Fill(keys, d, seed)
	return keys
}

// Fill overwrites keys with what Keys would return.
func Fill[K Number](keys []K, d Distribution, seed uint64) {
	FillBits(keys, d.Source(FormatOf[K](), len(keys), seed))
}

// FillBits sets the bits of each key from source, on every core if there are many.
func FillBits[K Number](keys []K, source Source) {
	const grain = 1 << 16
	n := len(keys)
	share := max(grain, n/runtime.GOMAXPROCS(0)+1)
	var group sync.WaitGroup
	for lo := 0; lo < n; lo += share {
		group.Go(func() {
			for i := lo; i < min(lo+share, n); i++ {
				keys[i] = FromBits[K](source(uint64(i)))
			}
		})
	}
	group.Wait()
}

// FromBits returns the key that has the low bits of word.
func FromBits[K Number](word uint64) (key K) {
	switch p := unsafe.Pointer(&key); unsafe.Sizeof(key) {
	case 4:
		*(*uint32)(p) = uint32(word)
	case 8:
		*(*uint64)(p) = word
	default:
		key = K(word)
	}
	return key
}

// Bits returns the bits of key, with zeros above them.
func Bits[K Number](key K) uint64 {
	switch p := unsafe.Pointer(&key); unsafe.Sizeof(key) {
	case 4:
		return uint64(*(*uint32)(p))
	case 8:
		return *(*uint64)(p)
	}
	return uint64(key) & (1<<(8*unsafe.Sizeof(key)) - 1)
}
