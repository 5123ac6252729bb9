package lanesort

import (
	"cmp"
	"context"
	"errors"
	"unsafe"

	"github.com/lanesort/lanesort/internal/host/engine"
	"github.com/lanesort/lanesort/internal/options"
	"github.com/lanesort/lanesort/job"
)

// A Comparator is one order of T, written twice: for the CPU and for a device.
// T holds no pointers, has at most 128 bytes, and has the layout of the WGSL's Element.
type Comparator[T any] struct {
	// Compare returns a negative number if a comes first, a positive one if b does, and zero
	// if they tie. It must be safe for concurrent use. Its arguments may point into
	// scratch, so it must not change the elements or rely on their addresses.
	Compare func(a, b *T) int
	// WGSL declares Element, and fn less(a: Element, b: Element) -> bool.
	// The CPU does not read it.
	WGSL string
}

// SortWith sorts x in place, stably, by a comparator that runs on the Sorter's device.
// It takes [Segments] and [Axis], which count elements.
//
// On a device, a mistake in the WGSL, or an Element whose size is not T's, gives [ErrInvalid]
// with its line. The device's order is checked against Compare, ties included, before anything
// moves: if the two disagree, the error is ErrInvalid and names two elements that show it.
// If Compare panics, or is not a strict weak order, x is left as some permutation of itself.
//
// Its scratch is one copy of x and, with a device, 4 bytes for each element. An axis
// other than the last, or more than the device holds, adds a copy each.
func SortWith[T any](ctx context.Context, s Sorter, x []T, by Comparator[T], opts ...Option) error {
	if by.Compare == nil {
		return invalid("the Comparator has a nil Compare")
	}
	if err := options.CheckElement[T](); err != nil {
		return err
	}
	c, err := begin(ctx, s, job.OpPermWith, len(x), opts)
	if err != nil {
		return err
	}
	defer c.end()
	if err := checkWrites(c, x, []byte(nil)); err != nil {
		return err
	}
	elements := engine.Elements[T]{Data: x, Layout: c.job.Layout, Compare: by.Compare}
	device := func(part []T, l Layout, perm []uint32) error {
		size := bitsOf[T]() / 8
		memory := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(part))), len(part)*size)
		c.job = job.Comparison{Elements: memory, Size: size, WGSL: by.WGSL}.Job(l, perm)
		return s.Do(ctx, &c.job)
	}
	// An empty job has the WGSL checked, or shows that s has no device, before any scratch is filled.
	if err = device(nil, Layout{}, nil); err == nil {
		err = elements.SortOnDevice(ctx, c.pool(), device)
	} else if errors.Is(err, errors.ErrUnsupported) {
		err = cmp.Or(c.checkSorter(ctx), err)
	}
	if !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return elements.Sort(ctx, c.pool())
}
