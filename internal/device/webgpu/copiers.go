package webgpu

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// A piece is what one goroutine copies at a time, between host and staging memory.
type piece struct {
	host, staged  []uint32 // staged is nil until its buffer is mapped
	stagingOffset int
	left          *atomic.Int32 // pieces of its chunk still to be copied

	expendable bool
	old        []uint32 // takes what host held before a download, unless it is empty
	saved      sync.Once
}

// copiers move the pieces of a transfer on several goroutines, since one core
// copies at a fraction of the bus's speed. While no piece is ready, as during the
// sort that a download waits for, they save what later pieces will overwrite.
type copiers struct {
	upload  bool
	move    func(dst, src []uint32)
	pieces  []piece
	ready   chan *piece  // nil while the caller copies alone
	unsaved atomic.Int64 // the next piece to save ahead
	arrived atomic.Bool  // every piece is in staging memory, so nothing can fail any more
	helpers sync.WaitGroup
}

// startCopying takes as many helpers as a transfer of this size pays for.
func (c *copiers) startCopying(words int) {
	c.move = func(dst, src []uint32) { copy(dst, src) }
	if words > transfers.chunkWords { // a smaller result is better left in the cache
		c.move = stream
	}
	c.unsaved.Store(0)
	c.arrived.Store(false)
	helpers := min(runtime.GOMAXPROCS(0), transfers.copiers, words/(2*transfers.pieceWords)) - 1
	if helpers <= 0 {
		return
	}
	ready := make(chan *piece, len(c.pieces))
	c.ready = ready
	for range helpers {
		c.helpers.Go(func() {
			for c.helpCopy() {
			}
			for p := range ready {
				c.copy(p)
			}
		})
	}
}

// addPiece arranges for a piece whose staging memory is mapped to be copied.
func (c *copiers) addPiece(p *piece) {
	p.left.Add(1)
	if c.ready == nil {
		c.copy(p)
	} else {
		c.ready <- p
	}
}

func (c *copiers) copy(p *piece) {
	if c.upload {
		c.move(p.staged, p.host)
	} else {
		c.save(p)
		c.move(p.host, p.staged)
	}
	p.left.Add(-1)
}

func (c *copiers) save(p *piece) {
	p.saved.Do(func() {
		if !c.arrived.Load() {
			c.move(p.old, p.host)
		}
	})
}

// helpCopy copies or saves one piece, and reports whether there was one.
func (c *copiers) helpCopy() bool {
	select {
	case p, open := <-c.ready:
		if open {
			c.copy(p)
		}
		return open
	default:
	}
	next := c.unsaved.Add(1) - 1
	if next >= int64(len(c.pieces)) {
		return false
	}
	c.save(&c.pieces[next])
	return true
}

// stopCopying returns once nothing touches either memory any more.
func (c *copiers) stopCopying() {
	if c.ready != nil {
		close(c.ready)
		c.helpers.Wait()
		c.ready = nil
	}
}
