package workers

import (
	"unsafe"

	"golang.org/x/exp/constraints"
)

// A Buffer is scratch on loan from a [Pool].
type Buffer[T any] struct {
	// Words starts with arbitrary contents.
	Words []T
	item  *Item[[]uint64]
	typed *Item[[]T]
}

// Borrow lends n words, aligned for any word type.
func Borrow[W constraints.Integer](p *Pool, n int) Buffer[W] {
	if n == 0 {
		return Buffer[W]{}
	}
	perBlock := 8 / int(unsafe.Sizeof(W(0)))
	blocks := Pieces(n, perBlock)
	item := Take[[]uint64](p, 8*blocks)
	if len(item.Value) < blocks {
		item.Value = make([]uint64, max(blocks, item.slot.bytes/8))
	}
	return Buffer[W]{Words: unsafe.Slice((*W)(unsafe.Pointer(&item.Value[0])), n), item: item}
}

// BorrowTyped is Borrow for elements that may hold pointers.
func BorrowTyped[T any](p *Pool, n int) Buffer[T] {
	item := Take[[]T](p, n*sizeOf[T]())
	if len(item.Value) < n {
		item.Value = make([]T, max(n, item.slot.bytes/sizeOf[T]()))
	}
	return Buffer[T]{Words: item.Value[:n], typed: item}
}

// Release gives the words back. It does nothing to a zero Buffer.
func (b Buffer[T]) Release() {
	switch {
	case b.item != nil:
		b.item.Release()
	case b.typed != nil:
		Copy(b.typed.pool, b.Words, nil) // idle scratch must keep nothing alive
		b.typed.Release()
	}
}

// An Arena is scratch that is borrowed piece by piece and released together.
type Arena struct {
	buffers []Buffer[uint64]
	strings []Buffer[string]
}

// Lend is [Borrow] until a is released.
func Lend[W constraints.Integer](a *Arena, p *Pool, n int) []W {
	buffer := Borrow[uint64](p, Pieces(n, 8/sizeOf[W]()))
	a.buffers = append(a.buffers, buffer)
	return unsafe.Slice((*W)(unsafe.Pointer(unsafe.SliceData(buffer.Words))), n)
}

// LendStrings is [BorrowTyped] until a is released.
func (a *Arena) LendStrings(p *Pool, n int) []string {
	a.strings = append(a.strings, BorrowTyped[string](p, n))
	return a.strings[len(a.strings)-1].Words
}

// Release gives back all that was lent. The Arena stays usable.
func (a *Arena) Release() {
	for _, buffer := range a.buffers {
		buffer.Release()
	}
	for _, buffer := range a.strings {
		buffer.Release()
	}
	clear(a.buffers)
	clear(a.strings)
	a.buffers, a.strings = a.buffers[:0], a.strings[:0]
}

func sizeOf[T any]() int {
	var zero T
	return max(1, int(unsafe.Sizeof(zero)))
}
