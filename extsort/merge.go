package extsort

import (
	"context"
	"slices"
	"sync"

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

// A round of cachedRound stays in the cache. It grows past that to give each of
// many runs a share of runShare.
const cachedRound, runShare = 256 << 10, 8 << 10

// merge hands all the records of runs to consume, in order, many at a time and
// on the caller's goroutine. The goroutine that reads the runs is one of tasks.
func (m *merger) merge(ctx context.Context, tasks *sync.WaitGroup, runs []run, consume func(records []byte) error) error {
	// A round takes its capacity twice for records, and at worst as much for their index.
	const copies, fewestRounds = 4, 2
	room := m.budget.roundBytes / copies
	f := frontier{weight: min(max(cachedRound, len(runs)*runShare), room/(fewestRounds+1))}
	f.stride = max(1, f.weight/4/len(runs))
	capacity := int(min(int64(f.weight+(len(runs)+1)*f.stride+largestRecord(runs)), totalSize(runs))) + overread
	m.keepRounds(min(max(room/capacity, fewestRounds), m.workers+2))

	if b, ok := runs[0].(*batch); ok && len(runs) == 1 {
		read := b.open()
		return m.pipeline(ctx, tasks, capacity, consume, func(r *round) (bool, error) {
			n, err := read(r.out[:capacity])
			r.out = r.out[:n]
			return n > 0, err
		})
	}

	size := len(m.rounds) * capacity
	for _, run := range runs {
		size += m.budget.cursorSize(run)
	}
	region, err := memory.Map(size)
	if err != nil {
		return err
	}
	defer region.Free()
	free := region.Bytes
	carve := func(n int) (b []byte) {
		b, free = free[:n:n], free[n:]
		return b
	}
	for _, r := range m.rounds {
		r.in, r.counts = carve(capacity), make([]int, len(runs))
	}
	for i, run := range runs {
		c := &cursor{read: run.open(), rank: i, buffer: carve(m.budget.cursorSize(run))}
		if err := c.advance(0, f.stride); err != nil {
			return err
		}
		f.heap = append(f.heap, c)
	}
	return m.pipeline(ctx, tasks, capacity, consume, func(r *round) (bool, error) {
		if len(f.heap) == 0 {
			return false, nil
		}
		if err := f.fill(r); err != nil {
			return false, err
		}
		r.ready.Go(r.sort)
		return true, nil
	})
}

func (m *merger) keepRounds(n int) {
	for len(m.rounds) < n {
		m.rounds = append(m.rounds, new(round))
	}
	m.rounds = slices.Delete(m.rounds, n, len(m.rounds))
}

// pipeline fills rounds on one goroutine, ahead of consume on the caller's.
func (m *merger) pipeline(ctx context.Context, tasks *sync.WaitGroup, capacity int, consume func([]byte) error, fill func(*round) (more bool, err error)) error {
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

func largestRecord(runs []run) (largest int) {
	for _, run := range runs {
		largest = max(largest, run.largestRecord())
	}
	return largest
}

func totalSize(runs []run) (total int64) {
	for _, run := range runs {
		total += run.size()
	}
	return total
}
