package measure

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/gpu"
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/job"
)

// A Bench measures rows, one at a time. It opens only what they need.
type Bench struct {
	OpenDevice func() (device.Device, error)
	OpenSorter func(Place, job.Tuning) (lanesort.Sorter, error)
	Harnesses  []*Harness // the peers of GPU rows
	EachStep   bool       // fill Result.Steps
	Passes     bool       // fill Result.PassSeconds

	recorder *recorder // around the one device of all OnDevice rows
	warm     warmUp
	sorters  map[sorterKey]lanesort.Sorter
	untuned  map[Row]float64 // seconds, for use as a peer
	memory   workspace
}

// Close closes what the Bench has opened, and its Harnesses.
func (b *Bench) Close() (err error) {
	for key, s := range b.sorters {
		if key.place != OnDevice {
			err = errors.Join(err, s.Close())
		}
	}
	if b.recorder != nil {
		err = errors.Join(err, b.recorder.Close())
	}
	for _, h := range b.Harnesses {
		err = errors.Join(err, h.Close())
	}
	return err
}

// Run measures row under each tuning, on the same input. A refusal or a wrong
// result is reported like any other; an error ends the run.
func (b *Bench) Run(ctx context.Context, row Row, tunings []job.Tuning, report func(Result)) error {
	peer, err := b.peer(ctx, row)
	if err != nil {
		return err
	}
	return b.run(ctx, row, tunings, func(result Result) {
		if result.Peer == "" && result.Seconds != 0 {
			result.Peer, result.PeerSeconds = peer.Peer, peer.PeerSeconds
		}
		report(result)
	})
}

func (b *Bench) run(ctx context.Context, row Row, tunings []job.Tuning, report func(Result)) error {
	if b.untuned == nil {
		b.untuned = map[Row]float64{}
	}
	if row.Work == Copy || row.Place != OnDevice && row.Place != GPU {
		tunings = []job.Tuning{{}}
	}
	keys, time := byType[row.Type].prepare(b, row)
	if row.Place == OnDevice {
		if err := b.openDevice(); err != nil {
			return err
		}
	}
	peer, err := b.timeHarness(ctx, row, keys)
	if err != nil {
		return fmt.Errorf("%s: %w", row, err)
	}
	for _, asked := range tunings {
		result := peer
		result.Row, result.Tuning, result.Asked = row, asked, asked
		if row.Work == Merge {
			result.Tuning.Algorithm = job.Merge
		}
		switch err := time(ctx, &result); {
		case errors.Is(err, job.ErrTuning) || errors.Is(err, job.ErrTooLarge) || errors.Is(err, errors.ErrUnsupported):
			result = Result{Row: row, Tuning: asked, Refused: err.Error()}
		case errors.Is(err, ErrWrong):
			result = Result{Row: row, Tuning: result.Tuning, Wrong: err.Error()}
		case err != nil:
			return fmt.Errorf("%s: %w", row, err)
		}
		if asked == (job.Tuning{}) {
			b.untuned[row] = result.Seconds
		}
		report(result)
	}
	return nil
}

// A timer times a row's input under Result.Tuning.
type timer func(context.Context, *Result) error

func (t *keyType[K]) prepare(b *Bench, row Row) ([]byte, timer) {
	batch := []*problem[K]{t.newProblem(&b.memory, row, 0)}
	if row.Place != OnDevice {
		batch = newBatch(batch[0])
	}
	runtime.GC() // so that nothing is collected while timing
	return driver.BytesOf(batch[0].input), func(ctx context.Context, result *Result) error {
		s, err := b.sorter(row.Place, result.Tuning)
		if err != nil {
			return err
		}
		if s != nil {
			result.Device = s.Info().Device
		}
		if row.Place == OnDevice {
			return timeResident(ctx, b, s.(*gpu.Sorter), batch[0], result)
		}
		result.Seconds, err = timeHost(ctx, s, batch)
		return err
	}
}
