package compare

import (
	"reflect"
	"time"
	"unsafe"
)

const (
	// cachedElements is about how many elements keep what they point at in the cache.
	cachedElements = 1 << 13
	// lead is how many elements of a run are prefetched at a time.
	lead = 32
)

// interleaveCold is interleave for long runs. A comparison that follows a pointer would wait for
// memory at each step there, and one that does not is slowed by prefetching, so both ways are timed.
func (c *Comparison[E, F]) interleaveCold(dst, a, b []E, taken *progress) {
	const trial = 6 * lead
	var cold pointees
	cold.find(reflect.TypeFor[E](), 0, unsafe.Pointer(&a[taken.a]), unsafe.Pointer(&b[len(b)-1]))
	fetched := *taken
	// pace returns the time for an element, over that many steps on either side.
	pace := func(steps int, prefetching bool) float64 {
		start, before := time.Now(), taken.a+taken.b
		for end := (progress{min(len(a), taken.a+steps), min(len(b), taken.b+steps)}); taken.a < end.a && taken.b < end.b; {
			stop := end
			if prefetching {
				stop = progress{min(end.a, taken.a+lead), min(end.b, taken.b+lead)}
				fetched.a = prefetchRun(&cold, a, max(fetched.a, taken.a), min(end.a, taken.a+2*lead))
				fetched.b = prefetchRun(&cold, b, max(fetched.b, taken.b), min(end.b, taken.b+2*lead))
			}
			interleave[F](dst, a[:stop.a], b[:stop.b], c.Values, c.Pointers, taken)
		}
		return float64(time.Since(start)) / float64(taken.a+taken.b-before+1)
	}
	pace(pollEvery, cold.n > 0 && pace(trial, false) >= pace(trial, true))
}

// pointees says where an element has its first pointers, strings and slices.
type pointees struct {
	offsets [3]uintptr
	n       int
}

// find adds those of a field of type t, unless two elements a and b share them, as
// times share their location.
func (p *pointees) find(t reflect.Type, offset uintptr, a, b unsafe.Pointer) {
	switch kind := t.Kind(); {
	case p.n == len(p.offsets):
	case kind == reflect.Pointer || kind == reflect.String || kind == reflect.Slice:
		if *(*uintptr)(unsafe.Add(a, offset)) != *(*uintptr)(unsafe.Add(b, offset)) {
			p.offsets[p.n] = offset
			p.n++
		}
	case kind == reflect.Struct:
		for field := range t.Fields() {
			p.find(field.Type, offset+field.Offset, a, b)
		}
	}
}

// prefetchRun prefetches for x[from:to], and returns to.
func prefetchRun[E any](p *pointees, x []E, from, to int) int {
	if from < to {
		for _, offset := range p.offsets[:p.n] {
			prefetchThrough(unsafe.Add(unsafe.Pointer(&x[from]), offset), sizeOf[E](), to-from)
		}
	}
	return to
}
