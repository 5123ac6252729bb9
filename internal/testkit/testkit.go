// Package testkit holds what the tests of several packages need.
package testkit

import (
	"context"
	"runtime"
	"sync/atomic"
)

// Countdown returns a context that is cancelled once Err has been called so many times.
func Countdown(parent context.Context, asks int) context.Context {
	c := &countdown{Context: parent}
	c.left.Store(int64(asks))
	return c
}

type countdown struct {
	context.Context
	left atomic.Int64
}

func (c *countdown) Err() error {
	if c.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

// LiveHeap returns the bytes in use once idle scratch has had time to go.
func LiveHeap() int64 {
	for range 3 {
		runtime.GC()
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
