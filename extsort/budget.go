package extsort

import (
	"math"

	"github.com/lanesort/lanesort/internal/workers"
)

const (
	minMemory = 64 << 10
	// stages is how many batches are in motion: one fills, one is sorted and one is written.
	stages = 3
	// maxBatchBytes keeps a record's offset within 32 bits.
	maxBatchBytes = 1 << 30
	// indexBytes is a record's offset and code. A sort of those needs as much scratch.
	indexBytes = 4 + 8
	// scratchShare is the budget over the largest scratch.
	scratchShare = 12
	// A page of a run is a whole number of the system's.
	minPageBytes, maxPageBytes = 4 << 10, 256 << 10
)

// A budget divides Config.Memory. Batches have three quarters. The rest is for
// the backend's scratch and the rounds of the merge, much of which is in the Go
// heap and so may count twice. The floors are within the constant that every
// budget is allowed, and keep small budgets quick.
type budget struct {
	batches      int // that are in memory at once
	batchBytes   int
	batchRecords int
	maxRecord    int // key and value together
	pageBytes    int // of a run on disk
	cursorBytes  int // for all the runs on disk that are merged at once, which is at least three
	roundBytes   int // for all the rounds under way
}

func divide(memory int64) budget {
	memory = min(max(memory, minMemory), math.MaxInt/2, 1<<50)
	clamp := func(n, lo, hi int64) int { return int(min(max(n, lo), hi)) }
	held := int(memory / 4 * 3)
	batches := max(stages, workers.Pieces(held, maxBatchBytes))
	return budget{
		batches:      batches,
		batchBytes:   held / batches,
		batchRecords: int(memory / scratchShare / indexBytes),
		maxRecord:    clamp(memory/32, 1<<20, maxBatchBytes/4),
		pageBytes:    clamp(memory/2048, minPageBytes, maxPageBytes) &^ (minPageBytes - 1),
		cursorBytes:  max(held/batches*(stages-1), 4<<20),
		roundBytes:   clamp(memory/6, 8<<20, 256<<20),
	}
}

// cursorSize returns the buffer that a merge reads a run through.
func (b budget) cursorSize(r run) int { return b.pageBytes + r.largestRecord() }
