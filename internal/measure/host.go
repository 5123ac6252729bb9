package measure

import (
	"context"
	"slices"
	"time"

	"github.com/lanesort/lanesort"
)

const (
	// A small sort is timed over different inputs, up to this many of them or of
	// their keys. A branch predictor learns one input by heart.
	batchInputs, batchKeys = 256, 1 << 17
	// A sort from a Go slice gets fewer samples once it has taken this long.
	hostPatience = 500 * time.Millisecond
	// Auto opens the GPU in the background and learns from the jobs that it is
	// given, so it is timed once it has had this long at a size.
	autoSettling, autoSettlesAbove = 1500 * time.Millisecond, 10_000
)

func newBatch[K key](first *problem[K]) []*problem[K] {
	batch := []*problem[K]{first}
	for i := 1; i < min(batchInputs, batchKeys/first.N()); i++ {
		batch = append(batch, newProblem[K](new(workspace), first.Row, i))
	}
	return batch
}

// timeHost returns the median time of a sort through the public API, or by the
// standard library if s is nil. A first run, which compiles and allocates, is left out.
func timeHost[K key](ctx context.Context, s lanesort.Sorter, batch []*problem[K]) (float64, error) {
	var settling, spent time.Duration
	if batch[0].Place == Auto && batch[0].N() > autoSettlesAbove {
		settling = autoSettling
	}
	var times []float64
	options, begun := batch[0].options(), time.Now()
	for warm := s == nil; len(times) < samples && spent < hostPatience; warm = time.Since(begun) >= settling {
		for _, p := range batch {
			p.reset()
		}
		start := time.Now()
		for _, p := range batch {
			if err := p.sort(ctx, s, options); err != nil {
				return 0, err
			}
		}
		if elapsed := time.Since(start); warm {
			spent += elapsed
			times = append(times, elapsed.Seconds()/float64(len(batch)))
		}
	}
	for _, p := range batch {
		if err := p.check(); err != nil {
			return 0, err
		}
	}
	return median(times), nil
}

func (p *problem[K]) options() (options []lanesort.Option) {
	switch {
	case p.segmented():
		options = append(options, lanesort.Segments(p.starts))
	case p.Slices > 1 && p.Layout == Columns:
		options = append(options, lanesort.Axis([]int{p.Length, p.Slices}, 0))
	case p.Slices > 1:
		options = append(options, lanesort.Axis([]int{p.Slices, p.Length}, 1))
	}
	switch p.Work {
	case LowPerm:
		options = append(options, lanesort.LowMemory())
	case TopK:
		options = append(options, lanesort.Descending())
	}
	return options
}

func (p *problem[K]) sort(ctx context.Context, s lanesort.Sorter, options []lanesort.Option) (err error) {
	if s == nil {
		slices.Sort(p.keys)
		return ctx.Err()
	}
	switch p.Work {
	case Pairs:
		return lanesort.Pairs(ctx, s, p.keys, p.values, options...)
	case WidePairs:
		return lanesort.Pairs(ctx, s, p.keys, p.wideValues, options...)
	case Perm, LowPerm:
		return lanesort.Perm(ctx, s, p.keys, p.values, options...)
	case TwoColumns:
		return lanesort.PermBy(ctx, s, []lanesort.Column{lanesort.Col(p.keys), lanesort.Col(p.second)}, p.values, options...)
	case TopK:
		return lanesort.TopK(ctx, s, p.keys, topCount, p.values, options...)
	case Split:
		switch keys := any(p.keys).(type) {
		case []uint32:
			p.offsets, err = lanesort.Multisplit(ctx, s, keys, lanesort.BitField[uint32](0, splitBits))
		case []uint64:
			p.offsets, err = lanesort.Multisplit(ctx, s, keys, lanesort.BitField[uint64](0, splitBits))
		}
		return err
	}
	return lanesort.Keys(ctx, s, p.keys, options...)
}

// Verify sorts the row's input of that number once, whatever its Place, and
// checks the result.
func Verify(ctx context.Context, s lanesort.Sorter, row Row, number int) error {
	return byType[row.Type].verify(ctx, s, row, number)
}

func verify[K key](ctx context.Context, s lanesort.Sorter, row Row, number int) error {
	p := newProblem[K](new(workspace), row, number)
	p.reset()
	if err := p.sort(ctx, s, p.options()); err != nil {
		return err
	}
	return p.check()
}
