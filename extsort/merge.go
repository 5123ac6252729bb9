package extsort

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/lanesort/lanesort/internal/host/numeric"
	"github.com/lanesort/lanesort/internal/memory"
)

// A merger merges runs in rounds. One goroutine reads the runs, and copies to
// each round all the records up to some key. Rounds are then sorted side by
// side, each within the cache, and are handed on in order.
type merger struct {
	budget  budget
	workers int
	rounds  []*round // kept from one merge to the next
}

// A round is the records of all runs within one range of keys.
type round struct {
	in      []byte // pieces of runs, or nil if there is only one run
	pieces  []piece
	out     []byte // in the Go heap, so that no misuse of an Entry can fault
	index   index
	scratch numeric.Scratch
	ready   sync.WaitGroup
}

// A piece is consecutive records of one run.
type piece struct{ rank, start, end int }

// Below cachedRound a round stays in the cache. It grows past that to give
// each of many runs a share of runShare.
const cachedRound, runShare = 256 << 10, 8 << 10

// merge hands all the records of runs to consume, in order, many at a time and
// on the caller's goroutine. Its own goroutines are counted in tasks, and stop
// using the runs soon after ctx ends.
func (m *merger) merge(ctx context.Context, tasks *sync.WaitGroup, runs []run, consume func(records []byte) error) error {
	// A round has two buffers, and an index for the smallest records.
	const buffers = 4
	largest := largestRecord(runs)
	weight := min(max(cachedRound, len(runs)*runShare), m.budget.roundBytes/buffers/3)
	stride := max(1, weight/4/len(runs))
	capacity := weight + (len(runs)+1)*stride + largest + overread
	count := min(max(m.budget.roundBytes/buffers/capacity, 2), m.workers+2)
	for len(m.rounds) < count {
		m.rounds = append(m.rounds, new(round))
	}
	clear(m.rounds[count:])
	m.rounds = m.rounds[:count]

	var fill func(*round) (more bool, err error)
	if b, ok := runs[0].(*batch); ok && len(runs) == 1 {
		capacity = min(capacity, b.used)
		read := b.open()
		fill = func(r *round) (bool, error) {
			n, err := read(r.out[:cap(r.out)])
			r.out = r.out[:n]
			return n > 0, err
		}
	} else {
		size := count * capacity
		for _, run := range runs {
			size += m.budget.cursorSize(run)
		}
		region, err := memory.Map(size)
		if err != nil {
			return err
		}
		defer region.Free()
		room := region.Bytes
		carve := func(n int) (b []byte) {
			b, room = room[:n:n], room[n:]
			return b
		}
		for _, r := range m.rounds {
			r.in = carve(capacity)
		}
		heap := make(cursors, len(runs))
		for i, run := range runs {
			heap[i] = &cursor{read: run.open(), rank: i, buffer: carve(m.budget.cursorSize(run))}
		}
		started := false
		fill = func(r *round) (bool, error) {
			if !started {
				started = true
				for _, c := range heap {
					if err := c.advance(0, stride); err != nil {
						return false, err
					}
				}
			}
			if len(heap) == 0 {
				return false, nil
			}
			err := r.fill(&heap, weight, stride)
			if err == nil {
				r.ready.Go(r.sort)
			}
			return true, err
		}
	}
	return m.pipeline(ctx, tasks, capacity, fill, consume)
}

// pipeline fills rounds on one goroutine, ahead of consume on the caller's.
func (m *merger) pipeline(ctx context.Context, tasks *sync.WaitGroup, capacity int, fill func(*round) (more bool, err error), consume func([]byte) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	idle, filled := make(chan *round, len(m.rounds)), make(chan *round, len(m.rounds))
	for _, r := range m.rounds {
		idle <- r
	}
	tasks.Go(func() {
		defer close(filled)
		for ctx.Err() == nil {
			select {
			case <-ctx.Done():
			case r := <-idle:
				if cap(r.out) < capacity {
					r.out = make([]byte, capacity)
				}
				if more, err := fill(r); err != nil {
					stop(err)
				} else if more {
					filled <- r
				} else {
					return
				}
			}
		}
	})
	defer func() {
		stop(nil)
		for r := range filled {
			r.ready.Wait()
		}
	}()
	for r := range filled {
		r.ready.Wait()
		if ctx.Err() != nil {
			break
		}
		if err := consume(r.out); err != nil {
			return err
		}
		idle <- r
	}
	return context.Cause(ctx)
}

// fill takes whole strides, in the order of their last keys, until the round
// has its weight. Then it takes what precedes the last of those keys from the
// other runs, which is less than a stride of each.
func (r *round) fill(heap *cursors, weight, stride int) error {
	h := *heap
	defer func() { *heap = h }()
	r.in, r.pieces = r.in[:0], r.pieces[:0]
	take := func(c *cursor, n int) error {
		r.pieces = append(r.pieces, piece{c.rank, len(r.in), len(r.in) + n})
		r.in = append(r.in, c.unread[:n]...)
		return c.advance(n, stride)
	}
	var bound []byte
	rank := 0
	for h.init(); weight > 0 && len(h) > 0; h.siftDown(0) {
		c := h[0]
		weight -= c.stride + c.records*recordWeight
		at := len(r.in) + cap(c.unread) - cap(c.last)
		bound, rank = r.in[at:at+len(c.last)], c.rank
		if err := take(c, c.stride); err != nil {
			return err
		}
		if c.stride == 0 {
			h[0], h = h[len(h)-1], h[:len(h)-1]
		}
	}
	for _, c := range h {
		if n := c.before(bound, rank); n > 0 {
			if err := take(c, n); err != nil {
				return err
			}
		}
	}
	return nil
}

// sort sets out. Ties keep the order of their runs.
func (r *round) sort() {
	if !slices.ContainsFunc(r.pieces, func(p piece) bool { return p.rank != r.pieces[0].rank }) {
		r.out = append(r.out[:0], r.in...)
		return
	}
	slices.SortFunc(r.pieces, func(a, b piece) int { return cmp.Or(a.rank-b.rank, a.start-b.start) })
	x := &r.index
	x.data, x.offsets = r.in[:len(r.in)+overread], x.offsets[:0]
	for _, p := range r.pieces {
		for at := p.start; at < p.end; _, _, at = locate(x.data, at) {
			x.offsets = append(x.offsets, uint32(at))
		}
	}
	x.codes = slices.Grow(x.codes[:0], len(x.offsets))[:len(x.offsets)]
	x.sortAlone(0, &r.scratch)
	r.out = r.out[:len(r.in)]
	gather(r.out, x.data, x.offsets)
}

func largestRecord(runs []run) (largest int) {
	for _, run := range runs {
		largest = max(largest, run.largestRecord())
	}
	return largest
}

func (b budget) cursorSize(r run) int { return b.pageBytes + r.largestRecord() }
