package compare

import (
	"sync"

	"github.com/lanesort/lanesort/internal/workers"
)

// A sorter is one goroutine's sort, and the buffer that it has needed so far.
type sorter[E any, F Form] struct {
	Comparison[E, F]
	pool     *workers.Pool
	buffer   []E
	borrowed workers.Buffer[E]
	small    *[]E // in place of borrowed
	most     int  // that it could need
}

// smallBuffers serves sorts that are over too soon to queue for a Pool's lock.
// Whoever finds a buffer of another type drops it.
var smallBuffers sync.Pool

func (s *sorter[E, F]) release() {
	if s.borrowed.Release(); s.small != nil {
		clear(s.buffer) // an idle buffer must keep nothing alive
		smallBuffers.Put(s.small)
	}
	s.buffer, s.borrowed, s.small = nil, workers.Buffer[E]{}, nil
}

// room returns n elements of the buffer, and forgets what it held. The buffer grows
// by leaps, so that those it has outgrown add up to little.
func (s *sorter[E, F]) room(n int) []E {
	const worthPooling, small = 4 << 10, 32 // bytes; a share of the most
	if n <= len(s.buffer) {
		return s.buffer[:n]
	}
	size := max(n, min(2*len(s.buffer), s.most))
	if s.release(); size*sizeOf[E]() < worthPooling {
		if s.small, _ = smallBuffers.Get().(*[]E); s.small == nil || len(*s.small) < size {
			s.small = new(make([]E, size))
		}
		s.buffer = (*s.small)[:size]
		return s.buffer[:n]
	}
	if size > s.most/small {
		size = s.most
	}
	s.borrowed = workers.BorrowTyped[E](s.pool, size)
	s.buffer = s.borrowed.Words
	return s.buffer[:n]
}

// move is copy for a dst that may be long enough to hold off the garbage collector.
// It is a real call, since that is where a goroutine yields.
//
//go:noinline
func (s *sorter[E, F]) move(dst, src []E) int {
	if len(src) <= pollEvery {
		return copy(dst, src)
	}
	workers.Copy(s.pool, dst[:len(src)], src)
	return len(src)
}
