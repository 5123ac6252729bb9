package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"unsafe"

	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
	"github.com/lanesort/lanesort/job"
)

// A Device carries out OpPermWith.
type Device[T any] func(x []T, l job.Layout, perm []uint32) error

// smallestPortion is where halving stops: with less room the host would do all the work.
const smallestPortion = 64

// SortOnDevice sorts each slice as device says, once Compare agrees. After an error the data is untouched.
func (x Elements[T]) SortOnDevice(ctx context.Context, pool *workers.Pool, device Device[T]) error {
	e, n := executor{ctx, pool}, len(x.Data)
	start, end := layout.Covered(x.Layout, n)
	if start == end {
		return nil
	}
	sorted := borrowPlain[T](pool, n)
	defer sorted.Release()
	d := offload[T]{e, device, x, sorted.elements, x.Layout}
	if x.Layout.Stride > 1 {
		rows := borrowPlain[T](pool, n)
		defer rows.Release()
		d.Data, d.Layout.Stride = rows.elements, 1
		if err := x.transpose(e, rows.elements, load); err != nil {
			return err
		}
	}
	if err := d.sort(start, end); err != nil {
		return err
	}
	if x.Layout.Stride > 1 {
		return x.transpose(executor{context.Background(), pool}, d.sorted, store)
	}
	workers.Copy(pool, x.Data[start:end], d.sorted[start:end])
	return nil
}

// transpose moves all of x's strided slices to rows, or back.
func (x Elements[T]) transpose(e executor, rows []T, d direction) error {
	l := x.Layout
	return layout.Each(e.ctx, e.pool, l, len(rows), func(pool *workers.Pool, lo, hi int) error {
		return band[T]{x.Data, rows[lo*l.Length : hi*l.Length], lo, l.Length, l.Stride}.transpose(executor{e.ctx, pool}, d)
	})
}

// An offload sorts contiguous slices into a copy.
type offload[T any] struct {
	executor
	device Device[T]
	Elements[T]
	sorted   []T
	original job.Layout // the caller's, for messages
}

// sliceAt returns the number of the slice that holds element i.
func (d *offload[T]) sliceAt(i int) int {
	if len(d.Layout.Segments) > 0 {
		return sort.SearchInts(d.Layout.Segments, i+1) - 1
	}
	return i / d.Layout.Indices(len(d.Data))
}

func (d *offload[T]) slice(s int) layout.Slice { return layout.SliceOf(d.Layout, s, len(d.Data)) }

// sort fills sorted[lo:hi], which is whole slices or a part of one, in as many portions as it takes.
func (d *offload[T]) sort(lo, hi int) error {
	err := job.ErrTooLarge
	if uint64(hi-lo) <= math.MaxUint32 {
		err = d.sortPortion(lo, hi)
	}
	if !errors.Is(err, job.ErrTooLarge) || hi-lo <= smallestPortion {
		return err
	}
	middle, lone := lo+(hi-lo)/2, d.sliceAt(lo) == d.sliceAt(hi-1)
	if around := d.slice(d.sliceAt(middle)); !lone {
		if middle = around.Start; middle == lo {
			middle += around.Len
		}
	}
	if err = d.sort(lo, middle); err == nil {
		err = d.sort(middle, hi)
	}
	if err != nil || !lone {
		return err
	}
	return Elements[T]{Data: d.sorted[lo:hi], Compare: d.Compare}.Sort(d.ctx, d.pool) // which only merges the two runs
}

func (d *offload[T]) sortPortion(lo, hi int) error {
	var l job.Layout
	if first, last := d.sliceAt(lo), d.sliceAt(hi-1); first < last {
		if l = d.Layout; len(l.Segments) > 0 {
			if l.Segments = l.Segments[first : last+2]; lo > 0 {
				l.Segments = slices.Clone(l.Segments)
				for i := range l.Segments {
					l.Segments[i] -= lo
				}
			}
		}
	}
	room := workers.Borrow[uint32](d.pool, hi-lo)
	defer room.Release()
	p := portion[T]{d, lo, hi, room.Words, l.Length > 0}
	if err := d.device(d.Data[lo:hi], l, p.perm); err != nil {
		return err
	}
	if err := p.flatten(); err != nil {
		return err
	}
	return d.pool.TryRange(d.ctx, hi-lo, layout.BatchKeys/8, p.gather)
}

// A portion is elements lo to hi-1 of an offload, and the order that the device gave them.
type portion[T any] struct {
	*offload[T]
	lo, hi    int
	perm      []uint32
	positions bool // perm counts from the start of each slice, not from lo
}

// eachPiece calls body for the piece of each slice within perm[from:to], with the slice's own bounds in perm.
func (p *portion[T]) eachPiece(from, to int, body func(from, to, start, end int) error) error {
	for s := p.sliceAt(p.lo + from); from < to; s++ {
		slice := p.slice(s)
		start, end := max(slice.Start, p.lo)-p.lo, min(slice.Start+slice.Len, p.hi)-p.lo
		if err := body(from, min(end, to), start, end); err != nil {
			return err
		}
		from = end
	}
	return nil
}

// flatten makes the indices count from lo, and checks that they permute each slice.
// Compare could not be trusted to show that.
func (p *portion[T]) flatten() error {
	room := workers.Borrow[uint64](p.pool, workers.Pieces(len(p.perm), 64))
	defer room.Release()
	seen := room.Words
	clear(seen)
	return p.pool.Alone().TryRange(p.ctx, len(p.perm), layout.BatchKeys, func(from, to int) error {
		return p.eachPiece(from, to, func(from, to, start, end int) error {
			base := uint32(0)
			if p.positions {
				base = uint32(start)
			}
			for i, index := range p.perm[from:to] {
				if index += base; index < uint32(start) || index >= uint32(end) || seen[index/64]>>(index%64)&1 != 0 {
					return fmt.Errorf("%w: the device lost or repeated an element, so the WGSL's less is not a strict weak order", job.ErrInvalid)
				}
				seen[index/64] |= 1 << (index % 64)
				p.perm[from+i] = index
			}
			return nil
		})
	})
}

// gather moves the elements of perm[from:to], and checks each against the one before.
func (p *portion[T]) gather(from, to int) error {
	src, dst, perm := p.Data[p.lo:p.hi], p.sorted[p.lo:p.hi], p.perm
	for i := from; i < to; i++ {
		dst[i] = src[perm[i]]
	}
	return p.eachPiece(from, to, func(from, to, start, _ int) error {
		for i := max(from, start+1); i < to; i++ {
			before := &dst[i-1]
			if i == from { // another worker may be writing that
				before = &src[perm[i-1]]
			}
			if order := p.Compare(before, &dst[i]); order > 0 || order == 0 && perm[i-1] > perm[i] {
				return fmt.Errorf("%w: the comparator's WGSL and Compare disagree: the device put element %d before element %d, but Compare gives %d",
					job.ErrInvalid, p.callersIndex(perm[i-1]), p.callersIndex(perm[i]), order)
			}
		}
		return nil
	})
}

func (p *portion[T]) callersIndex(index uint32) int {
	i, l := p.lo+int(index), p.original
	if l.Stride > 1 {
		return layout.SliceOf(l, i/l.Length, len(p.Data)).At(i % l.Length)
	}
	return i
}

// plain is scratch for elements without pointers, which need no clearing.
type plain[T any] struct {
	workers.Buffer[uint64]
	elements []T
}

func borrowPlain[T any](pool *workers.Pool, n int) plain[T] {
	room := workers.Borrow[uint64](pool, workers.Pieces(n*int(unsafe.Sizeof(*new(T))), 8))
	return plain[T]{room, unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(room.Words))), n)}
}
