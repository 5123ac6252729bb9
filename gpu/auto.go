package gpu

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/device/plan"
)

const (
	// One core sorts fewer keys than this within a GPU's round trip.
	fewestGPUKeys = 1 << 14
	// The device is opened once the CPU has spent this long on jobs that a GPU
	// might have won, so that a short program never waits for it.
	openAfter = 100 * time.Millisecond
	// With this many keys for each core, the CPU needs longer than a device takes
	// to open, so even a first job waits for it.
	worthWaitingKeys = 1 << 27
)

// Auto returns a Sorter that runs each job on the GPU where that wins, and
// otherwise on the CPU. The results are the same either way.
//
// It times the caller's own jobs, transfers included, by kind and size, and now
// and then tries the backend that was slower. It opens the device in the
// background, once enough work has come that a GPU might win. It never uses a
// software adapter, whatever config says. A job that the GPU cannot take, because
// it is missing, full or lost, runs on the CPU. For [lanesort.SortWith] the CPU's time is
// an estimate, and the WGSL is checked on either backend.
//
// Info describes the backend that ran the latest job. [Config.Observe] tells it
// for every job, with the reason why the GPU could not be used.
func Auto(config Config) lanesort.Sorter {
	config.AllowSoftware = false
	return newAuto(config, cpu.New(cpu.Config{}), func() (accelerator, error) { return open(config, true) })
}

// An accelerator is the GPU as Auto sees it.
type accelerator interface {
	lanesort.Sorter
	// prepare compiles the kernels for a shape.
	prepare(shape plan.Shape) error
}

func (s *Sorter) prepare(shape plan.Shape) error {
	return s.driver.Prepare(context.Background(), shape)
}

type auto struct {
	configErr error
	observe   func(lanesort.Info, error)
	cpu       lanesort.Sorter
	open      func() (accelerator, error) // opens on the first call only
	cpuInfo   lanesort.Info
	latest    atomic.Pointer[lanesort.Info] // of the backend that ran the latest job
	close     func() error

	mu       sync.Mutex
	running  sync.WaitGroup // large jobs and preparations
	closed   bool
	gpu      accelerator
	gpuErr   error         // why the GPU is out of the running for good
	foregone time.Duration // CPU time on jobs that a GPU might have won
	races    map[class]*race
}

func newAuto(config Config, host lanesort.Sorter, open func() (accelerator, error)) *auto {
	a := &auto{
		configErr: config.check(), observe: config.Observe,
		cpu: host, cpuInfo: host.Info(), open: sync.OnceValues(open), races: map[class]*race{},
	}
	a.latest.Store(&a.cpuInfo)
	a.close = sync.OnceValue(a.shutDown)
	return a
}

func (a *auto) Do(ctx context.Context, job *lanesort.Job) (err error) {
	ran, gpuErr := &a.cpuInfo, error(nil)
	switch {
	case a.configErr != nil:
		err = a.configErr
	case job != nil && job.Op == comparatorOp && job.Values.Len() == 0:
		return a.offerComparator(ctx, job)
	case job == nil || len(job.Keys) == 0 || job.Keys[0].Words.Len() < fewestGPUKeys && job.Op != comparatorOp:
		err = a.cpu.Do(ctx, job)
	default:
		ran, gpuErr, err = a.weigh(ctx, job)
	}
	if err != nil && !leftToCaller(job, err) {
		return err
	}
	if a.latest.Load() != ran { // spares concurrent small sorts a contended store
		a.latest.Store(ran)
	}
	if a.observe != nil {
		a.observe(*ran, gpuErr)
	}
	return err
}

// leftToCaller reports whether err is how the CPU takes a job by a comparator: only the
// caller has the Go function, and it sorts on the host when it is refused.
func leftToCaller(job *lanesort.Job, err error) bool {
	return errors.Is(err, errors.ErrUnsupported) && job.Op == comparatorOp
}

// offerComparator answers the empty job by which SortWith asks whether there may be a device.
func (a *auto) offerComparator(ctx context.Context, job *lanesort.Job) error {
	if err := a.cpu.Do(ctx, job); !leftToCaller(job, err) {
		return err
	}
	_, err := taskOf(job)
	return err
}

// A choice is where one job is to run.
type choice struct {
	race      *race
	gpu       accelerator // nil for the CPU
	exploring bool
	gpuErr    error
}

// weigh runs a job that the GPU might win.
func (a *auto) weigh(ctx context.Context, job *lanesort.Job) (ran *lanesort.Info, gpuErr, err error) {
	t, err := taskOf(job)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, nil, err
	}
	if t.shape.N < fewestGPUKeys || driver.NothingToCompare(job) {
		return &a.cpuInfo, nil, a.cpu.Do(ctx, job)
	}
	if err := a.enter(); err != nil {
		return nil, nil, err
	}
	defer a.running.Done()

	c := a.choose(&t)
	var wasted time.Duration
	if c.gpu != nil {
		start := time.Now()
		c.gpuErr = c.gpu.Do(ctx, job)
		wasted = time.Since(start)
		if c.gpuErr == nil {
			a.record(c, onGPU, &t, wasted)
			return new(c.gpu.Info()), nil, nil
		}
		if ctx.Err() != nil {
			return nil, nil, c.gpuErr
		}
	}
	start := time.Now()
	err = a.cpu.Do(ctx, job)
	took := time.Since(start)
	if leftToCaller(job, err) {
		took = t.comparingTime()
	} else if err != nil {
		return nil, nil, err
	}
	if c.gpu != nil {
		a.forfeit(c, wasted, took)
		c.exploring = false
	}
	a.record(c, onCPU, &t, took)
	return &a.cpuInfo, c.gpuErr, err
}

func (a *auto) enter() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.closed {
		return fmt.Errorf("%w: the Sorter was closed", lanesort.ErrClosed)
	}
	a.running.Add(1)
	return nil
}

func (a *auto) choose(t *task) choice {
	n := t.shape.N
	a.mu.Lock()
	defer a.mu.Unlock()
	r, isNew := a.raceFor(t.class)
	couldWin := r.gpuCouldWin(n, t.least)
	if isNew && n/runtime.GOMAXPROCS(0) >= worthWaitingKeys {
		r.favourite = onGPU
	}
	switch {
	case a.gpuErr != nil || r.readiness != unprepared:
	case r.favourite == onGPU:
		r.readiness = preparing
		a.mu.Unlock()
		a.prepare(r, t.shape)
		a.mu.Lock()
	case couldWin && a.foregone >= openAfter:
		r.readiness = preparing
		shape := t.shape
		shape.Layout.Segments = slices.Clone(shape.Layout.Segments)
		a.running.Go(func() { a.prepare(r, shape) })
	}

	c := choice{race: r, gpuErr: cmp.Or(a.gpuErr, r.gpuErr)}
	if a.gpuErr != nil || r.readiness != prepared || r.favourite == onCPU && r.toExplore == 0 && !couldWin {
		return c
	}
	var b backend
	if b, c.exploring = r.next(); b == onGPU {
		c.gpu = a.gpu
	}
	return c
}

// raceFor returns the race of a class. A new one starts with the GPU if that
// wins on smaller jobs of the same kind.
func (a *auto) raceFor(c class) (r *race, isNew bool) {
	if r, ok := a.races[c]; ok {
		return r, false
	}
	r = new(race)
	a.races[c] = r
	for c.sizeLog--; c.sizeLog > 0; c.sizeLog-- {
		if smaller, ok := a.races[c]; ok {
			r.favourite = smaller.favourite
			break
		}
	}
	return r, true
}

// prepare opens the device if need be, and compiles. If compiling fails, so will
// the job that tries the GPU, which then says why.
func (a *auto) prepare(r *race, shape plan.Shape) {
	gpu, err := a.open()
	if err == nil {
		_ = gpu.prepare(shape)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if err != nil {
		a.gpuErr = err
		return
	}
	a.gpu, r.readiness = gpu, prepared
}

func (a *auto) record(c choice, b backend, t *task, took time.Duration) {
	a.mu.Lock()
	defer a.mu.Unlock()
	c.race.record(b, c.exploring, t.shape.N, took)
	if b == onCPU && took > t.least {
		a.foregone += took
	}
}

func (a *auto) forfeit(c choice, wasted, cpuTook time.Duration) {
	a.mu.Lock()
	defer a.mu.Unlock()
	c.race.forfeit(c.gpuErr, wasted, cpuTook)
	if errors.Is(c.gpuErr, ErrDeviceLost) {
		a.gpuErr = c.gpuErr
	}
}

func (a *auto) Info() lanesort.Info { return *a.latest.Load() }

func (a *auto) Close() error { return a.close() }

func (a *auto) shutDown() error {
	a.mu.Lock()
	a.closed = true
	a.mu.Unlock()
	a.running.Wait()
	err := a.cpu.Close()
	if a.gpu != nil {
		err = errors.Join(err, a.gpu.Close())
	}
	return err
}
