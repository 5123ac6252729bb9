package sorttest

import (
	"context"
	"sync/atomic"
)

// Countdown returns a context that is cancelled once Err has been called so many
// times. Unlike a timer, it reaches moments that pass too quickly to aim at.
func Countdown(parent context.Context, asks int) *Counting {
	c := &Counting{limit: int64(asks)}
	c.Context, c.Cancel = context.WithCancel(parent)
	return c
}

// Counting is the context that Countdown returns.
type Counting struct {
	context.Context
	Cancel func()
	Asked  atomic.Int64 // calls of Err so far
	limit  int64
}

// Err implements context.Context.
func (c *Counting) Err() error {
	if c.Asked.Add(1) > c.limit {
		c.Cancel()
	}
	return c.Context.Err()
}
