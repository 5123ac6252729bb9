package measure

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/job"
)

// A Bench measures rows, one at a time. It opens only what they need.
type Bench struct {
	OpenDevice func() (device.Device, error)
	OpenSorter func(Place, job.Tuning) (lanesort.Sorter, error)
	CUB        CUB  // may be nil
	EachStep   bool // fill Result.Steps
	Passes     bool // fill Result.PassSeconds

	dev      device.Device
	compiler *driver.Compiler
	pacer    *pacer
	sorters  map[sorterKey]lanesort.Sorter
	untuned  map[Row]float64 // seconds, for use as a peer
}

type sorterKey struct {
	place  Place
	tuning job.Tuning
}

// Close closes what the Bench has opened.
func (b *Bench) Close() (err error) {
	if b.dev != nil {
		err = b.dev.Close()
	}
	for _, s := range b.sorters {
		err = errors.Join(err, s.Close())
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

// maxStandardKeys is as far as slices.Sort is run unasked; there it takes a second.
const maxStandardKeys = 10_000_000

// rivals returns the rows of which the fastest is r's peer, where CUB is not.
func (r Row) rivals() []Row {
	at := func(place Place, work Work) Row {
		r.Place, r.Work = place, work
		return r
	}
	switch {
	case r.Work == TopK || r.Work == LowPerm:
		return []Row{at(r.Place, Perm)}
	case r.Place == Auto:
		return []Row{at(CPU, r.Work), at(GPU, r.Work)}
	case (r.Place == CPU || r.Place == OneCore) && r.Work == Keys && r.Slices == 1 && r.N() <= maxStandardKeys:
		return []Row{at(Standard, Keys)}
	}
	return nil
}

func (b *Bench) peer(ctx context.Context, row Row) (best Result, err error) {
	for _, rival := range row.rivals() {
		if _, known := b.untuned[rival]; !known {
			if err := b.run(ctx, rival, []job.Tuning{{}}, func(r Result) { best.Wrong += r.Wrong }); err != nil {
				return best, err
			}
			if best.Wrong != "" {
				return best, fmt.Errorf("%s: %s", rival, best.Wrong)
			}
		}
		if seconds := b.untuned[rival]; seconds != 0 && (best.Peer == "" || seconds < best.PeerSeconds) {
			best.Peer, best.PeerSeconds = string(rival.Place), seconds
			if rival.Work != row.Work {
				best.Peer = string(rival.Work)
			} else if rival.Place == Standard {
				best.Peer = "slices.Sort"
			}
		}
	}
	return best, nil
}

func (b *Bench) run(ctx context.Context, row Row, tunings []job.Tuning, report func(Result)) error {
	if b.untuned == nil {
		b.untuned = map[Row]float64{}
	}
	if row.Work == Copy || row.Place != OnDevice && row.Place != GPU {
		tunings = []job.Tuning{{}}
	}
	runtime.GC() // reuse the last row's memory, and collect nothing while timing
	subject, err := byType[row.Type].newSubject(b, row)
	if err != nil {
		return err
	}
	defer subject.release()
	cub, hasCUB := b.CUB[row.cubName()]
	if hasCUB && cub.Checksum != subject.checksum {
		return fmt.Errorf("%s: the CUB harness sorted other data; build it again", row)
	}
	for _, asked := range tunings {
		result := Result{Row: row, Tuning: asked}
		if row.Work == Merge {
			result.Tuning.Algorithm = job.Merge
		}
		switch err := subject.time(ctx, &result); {
		case errors.Is(err, job.ErrTuning) || errors.Is(err, job.ErrTooLarge) || errors.Is(err, errors.ErrUnsupported):
			result = Result{Row: row, Tuning: asked, Refused: err.Error()}
		case errors.Is(err, ErrWrong):
			result = Result{Row: row, Tuning: result.Tuning, Wrong: err.Error()}
		case err != nil:
			return fmt.Errorf("%s: %w", row, err)
		}
		if hasCUB {
			result.Peer, result.PeerSeconds, result.PeerLatency = "CUB "+cub.Version, cub.Seconds, cub.Latency
		}
		if asked == (job.Tuning{}) {
			b.untuned[row] = result.Seconds
		}
		report(result)
	}
	return nil
}

// A subject is a row's input, of whatever type, ready to be timed.
type subject struct {
	checksum uint64
	time     func(context.Context, *Result) error // under Result.Tuning
	release  func()
}

// typed holds the generic entry points for one Type.
type typed struct {
	words      int
	newSubject func(*Bench, Row) (subject, error)
	verify     func(context.Context, lanesort.Sorter, Row, int) error
}

func typedAs[K key]() typed { return typed{driver.WordsIn[K](), newSubject[K], verify[K]} }

var byType = map[Type]typed{
	"u32": typedAs[uint32](), "i32": typedAs[int32](), "f32": typedAs[float32](),
	"u64": typedAs[uint64](), "i64": typedAs[int64](), "f64": typedAs[float64](),
}

func newSubject[K key](b *Bench, row Row) (subject, error) {
	if row.Place == OnDevice {
		if b.dev == nil {
			dev, err := b.OpenDevice()
			if err != nil {
				return subject{}, err
			}
			b.dev, b.compiler = dev, driver.NewCompiler(dev)
		}
		r := &resident[K]{problem: newProblem[K](row, 0), Bench: b}
		return subject{r.checksum, r.time, r.release}, nil
	}
	batch := newBatch[K](row)
	time := func(ctx context.Context, result *Result) error {
		s, err := b.sorter(row.Place, result.Tuning)
		if err != nil {
			return err
		}
		if result.Seconds, err = timeHost(ctx, s, batch); s != nil {
			result.Device = s.Info().Device
		}
		return err
	}
	return subject{batch[0].checksum, time, func() {}}, nil
}

// sorter returns nil for Standard.
func (b *Bench) sorter(place Place, tuning job.Tuning) (lanesort.Sorter, error) {
	key := sorterKey{place, tuning}
	if b.sorters[key] == nil && place != Standard {
		s, err := b.OpenSorter(place, tuning)
		if err != nil {
			return nil, err
		}
		if b.sorters == nil {
			b.sorters = map[sorterKey]lanesort.Sorter{}
		}
		b.sorters[key] = s
	}
	return b.sorters[key], nil
}
