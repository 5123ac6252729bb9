// Package workers shares processors and scratch memory among concurrent sorts.
package workers

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// A Pool is one budget of workers and one store of reusable scratch. It is
// safe for concurrent use, and keeps no goroutine between calls.
//
// A caller always works on its own goroutine and never waits for the budget,
// so a callback may itself use the Pool. Helpers join only while callers and
// helpers together are fewer than [Pool.Workers].
type Pool struct {
	workers int
	busy    atomic.Int64
	alone   *Pool
	*shelf
}

// A shelf holds idle scratch.
type shelf struct {
	mu   sync.Mutex
	idle []shelved // most recently released last
}

// NewPool returns a Pool of that many workers. Zero follows GOMAXPROCS.
func NewPool(workers int) *Pool {
	alone := &Pool{workers: 1, shelf: new(shelf)}
	alone.alone = alone
	return &Pool{workers: workers, alone: alone, shelf: alone.shelf}
}

// Alone returns a Pool that shares p's scratch, and does all its work on the
// caller's goroutine. It is for one of many workers that p already keeps busy.
func (p *Pool) Alone() *Pool { return p.alone }

var defaultPool = NewPool(0)

// Default returns the Pool of the whole process, which follows GOMAXPROCS.
func Default() *Pool { return defaultPool }

// OrDefault returns p, or [Default] if p is nil.
func (p *Pool) OrDefault() *Pool { return cmp.Or(p, Default()) }

// Workers returns the most goroutines that work on one call.
func (p *Pool) Workers() int {
	if p.workers > 0 {
		return p.workers
	}
	return runtime.GOMAXPROCS(0)
}

// Free returns how many goroutines could work on a call that started now,
// counting the caller's.
func (p *Pool) Free() int { return max(1, p.Workers()-int(p.busy.Load())) }
