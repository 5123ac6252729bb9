package host

import (
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/lanesort/lanesort/internal/host/numeric"
	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/workers"
)

// A split is a sample sort that goes through memory twice, as that of Blelloch, Gibbons
// and Simhadri (2010) does. Each chunk of the rows is copied to the spare and there, while it
// is in the cache, put in the order of its buckets. Then each bucket is gathered from
// all chunks to its place among the rows and sorted there, again in the cache.
//
// Splits are reused and their phases are named by value, not by closure, so
// that a sort allocates nothing.
type split[W keybits.Word] struct {
	task[W]
	spare     simd.Rows[W]
	workers   int
	chunks    int
	splitters numeric.Splitters[W]
	// ends holds, for each chunk in turn, where in it each bucket ends.
	ends []uint32
	// shares are the steps of gatherShares.
	shares []bucketShare
	// scratchBytes is what nearly every step needs at most. One size for all lets them reuse it.
	scratchBytes int

	trend numeric.Trend
	// breaks counts the blocks that do not follow the trend, until they are more than fewBreaks.
	breaks atomic.Int32

	phase phase
	step  func(int) // runPhase, bound once
}

// A bucketShare is the rows of a bucket that lie in some chunks. Only a bucket
// that needs no sorting has more than one.
type bucketShare struct {
	bucket, firstChunk, endChunk int
	start, n                     int // its place in the result
}

type phase uint8

const (
	checkTrend phase = iota
	followTrend
	distributeChunks
	gatherShares
)

// stepsPerWorker lets the other workers make up for one that is held up.
const stepsPerWorker = 4

// split sorts t on up to that many workers.
func (t task[W]) split(workerCount int) error {
	item := workers.Take[split[W]](t.pool, 0)
	s := &item.Value
	if s.step == nil {
		s.step = s.runPhase
	}
	defer func() {
		s.task, s.spare = task[W]{}, simd.Rows[W]{}
		item.Release()
	}()
	n := t.rows.Len()
	// A lone worker shares its cache with no other, and longer chunks leave longer pieces to gather.
	chunkRows := min(limits.cachedBytes<<simd.Bit(workerCount == 1)/t.rows.RowBytes(), simd.ChunkLimit)
	s.task, s.workers, s.chunks = t, workerCount, min(n, max(workers.Pieces(n, chunkRows), stepsPerWorker*workerCount))
	switch {
	case s.finishOrdered():
		return t.ctx.Err()
	// Behind plain functions and a constant, wider keys link no tally.
	case unsafe.Sizeof(W(0)) == 1 && t.tallyParts(workerCount) > 1:
		return tally8((*task[uint8])(unsafe.Pointer(&s.task)), t.tallyParts(workerCount))
	case unsafe.Sizeof(W(0)) == 2 && t.tallyParts(workerCount) > 1:
		return tally16((*task[uint16])(unsafe.Pointer(&s.task)), t.tallyParts(workerCount))
	case s.betterAlone():
		return t.sortAlone()
	}
	return s.sort()
}

func (s *split[W]) sort() error {
	n, buckets := s.rows.Len(), min(s.chunks, numeric.MaxBuckets)
	// The sample is random so that no input is bad on every run. The result does not depend on it.
	s.splitters.Fit(s.rows.Keys(), s.order, buckets, rand.IntN)
	s.ends = slices.Grow(s.ends[:0], s.chunks*buckets)[:s.chunks*s.splitters.Buckets()]
	s.scratchBytes = min(2*s.bytes()/buckets, 4*limits.cachedBytes)
	room := workers.Borrow[uint64](s.pool, s.rows.Words(n))
	defer room.Release()
	s.spare = s.rows.In(room.Words, n)

	s.phase = distributeChunks
	if err := s.pool.For(s.ctx, s.chunks, s.step); err != nil {
		if s.indexing { // the indices must be a permutation too
			s.trend = numeric.Rising
			s.run(followTrend, s.chunks)
		}
		return err
	}
	s.planShares(workers.Pieces(n, buckets))
	s.run(gatherShares, len(s.shares))
	return s.ctx.Err()
}

// run carries out n steps of a phase. It takes every step even after
// cancellation, because rows that have left their place must be brought back;
// the steps that can stop early watch the context themselves.
func (s *split[W]) run(p phase, n int) {
	s.phase = p
	s.pool.All(n, s.step)
}

func (s *split[W]) runPhase(i int) {
	switch s.phase {
	case checkTrend:
		s.checkChunk(i)
	case followTrend:
		s.finishChunk(i)
	case distributeChunks:
		s.distributeChunk(i)
	case gatherShares:
		s.gatherShare(s.shares[i])
	}
}

// portion returns where part i starts and how long it is, when n things are cut into equal parts.
func portion(n, parts, i int) (start, length int) {
	size, extra := n/parts, n%parts
	return i*size + min(i, extra), size + simd.Bit(i < extra)
}

func (s *split[W]) chunk(i int) (start, n int) { return portion(s.rows.Len(), s.chunks, i) }

func (s *split[W]) takeScratch() *workers.Item[numeric.Scratch] {
	scratch := workers.Take[numeric.Scratch](s.pool, s.scratchBytes)
	scratch.Value.Grow(s.scratchBytes)
	return scratch
}

func (s *split[W]) distributeChunk(i int) {
	start, n := s.chunk(i)
	src, dst := s.rows.Slice(start, n), s.spare.Slice(start, n)
	if s.indexing {
		number(dst, start)
		src = dst.WithKeys(src.Keys())
	}
	if s.workers > 1 { // they share the bandwidth, and a plain copy takes less of it
		simd.Copy(dst, src)
		src = dst
	}
	scratch := s.takeScratch()
	s.splitters.Distribute(dst, src, s.ends[i*s.splitters.Buckets():], &scratch.Value)
	scratch.Release()
}

// piece returns the rows of a bucket that lie in a chunk.
func (s *split[W]) piece(chunk, bucket int) simd.Rows[W] {
	start, _ := s.chunk(chunk)
	ends, first := s.ends[chunk*s.splitters.Buckets():], 0
	if bucket > 0 {
		first = int(ends[bucket-1])
	}
	return s.spare.Slice(start+first, int(ends[bucket])-first)
}

// planShares places the buckets, and cuts those that need no sorting into shares of about fair rows.
func (s *split[W]) planShares(fair int) {
	var ends [numeric.MaxBuckets]int
	for chunkEnds := range slices.Chunk(s.ends, s.splitters.Buckets()) {
		for b, end := range chunkEnds {
			ends[b] += int(end)
		}
	}
	s.shares = s.shares[:0]
	start := 0
	for b, end := range ends[:s.splitters.Buckets()] {
		first := 0
		for chunk, n := 0, 0; s.splitters.Tied(b) && end-start > 2*fair; chunk++ {
			if n += s.piece(chunk, b).Len(); n >= fair {
				s.shares = append(s.shares, bucketShare{b, first, chunk + 1, start, n})
				first, start, n = chunk+1, start+n, 0
			}
		}
		if end > start {
			s.shares = append(s.shares, bucketShare{b, first, s.chunks, start, end - start})
		}
		start = end
	}
}

func (s *split[W]) gatherShare(share bucketShare) {
	bucket := task[W]{ctx: s.ctx, pool: s.pool.Alone(), order: s.order, rows: s.rows.Slice(share.start, share.n)}
	if s.indexing {
		keys := workers.Borrow[W](s.pool, max(share.n, s.scratchBytes/s.rows.RowBytes()))
		defer keys.Release()
		bucket.rows = bucket.rows.WithKeys(keys.Words[:share.n])
	}
	at, next := 0, s.piece(share.firstChunk, share.bucket)
	for chunk := share.firstChunk; chunk < share.endChunk; chunk++ {
		piece := next
		if chunk+1 < share.endChunk {
			next = s.piece(chunk+1, share.bucket)
			simd.Prefetch(next)
		}
		simd.Copy(bucket.rows.Slice(at, piece.Len()), piece)
		at += piece.Len()
	}
	// The only error is the context's, which sort reports.
	switch {
	case s.splitters.Tied(share.bucket) || s.ctx.Err() != nil:
	case bucket.bytes() > s.scratchBytes && share.n <= s.rows.Len()/2:
		_ = bucket.sort()
	default:
		scratch := s.takeScratch()
		_ = numeric.Sort(s.ctx, bucket.rows, s.order, &scratch.Value)
		scratch.Release()
	}
}
