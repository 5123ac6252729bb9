package extsort

import (
	"slices"
	"sync"

	"github.com/lanesort/lanesort/internal/host/numeric"
)

// A round is the records of all runs within one range of keys.
type round struct {
	in     []byte // pieces of the runs, as they were read
	pieces []piece
	counts []int // of records, from each run

	index   index
	scratch numeric.Scratch

	out   []byte // in the Go heap, so that no misuse of an Entry can fault
	ready sync.WaitGroup
}

// A piece is consecutive records of one run.
type piece struct{ rank, records int }

// A frontier is how far a merge has read each of its runs.
type frontier struct {
	heap           cursors
	weight, stride int // of a round and of a stride, in bytes and recordWeights
}

// fill takes whole strides, in the order of their last keys, until the round
// has its weight. Then it takes what precedes the last of those keys from the
// other runs, which is less than a stride of each.
func (f *frontier) fill(r *round) error {
	r.in, r.pieces = r.in[:0], r.pieces[:0]
	clear(r.counts)
	take := func(c *cursor, n, records int) error {
		r.in, r.pieces = append(r.in, c.unread[:n]...), append(r.pieces, piece{c.rank, records})
		r.counts[c.rank] += records
		return c.advance(n, f.stride)
	}
	var bound []byte
	rank := 0
	f.heap.init()
	for weight := 0; weight < f.weight && len(f.heap) > 0; f.heap.siftDown(0) {
		c := f.heap[0]
		weight += c.stride + c.records*recordWeight
		// The bound is the round's copy of the key, since the cursor's will be overwritten.
		at := len(r.in) + cap(c.unread) - cap(c.last)
		bound, rank = r.in[at:at+len(c.last)], c.rank
		if err := take(c, c.stride, c.records); err != nil {
			return err
		}
		if last := len(f.heap) - 1; c.stride == 0 {
			f.heap[0], f.heap = f.heap[last], f.heap[:last]
		}
	}
	for _, c := range f.heap {
		if n, records := c.before(bound, rank); records > 0 {
			if err := take(c, n, records); err != nil {
				return err
			}
		}
	}
	return nil
}

// sort sets out. Records are indexed run by run, so ties keep the order of their runs.
func (r *round) sort() {
	total := 0
	next := r.counts // where each run's next record goes in the index
	for rank, count := range r.counts {
		next[rank], total = total, total+count
	}
	r.out = r.out[:len(r.in)]
	if !slices.ContainsFunc(r.pieces, func(p piece) bool { return p.rank != r.pieces[0].rank }) {
		copy(r.out, r.in)
		return
	}
	x := &r.index
	x.data = r.in[:len(r.in)+overread]
	x.offsets, x.codes = slices.Grow(x.offsets[:0], total)[:total], slices.Grow(x.codes[:0], total)[:total]
	at := 0
	for _, p := range r.pieces {
		offsets := x.offsets[next[p.rank]:][:p.records]
		next[p.rank] += p.records
		for i := range offsets {
			offsets[i] = uint32(at)
			_, _, at = locate(x.data, at)
		}
	}
	x.sortAlone(0, &r.scratch)
	gather(r.out, x.data, x.offsets)
}
