package gpu

import (
	"context"

	"github.com/lanesort/lanesort/internal/device/driver"
)

// An Element is any number of 32 or 64 bits: a value that a plan can move with a key.
type Element interface {
	~int32 | ~uint32 | ~float32 | ~int64 | ~uint64 | ~float64 | ~int | ~uint
}

// A Number is an [Element], or an integer of 16 bits. With [lanesort.Float16] or
// [lanesort.BFloat16], a uint16 holds a half float.
type Number interface{ Element | ~int16 | ~uint16 }

// A Key is a [Number], or 16 bytes in the order of [bytes.Compare], such as a UUID.
type Key interface{ Number | ~[16]byte }

// A Buffer is an array that stays on the device of one [Sorter], laid out as a Go
// slice is. It is safe for concurrent use, and calls on one Sorter take effect in the
// order they are made.
//
// T is a [Key], or an element for a [ComparatorPlan]: a type that holds no pointers,
// of up to 128 bytes in whole 32-bit words.
type Buffer[T any] struct{ memory driver.Memory }

// NewBuffer allocates n zeros on the device of s. They count towards
// [Config.MaxDeviceBytes]. A Buffer cannot exceed the device's binding limit.
func NewBuffer[T any](s *Sorter, n int) (*Buffer[T], error) {
	if err := driver.CheckElement[T](); err != nil {
		return nil, err
	}
	memory, err := s.inner().NewMemory(context.Background(), n, driver.SizeOf[T]())
	return driver.OrNil(Buffer[T]{memory}, err)
}

// Len returns the number of elements.
func (b *Buffer[T]) Len() int { return b.inner().Len() }

// Slice returns a Buffer for the elements [lo, hi) of b, which shares its memory.
func (b *Buffer[T]) Slice(lo, hi int) (*Buffer[T], error) {
	memory, err := b.inner().Slice(lo, hi)
	return driver.OrNil(Buffer[T]{memory}, err)
}

// Upload copies src to the first len(src) elements of b. It keeps no reference
// to src. After an error any of those elements may have been written. An upload of
// 16-bit elements that starts or ends at an odd index waits for queued sorts.
func (b *Buffer[T]) Upload(ctx context.Context, src []T) error {
	return b.inner().Upload(ctx, driver.BytesOf(src))
}

// Download waits for queued sorts, and copies the first len(dst) elements of b
// to dst. After an error dst is untouched.
func (b *Buffer[T]) Download(ctx context.Context, dst []T) error {
	return b.inner().Download(ctx, driver.BytesOf(dst))
}

// Release frees the memory of b, and so of every slice that shares it. Sorts
// that are already queued still finish. Later use gives [lanesort.ErrClosed], and
// releasing again does nothing. Closing the Sorter releases all its Buffers.
func (b *Buffer[T]) Release() { b.inner().Release() }

func (b *Buffer[T]) inner() driver.Memory { return driver.OrZero(b).memory }
