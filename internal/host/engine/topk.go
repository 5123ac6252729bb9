package engine

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
)

const (
	// minCandidates is the fewest keys that a selector collects between sorts.
	minCandidates = 32
	// A slice of up to shortSlice keys is sorted as quickly as it is sampled.
	shortSlice = 256
)

// top finds the first k keys of each slice as Floyd and Rivest (1975) find the k-th: a
// random sample sets a bar that few more than k keys pass, and only those are sorted.
func (t task[K, V, M]) top(e executor, b batch[K, V], k int) error {
	room := k + max(k/2, minCandidates)
	// Much room leaves one piece, whose scan would keep the other workers waiting.
	shared := b.length >= layout.MinShared && e.pool.Workers() > 1
	if b.length <= shortSlice || room > b.length || shared && room > b.length/2 {
		return t.topBySorting(e, b, k)
	}
	s := selector[K, V, M]{method: t.method, k: k, room: room, pieces: 1, samples: 2 * int(math.Sqrt(float64(b.length)))}
	if shared {
		s.pieces = max(1, min(e.pool.Workers(), b.length/(4*room)))
	}
	keys := t.method.Borrow(e.pool, max(s.pieces*room, s.samples))
	defer keys.Release()
	positions := workers.Borrow[V](e.pool, s.pieces*room)
	defer positions.Release()
	s.keys, s.positions = keys.Words, positions.Words
	for i := range b.count {
		slice := b.keys[i*b.length:][:b.length]
		estimate, err := s.estimate(e, slice)
		if err == nil {
			err = s.top(e, slice, estimate)
		}
		if err != nil {
			return err
		}
		workers.Copy(e.pool, b.values[i*k:][:k], s.positions)
	}
	return nil
}

func (t task[K, V, M]) topBySorting(e executor, b batch[K, V], k int) error {
	top := b.values
	if k == b.length {
		return t.perm(e, b)
	}
	perm := workers.Borrow[V](e.pool, len(b.keys))
	defer perm.Release()
	b.values = perm.Words
	if err := t.perm(e, b); err != nil {
		return err
	}
	for i := range b.count {
		to, from := top[i*k:][:k], b.values[i*b.length:][:k]
		if k > tiny {
			workers.Copy(e.pool, to, from)
		} else {
			copy(to, from)
		}
	}
	return nil
}

// candidates are n keys that may be among the first k, their positions, and room for more.
type candidates[K any, V value] struct {
	keys      []K
	positions []V
	n         int
}

// A bar is what a key must beat to be a candidate. All keys pass one that is not set.
type bar[K any] struct {
	key           K
	set, tiesPass bool
}

// A selector finds the first k keys of a slice, in pieces that each have room
// for so many candidates.
type selector[K any, V value, M method[K, V]] struct {
	method                   M
	k, room, pieces, samples int
	keys                     []K
	positions                []V
}

// estimate returns a bar that k keys of slice pass, but for one time in a thousand.
func (s selector[K, V, M]) estimate(e executor, slice []K) (bar[K], error) {
	sample, gap := s.keys[:s.samples], len(slice)/s.samples
	random := rand.Uint64() // no pattern in the keys can then mislead the sample
	for i := range sample {
		random = random*6364136223846793005 + 1
		offset, _ := bits.Mul64(random, uint64(gap))
		sample[i] = slice[i*gap+int(offset)]
	}
	err := s.method.Sort(e, sample, nil)
	expected := float64(s.k) / float64(gap)
	return bar[K]{sample[min(int(expected+3*math.Sqrt(expected))+2, s.k-1, len(sample)-1)], true, true}, err
}

// top leaves the first k keys of slice, in order, at the start of s.keys.
func (s selector[K, V, M]) top(e executor, slice []K, b bar[K]) (err error) {
	var found int
	if s.pieces == 1 {
		found, err = s.scan(e, 0, slice, 0, b)
	} else {
		found, err = s.scanShared(e, slice, b)
	}
	if err == nil && found < s.k {
		return s.top(e, slice, bar[K]{})
	}
	return err
}

// scanShared scans a piece of slice on each worker, and sorts what they found.
func (s selector[K, V, M]) scanShared(e executor, slice []K, b bar[K]) (found int, err error) {
	grain, counts := workers.Pieces(len(slice), s.pieces), make([]int, s.pieces)
	err = e.pool.TryRange(e.ctx, len(slice), grain, func(lo, hi int) (err error) {
		counts[lo/grain], err = s.scan(e.alone(), lo/grain, slice[lo:hi], lo, b)
		return err
	})
	if err != nil {
		return 0, err
	}
	for piece, count := range counts {
		for i := piece * s.room; i < piece*s.room+count; i, found = i+1, found+1 {
			s.keys[found], s.positions[found] = s.keys[i], s.positions[i]
		}
	}
	return found, s.method.Sort(e, s.keys[:found], s.positions[:found])
}

// scan leaves in a piece's room the first keys that pass b, in order, and returns
// how many there are, up to k. When it runs out of room it keeps the first k,
// and the last of those becomes the bar.
func (s selector[K, V, M]) scan(e executor, piece int, keys []K, first int, b bar[K]) (int, error) {
	c := candidates[K, V]{keys: s.keys[piece*s.room:][:s.room], positions: s.positions[piece*s.room:][:s.room]}
	for len(keys) > 0 {
		if err := e.ctx.Err(); err != nil {
			return 0, err
		}
		next := keys[:min(len(keys), layout.BatchKeys)]
		var read int
		if b.set {
			c, read = s.method.Collect(c, next, first, b)
		} else {
			read = copy(c.keys[c.n:], next)
			layout.Iota(c.positions[c.n:][:read], first)
			c.n += read
		}
		if keys, first = keys[read:], first+read; c.n == s.room {
			if err := s.method.Sort(e, c.keys, c.positions); err != nil {
				return 0, err
			}
			c.n, b = s.k, bar[K]{key: c.keys[s.k-1], set: true}
		}
	}
	return min(c.n, s.k), s.method.Sort(e, c.keys[:c.n], c.positions[:c.n])
}
