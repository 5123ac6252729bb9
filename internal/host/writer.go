package host

import (
	"unsafe"

	"github.com/lanesort/lanesort/internal/keybits"
)

// runBytes is how much of a bucket is gathered before it goes to memory: a few
// cache lines, to spread the cost of the call and of its mispredicted branch.
const runBytes = 256

// A writer appends words to the buckets of one array.
//
// Past the size of the caches, plain stores would first read every line that
// they are about to overwrite, and would miss the TLB each time. A streamed
// writer gathers whole aligned runs, and stores those around the caches.
type writer[T keybits.Word] struct {
	dst    []T
	starts []int
	// next holds where each bucket's next word goes or, when streamed, where its
	// current run goes. The first run may begin before the bucket's start.
	next [maxBuckets]int

	streamed bool
	runs     []T
	// free holds the index in runs of each bucket's next word.
	free [maxBuckets]uint32
}

func runLength[T keybits.Word]() int { return runBytes / int(unsafe.Sizeof(T(0))) }

// open starts the buckets at those places in dst, which may be empty.
func (w *writer[T]) open(dst []T, starts []int, streamed bool) {
	w.dst, w.starts, w.streamed = dst, starts, streamed && len(dst) > 0
	copy(w.next[:], starts)
	if !w.streamed {
		return
	}
	run := runLength[T]()
	w.runs = resized(w.runs, maxBuckets*run)
	skew := int(uintptr(unsafe.Pointer(&dst[0])) % runBytes / unsafe.Sizeof(dst[0]))
	for b, start := range starts {
		before := (start + skew) % run
		w.next[b], w.free[b] = start-before, uint32(b*run+before)
	}
}

// write appends each word to its bucket.
func (w *writer[T]) write(t *table, cells []uint32, words []T) {
	if !w.streamed {
		store(w.dst, &w.next, t, cells, words)
		return
	}
	for {
		done := gather(w.runs, &w.free, t, cells, words)
		if done == len(cells) {
			return
		}
		w.flush(int(t.bucket(cells[done])), runLength[T]())
		cells, words = cells[done+1:], words[done+1:]
	}
}

//go:noinline
func store[T keybits.Word](dst []T, next *[maxBuckets]int, t *table, cells []uint32, words []T) {
	words = words[:len(cells)]
	for i, cell := range cells {
		b := t.bucket(cell)
		at := next[b]
		next[b] = at + 1
		dst[at] = words[i]
	}
}

// gather appends words to their runs, and returns the index of the first that
// fills one, or else their number. It makes no calls, so that its variables
// stay in registers.
//
//go:noinline
func gather[T keybits.Word](runs []T, free *[maxBuckets]uint32, t *table, cells []uint32, words []T) int {
	words = words[:len(cells)]
	for i, cell := range cells {
		b := t.bucket(cell)
		at := free[b]
		runs[at] = words[i]
		at++
		free[b] = at
		if at%(runBytes/uint32(unsafe.Sizeof(words[0]))) == 0 {
			return i
		}
	}
	return len(cells)
}

// flush moves the first n words of a bucket's run to dst, and starts the next.
func (w *writer[T]) flush(b, n int) {
	run, at := runLength[T](), w.next[b]
	words := w.runs[b*run : b*run+n]
	if skip := max(0, w.starts[b]-at); skip > 0 || n < run {
		copy(w.dst[at+skip:at+n], words[skip:])
	} else {
		streamRun((*[runBytes]byte)(unsafe.Pointer(&w.dst[at : at+n][0])), (*[runBytes]byte)(unsafe.Pointer(&words[0])))
	}
	w.next[b], w.free[b] = at+run, uint32(b*run)
}

// close makes all that was written visible to other goroutines.
func (w *writer[T]) close() {
	if w.streamed {
		for b := range w.starts {
			w.flush(b, int(w.free[b])%runLength[T]())
		}
		streamFence()
	}
	w.dst, w.starts = nil, nil
}
