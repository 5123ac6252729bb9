package workers

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Context is all that work needs of a [context.Context]. To hold a whole one would link
// package time's formats and zones into every program that sorts.
type Context interface{ Err() error }

// Forever is a Context that never ends.
type Forever struct{}

// Err implements Context.
func (Forever) Err() error { return nil }

// For calls body(0) to body(n-1), starting them in that order, on the caller's
// goroutine and on as many helpers as the budget allows. A call should be worth
// some tens of microseconds, and must not wait for another.
//
// Once ctx is done or a call panics, no more are started. For returns ctx's
// error only if that left calls out. It returns, or raises the panic again,
// only after all running calls have ended.
func (p *Pool) For(ctx Context, n int, body func(i int)) error {
	limit := 1
	if n > 1 {
		limit = p.Workers()
	}
	if limit == 1 {
		for i := range n {
			if err := ctx.Err(); err != nil {
				return err
			}
			body(i)
		}
		return nil
	}

	item := Take[loop](p, 0)
	defer item.Release()
	l := &item.Value
	if l.help == nil {
		l.help = l.runHelper
	}
	l.pool, l.ctx, l.body, l.n, l.limit = p, ctx, body, int64(n), int64(limit)
	l.next.Store(0)
	l.failed.Store(false)
	l.runCaller()
	if l.next.Load() < l.n {
		return ctx.Err()
	}
	return nil
}

// ForRange is [Pool.For] over [0, n) in pieces of at most grain.
func (p *Pool) ForRange(ctx Context, n, grain int, body func(lo, hi int)) error {
	return p.For(ctx, Pieces(n, grain), func(i int) {
		lo := i * grain
		body(lo, lo+min(grain, n-lo))
	})
}

// TryRange is [Pool.ForRange] for a body that can fail. It returns one of the errors.
func (p *Pool) TryRange(ctx Context, n, grain int, body func(lo, hi int) error) error {
	var failure atomic.Pointer[error]
	err := p.ForRange(ctx, n, grain, func(lo, hi int) {
		if err := body(lo, hi); err != nil {
			failure.Store(new(err))
		}
	})
	if failed := failure.Load(); failed != nil {
		return *failed
	}
	return err
}

// All is [Pool.For] for work that must not stop half done.
func (p *Pool) All(n int, body func(i int)) {
	_ = p.For(Forever{}, n, body) // only a context makes it fail
}

// AllRanges is [Pool.ForRange] for work that must not stop half done.
func (p *Pool) AllRanges(n, grain int, body func(lo, hi int)) {
	_ = p.ForRange(Forever{}, n, grain, body) // only a context makes it fail
}

// Pieces returns how many pieces of at most grain make up n.
func Pieces(n, grain int) int { return n/grain + min(n%grain, 1) }

// A loop is the state of one For. It is reused, so that For allocates nothing.
type loop struct {
	pool     *Pool
	ctx      Context
	body     func(int)
	help     func() // runHelper, bound once
	n, limit int64

	next    atomic.Int64
	helpers sync.WaitGroup
	failed  atomic.Bool
	// rethrow ends the caller the way the first failing helper ended.
	rethrow func()
}

func (l *loop) runCaller() {
	l.pool.busy.Add(1)
	returned := false
	defer func() {
		if !returned {
			l.failed.Store(true)
		}
		l.pool.busy.Add(-1)
		l.helpers.Wait()
		rethrow := l.rethrow
		l.ctx, l.body, l.rethrow = nil, nil, nil
		if returned && rethrow != nil {
			rethrow()
		}
	}()
	for l.step() {
	}
	returned = true
}

func (l *loop) runHelper() {
	returned := false
	defer func() {
		if cause := recover(); !returned && l.failed.CompareAndSwap(false, true) {
			l.rethrow = runtime.Goexit
			if cause != nil {
				l.rethrow = func() { panic(cause) }
			}
		}
		l.pool.busy.Add(-1)
		l.helpers.Done()
	}()
	// A helper gives way when new callers overdraw the budget.
	for l.pool.busy.Load() <= l.limit && l.step() {
	}
	returned = true
}

// step makes the next call, and reports whether there was one to make.
func (l *loop) step() bool {
	if l.failed.Load() || l.ctx.Err() != nil {
		return false
	}
	i := l.next.Add(1) - 1
	if i >= l.n {
		return false
	}
	// Each worker starts up to two more, so they wake as a tree, and workers
	// that another call frees are picked up in mid-loop.
	for range min(2, l.n-1-i) {
		if busy := l.pool.busy.Load(); busy < l.limit && l.pool.busy.CompareAndSwap(busy, busy+1) {
			l.helpers.Add(1)
			go l.help()
		}
	}
	l.body(int(i))
	return true
}
