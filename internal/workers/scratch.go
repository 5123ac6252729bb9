package workers

import (
	"math/bits"
	"slices"
	"sync"
	"weak"
)

const (
	// Items up to smallBytes serve any smaller request. A larger one serves
	// only requests within a factor of oversize, or a stream of small sorts
	// would keep the scratch of one huge sort alive.
	smallBytes = 1 << 20
	oversize   = 4
)

// An Item is a reusable value on loan from a [Pool]. One that nobody takes for
// two garbage collections is freed.
type Item[T any] struct {
	// Value is zero in a new Item, and otherwise as its last user left it.
	Value T

	pool *Pool
	slot *slot[T]
}

// A slot finds an idle Item without holding on to it. A sync.Pool alone cannot
// do that: it hides an item from other processors, each of which would then
// allocate its own copy of a huge buffer.
type slot[T any] struct {
	bytes int
	item  weak.Pointer[Item[T]]
	keep  sync.Pool // holds the Item for as long as a sync.Pool would
}

// shelved is a slot of any type.
type shelved interface {
	freed() bool
	free()
}

func (s *slot[T]) freed() bool { return s.item.Value() == nil }

func (s *slot[T]) free() {
	if item := s.item.Value(); item != nil {
		*item = Item[T]{}
	}
}

// Take lends an Item whose Value the caller may grow to about that many bytes.
func Take[T any](p *Pool, bytes int) *Item[T] {
	bytes = sizeClass(bytes)
	if item := reuse[T](p, bytes); item != nil {
		item.slot.keep.Get()
		return item
	}
	item := &Item[T]{pool: p}
	item.slot = &slot[T]{bytes: bytes, item: weak.Make(item)}
	return item
}

// sizeClass rounds bytes up, so that nearly equal requests share an Item.
func sizeClass(bytes int) int {
	if bytes <= smallBytes {
		return 1 << bits.Len(uint(max(bytes, 1)-1))
	}
	return max(bytes, (bytes+smallBytes-1)&^(smallBytes-1))
}

// reuse removes and returns the idle Item that fits best, if any fits.
func reuse[T any](p *Pool, bytes int) *Item[T] {
	for {
		best := p.removeBest(bytes, func(idle shelved) int {
			if s, ok := idle.(*slot[T]); ok {
				return s.bytes
			}
			return 0
		})
		if best == nil {
			return nil
		}
		if item := best.(*slot[T]).item.Value(); item != nil {
			return item
		}
	}
}

// removeBest is the part of reuse that all types share. sizeOf gives 0 for a slot of another type.
func (p *Pool) removeBest(bytes int, sizeOf func(shelved) int) shelved {
	p.mu.Lock()
	defer p.mu.Unlock()
	at, least := -1, 0
	for i := len(p.idle) - 1; i >= 0 && least != bytes; i-- {
		size := sizeOf(p.idle[i])
		if fits := size >= bytes && (size <= smallBytes || size/oversize <= bytes); fits && (at < 0 || size < least) {
			at, least = i, size
		}
	}
	if at < 0 {
		p.idle = slices.DeleteFunc(p.idle, shelved.freed)
		return nil
	}
	best := p.idle[at]
	p.idle = slices.Delete(p.idle, at, at+1)
	return best
}

// Release gives the Item back. Its Value must hold nothing of the caller's.
func (item *Item[T]) Release() {
	p := item.pool
	item.slot.keep.Put(item)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, item.slot)
}

// Trim lets go of all idle scratch. The Pool stays usable.
func (p *Pool) Trim() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, s := range p.idle {
		s.free()
	}
	p.idle = nil
}
