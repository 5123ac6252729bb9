package webgpu

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// copiers move pieces between host and staging memory on several goroutines,
// since one core copies at a fraction of the bus's speed.
type copiers struct {
	pieces  chan piece // nil while the caller copies alone
	helpers sync.WaitGroup
}

type piece struct {
	dst, src []uint32
	old      []uint32      // takes what dst held, unless it is empty
	left     *atomic.Int32 // pieces of its chunk still to be copied
}

func (p piece) copy() {
	copy(p.old, p.dst)
	copy(p.dst, p.src)
	p.left.Add(-1)
}

// start takes as many helpers as a transfer of this size pays for.
func (c *copiers) start(words int) {
	helpers := min(runtime.GOMAXPROCS(0), transfers.copiers, words/(2*transfers.pieceWords)) - 1
	if helpers <= 0 {
		return
	}
	pieces := make(chan piece, min(words, transfers.buffers*transfers.chunkWords)/transfers.pieceWords+1)
	c.pieces = pieces
	for range helpers {
		c.helpers.Go(func() {
			for p := range pieces {
				p.copy()
			}
		})
	}
}

// add arranges for whole to be copied in pieces, and counts them in whole.left.
func (c *copiers) add(whole piece) {
	for at := 0; at < len(whole.src); at += transfers.pieceWords {
		end := min(at+transfers.pieceWords, len(whole.src))
		p := piece{dst: whole.dst[at:end], src: whole.src[at:end], left: whole.left}
		if whole.old != nil {
			p.old = whole.old[at:end]
		}
		p.left.Add(1)
		select {
		case c.pieces <- p:
		default:
			p.copy()
		}
	}
}

// help copies one waiting piece, and reports whether there was one.
func (c *copiers) help() bool {
	select {
	case p := <-c.pieces:
		p.copy()
		return true
	default:
		return false
	}
}

// stop returns once nothing touches either memory any more.
func (c *copiers) stop() {
	if c.pieces != nil {
		close(c.pieces)
		c.helpers.Wait()
		c.pieces = nil
	}
}
