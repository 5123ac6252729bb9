package gpu

import (
	"math/bits"
	"runtime"
	"time"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/job"
)

const (
	// The least that a GPU is thought to cost: half the round trip of an H200 on
	// PCIe 5, and three times its rate from a Go slice and back.
	leastRoundTrip      = 50 * time.Microsecond
	mostBytesPerNanosec = 100
	// A cheap comparator's call, with its share of the moves and mispredictions.
	leastComparisonTime = 4 * time.Nanosecond
	// Checking and applying the device's indices costs about as much as so many
	// comparisons for each element.
	checkComparisons = 5
)

// A task is a valid job as Auto weighs it.
type task struct {
	class
	shape plan.Shape
	least time.Duration // a bound that no GPU beats
}

// A kind of job is what decides its time per key, apart from its size.
type kind struct {
	op                   lanesort.Op
	comparator           kernels.Comparator
	float, lowMemory     bool
	keyBits, comparedLog int
	valueBits            int
	sliceLog, resultLog  int // magnitudes of a slice's length, and of k or the buckets
}

// A class of job is a kind and a size, to within a factor of two.
type class struct {
	kind
	sizeLog int
}

const comparatorOp = job.Extended | job.OpPermWith

// taskOf validates j. It checks a comparator's WGSL too, so that a mistake shows
// whichever backend would have run it.
func taskOf(j *job.Job) (t task, err error) {
	if err := j.ValidateExtended(); err != nil {
		return t, err
	}
	if j.Op == comparatorOp {
		t.shape, err = driver.ShapeOfComparison(j)
	} else {
		t.shape = driver.ShapeOf(j)
	}
	n := t.shape.N
	t.class = class{sizeLog: bits.Len(uint(n)), kind: kind{
		op: j.Op.Base(), comparator: t.shape.Comparator, lowMemory: j.LowMemory, valueBits: j.Values.Bits(),
		resultLog: coarseLog(j.K + len(j.Offsets)),
	}}
	compared, moved := 0, int64(len(j.Values.Bytes()))
	for i := range j.Keys {
		key := &j.Keys[i]
		t.float = t.float || key.Kind.IsFloat()
		t.keyBits += key.Words.Bits()
		compared += key.Words.Bits() - key.SkipLow - key.SkipHigh
		moved += int64(len(key.Words.Bytes()))
	}
	t.comparedLog = bits.Len(uint(max(compared, 1) - 1))
	if slices := j.Layout.Count(n); slices > 1 {
		t.sliceLog = 1 + coarseLog(n/slices)
	}
	if !j.Op.Describe().Indices { // the keys come back too
		moved *= 2
	}
	t.least = leastRoundTrip + time.Duration(moved/mostBytesPerNanosec)
	return t, err
}

func coarseLog(n int) int { return bits.Len(uint(n)) / 3 }

// comparingTime estimates how much longer the host works on a comparator's job if it
// sorts than if it only checks. The caller does either after Do, where Auto cannot time it.
func (t *task) comparingTime() time.Duration {
	n := t.shape.N
	levels := bits.Len(uint(n / max(t.shape.Layout.Count(n), 1)))
	return time.Duration(n) * time.Duration(max(levels-checkComparisons, 0)) * leastComparisonTime / time.Duration(runtime.GOMAXPROCS(0))
}
