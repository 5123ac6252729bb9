package extsort

import (
	"context"
	"slices"
	"unsafe"

	"github.com/lanesort/lanesort/internal/memory"
)

// A batch is the records of one run, in memory. Records grow from the front of
// its region and their offsets from the back. Between them is room for their codes.
type batch struct {
	region  *memory.Region
	bytes   []byte
	used    int
	count   int
	largest int // record, with its header

	// Each is nil until its task starts, and is closed when that ends.
	sorted, written chan struct{}
}

// need returns the size of region that takes one more record, with a key and a value of that size.
func (b *batch) need(size int) int {
	const alignment = 8
	return b.used + maxHeader + size + overread + alignment + (b.count+1)*indexBytes
}

func (b *batch) add(key, value []byte) {
	size := put(b.bytes[b.used:], key, value)
	b.count++
	*(*uint32)(unsafe.Pointer(&b.bytes[len(b.bytes)-4*b.count])) = uint32(b.used)
	b.used += size
	b.largest = max(b.largest, size)
}

// grow moves the batch to a region of at least need bytes, on its way to full.
func (b *batch) grow(need, full int) error {
	size := full
	for size/4 >= max(need, 4<<10) {
		size /= 4
	}
	if size > memory.MaxHeap && memory.Lazy {
		size = full
	}
	region, err := memory.Map((max(size, need) + 7) &^ 7)
	if err != nil {
		return err
	}
	copy(region.Bytes, b.bytes[:b.used])
	copy(region.Bytes[len(region.Bytes)-4*b.count:], b.bytes[len(b.bytes)-4*b.count:])
	b.region.Free()
	b.region, b.bytes = region, region.Bytes
	return nil
}

// emptied returns a new batch in b's memory.
func (b *batch) emptied() *batch { return &batch{region: b.region, bytes: b.bytes} }

func (b *batch) index() index {
	codes := (b.used + overread + 7) &^ 7
	return index{
		data:    b.bytes[:codes],
		codes:   unsafe.Slice((*uint64)(unsafe.Pointer(&b.bytes[codes])), b.count),
		offsets: unsafe.Slice((*uint32)(unsafe.Pointer(&b.bytes[len(b.bytes)-4*b.count])), b.count),
	}
}

func (b *batch) sort(ctx context.Context, on backend) error {
	x := b.index()
	slices.Reverse(x.offsets)
	return on.sort(ctx, x, 0)
}

func (b *batch) largestRecord() int { return b.largest }

func (b *batch) size() int64 { return int64(b.used) }

func (b *batch) open() reader {
	x := b.index()
	return func(dst []byte) (n int, _ error) {
		n, x.offsets = gather(dst, x.data, x.offsets)
		return n, nil
	}
}
