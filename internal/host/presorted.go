package host

import (
	"github.com/lanesort/lanesort/internal/host/numeric"
	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
)

// All workers together check an input's trend, in blocks, and finish it if it is exact.
const (
	blockKeys = 1024
	// fewBreaks is the most blocks out of order in keys that have only a few outliers.
	fewBreaks = 8
)

// finishOrdered completes the sort if the rows are sorted or reversed, and reports whether it did.
func (s *split[W]) finishOrdered() bool {
	o := numeric.OrderingOf[W](&s.order)
	s.breaks.Store(0)
	if s.trend = o.Trend(s.rows.Keys()); s.trend == numeric.Mixed {
		return false
	}
	s.phase = checkTrend
	if s.pool.For(s.ctx, s.chunks, s.step) != nil || s.breaks.Load() > 0 {
		return false
	}
	if s.indexing || s.trend == numeric.Falling {
		s.run(followTrend, s.chunks)
	}
	return true
}

// betterAlone reports, after finishOrdered, whether one worker would move the outliers, or
// count or radix sort narrow keys, sooner than all could split them.
func (s *split[W]) betterAlone() bool {
	const outrunsOnePass, outrunsTwoPasses = 6, 4 // workers
	if keybits.Width[W]() == 16 && s.workers < outrunsTwoPasses {
		return true
	}
	onePass := s.trend != numeric.Mixed || keybits.Width[W]() <= 16 && !s.rows.HasValues()
	return onePass && s.workers < outrunsOnePass || s.trend == numeric.Rising && s.breaks.Load() <= fewBreaks && !s.indexing
}

func (s *split[W]) checkChunk(i int) {
	start, n := s.chunk(i)
	keys := s.rows.Keys()[start:min(start+n+1, s.rows.Len())] // blocks and chunks overlap by one key
	o := numeric.OrderingOf[W](&s.order)
	if s.trend == numeric.Falling {
		o = o.Reversed()
	}
	for at := 0; at < len(keys)-1 && s.breaks.Load() <= fewBreaks; at += blockKeys - 1 {
		block := keys[at:min(at+blockKeys, len(keys))]
		follows := o.Run(block) == len(block)
		if s.trend == numeric.Falling && !o.TiesAreIdentical(s.rows) {
			// Ties survive reversal only if nothing tells them apart.
			for j := o.Untied(block); j < len(block) && follows; j += o.Untied(block[j:]) {
				follows = !s.rows.HasValues() && block[j-1] == block[j]
			}
		}
		if !follows {
			s.breaks.Add(1)
		}
	}
}

// finishChunk does a share of the work on rows that follow their trend.
func (s *split[W]) finishChunk(i int) {
	total := s.rows.Len()
	if s.trend == numeric.Rising {
		start, n := s.chunk(i)
		number(s.rows.Slice(start, n), start)
		return
	}
	if s.indexing {
		start, n := s.chunk(i)
		countDown(simd.Values[uint32](s.rows.Slice(start, n)), total-1-start)
		countDown(simd.Values[uint64](s.rows.Slice(start, n)), total-1-start)
	} else if s.ctx.Err() == nil {
		start, n := portion(total/2, s.chunks, i)
		simd.Mirror(s.rows.Slice(start, n), s.rows.Slice(total-start-n, n))
	}
}

func countDown[V numeric.Value](values []V, from int) {
	for i := range values {
		values[i] = V(from - i)
	}
}
