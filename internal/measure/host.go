package measure

import (
	"context"
	"slices"
	"time"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/gpu"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/options"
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

func newBatch[K any](first *problem[K]) []*problem[K] {
	batch := []*problem[K]{first}
	for i := 1; i < min(batchInputs, batchKeys/first.N()); i++ {
		batch = append(batch, first.newProblem(new(workspace), first.Row, i))
	}
	return batch
}

// timeHost returns the median time of a sort through the public API, or by the
// standard library if s is nil. A first run, which compiles and allocates, is left out.
func timeHost[K any](ctx context.Context, s lanesort.Sorter, batch []*problem[K]) (float64, error) {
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

func (p *problem[K]) options() []lanesort.Option {
	options := slices.Clone(p.reading)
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

func (p *problem[K]) sort(ctx context.Context, s lanesort.Sorter, options []lanesort.Option) error {
	if s == nil {
		p.standard(p.keys)
		return ctx.Err()
	}
	return p.onHost(ctx, s, p, options)
}

func sortNumbers[K gpu.Number](ctx context.Context, s lanesort.Sorter, p *problem[K], options []lanesort.Option) error {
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
		return lanesort.TopK(ctx, s, p.keys, p.k(), p.values, options...)
	case Split:
		offsets, err := lanesort.Multisplit(ctx, s, p.keys, lowBits[K]())
		for i, offset := range offsets {
			p.offsets[i] = uint32(offset)
		}
		return err
	}
	return lanesort.Keys(ctx, s, p.keys, options...)
}

// lowBits returns the buckets of a Split, whose keys are unsigned.
func lowBits[K gpu.Number]() lanesort.Buckets[K] { return options.BitField[K](0, splitBits) }

func sortUUIDs(ctx context.Context, s lanesort.Sorter, p *problem[uuid], options []lanesort.Option) error {
	column := lanesort.ColFixed(driver.BytesOf(p.input), len(uuid{}))
	if err := lanesort.PermBy(ctx, s, []lanesort.Column{column}, p.values, options...); err != nil || p.Work != Keys {
		return err
	}
	return lanesort.Gather(p.keys, p.input, p.values)
}

// Verify sorts the row's input of that number once, whatever its Place, and
// checks the result.
func Verify(ctx context.Context, s lanesort.Sorter, row Row, number int) error {
	return byType[row.Type].verify(ctx, s, row, number)
}

func (t *keyType[K]) verify(ctx context.Context, s lanesort.Sorter, row Row, number int) error {
	p := t.newProblem(new(workspace), row, number)
	p.reset()
	if err := p.sort(ctx, s, p.options()); err != nil {
		return err
	}
	return p.check()
}
