package gpu

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
	"github.com/lanesort/lanesort/internal/sorttest/drivertest"
	"github.com/lanesort/lanesort/job"
)

// A model stands for a backend on synctest's clock: it only takes time.
type model struct {
	backend       string
	fixed, perKey time.Duration
	cold          time.Duration // added to its first job
	err           error

	mu           sync.Mutex
	jobs, closes int
}

func (m *model) cost(n int) time.Duration { return m.fixed + time.Duration(n)*m.perKey }

func (m *model) Do(ctx context.Context, job *lanesort.Job) error {
	m.mu.Lock()
	m.jobs++
	cold := m.cold
	m.cold = 0
	m.mu.Unlock()
	time.Sleep(cold + m.cost(job.Keys[0].Words.Len()))
	return errors.Join(m.err, ctx.Err())
}

func (m *model) Info() lanesort.Info { return lanesort.Info{Backend: m.backend} }
func (m *model) Close() error        { m.closes++; return nil }

func (m *model) prepare(plan.Shape) error {
	time.Sleep(50 * time.Millisecond)
	return nil
}

// A machine is an Auto between two models.
type machine struct {
	*auto
	t           *testing.T
	host, accel *model
	openErr     error
	opens       int
	gpuErr      error // the last that was observed
}

func onMachine(t *testing.T, cpuPerKey, gpuPerKey time.Duration, test func(*machine)) {
	synctest.Test(t, func(t *testing.T) {
		m := &machine{
			t: t, host: &model{backend: "cpu", perKey: cpuPerKey},
			accel: &model{backend: "gpu", fixed: 400 * time.Microsecond, perKey: gpuPerKey, cold: 30 * time.Millisecond},
		}
		observe := func(ran lanesort.Info, gpuErr error) {
			if m.gpuErr = gpuErr; ran != m.Info() {
				t.Errorf("observed %v, but Info is %v", ran, m.Info())
			}
		}
		m.auto = newAuto(Config{Observe: observe}, m.host, func() (accelerator, error) {
			m.opens++
			time.Sleep(300 * time.Millisecond)
			return m.accel, m.openErr
		})
		defer m.Close()
		test(m)
	})
}

// The models never touch it, so it costs no memory.
var anyKeys = sync.OnceValue(func() []uint8 { return make([]uint8, worthWaitingKeys) })

// sort runs jobs of n keys for at least that long, and returns their mean time.
func (m *machine) sort(n int, duration time.Duration) time.Duration {
	m.t.Helper()
	start, jobs := time.Now(), 0
	for ; jobs == 0 || time.Since(start) < duration; jobs++ {
		if err := lanesort.Keys(m.t.Context(), m, anyKeys()[:n]); err != nil {
			m.t.Fatal(err)
		}
	}
	return time.Since(start) / time.Duration(jobs)
}

func (m *machine) wantNearBest(n int) {
	m.t.Helper()
	best := min(m.host.cost(n), m.accel.cost(n))
	if mean := m.sort(n, 1000*best); mean > best+best/10 {
		m.t.Errorf("%d keys took %v, where the better backend takes %v", n, mean, best)
	}
}

func TestAutoTracksTheBetterBackend(t *testing.T) {
	for _, rates := range [][2]time.Duration{{8, 1}, {3, 2}, {2, 2}, {2, 3}, {1, 20}} {
		t.Run(fmt.Sprintf("cpu %v, gpu %v a key", rates[0], rates[1]), func(t *testing.T) {
			onMachine(t, rates[0], rates[1], func(m *machine) {
				for n := 100; n <= 100_000_000; n *= 10 {
					if n >= fewestGPUKeys {
						m.sort(n, time.Second)
					}
					m.wantNearBest(n)
				}
			})
		})
	}
}

func TestAutoFollowsAChangeOfLoad(t *testing.T) {
	const n = 10_000_000
	onMachine(t, 4, 1, func(m *machine) {
		for _, perKey := range []time.Duration{1, 9, 1} {
			m.accel.perKey = perKey
			m.sort(n, 10*time.Second)
			m.wantNearBest(n)
		}
	})
}

func TestAutoOpensLazily(t *testing.T) {
	onMachine(t, 8, 1, func(m *machine) {
		m.sort(fewestGPUKeys-1, time.Second)
		m.sort(50_000_000, 0)
		if synctest.Wait(); m.opens > 0 {
			t.Error("small jobs and a single large one opened the device")
		}
		if took := m.sort(50_000_000, 0); took > m.host.cost(50_000_000) {
			t.Errorf("a job waited for the device to open, and took %v", took)
		}
		if m.sort(50_000_000, time.Second); m.opens != 1 || m.Info().Backend != "gpu" {
			t.Errorf("%d opens, and then a job on %v", m.opens, m.Info())
		}
		if m.sort(100, 0); m.Info().Backend != "cpu" {
			t.Errorf("100 keys ran on %v", m.Info())
		}
	})
}

func TestAutoKeepsTiesOffTheDevice(t *testing.T) {
	onMachine(t, 8, 1, func(m *machine) {
		for range 20 {
			if err := lanesort.Keys(m.t.Context(), m, anyKeys()[:10_000_000], lanesort.Bits(3, 3)); err != nil || m.opens > 0 {
				m.t.Fatalf("got %v, and %d opens", err, m.opens)
			}
		}
	})
}

func TestAutoWaitsForTheDeviceOnAHugeJob(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	onMachine(t, 8, 1, func(m *machine) {
		if m.sort(worthWaitingKeys, 0); m.host.jobs > 0 {
			t.Error("the CPU ran it")
		}
	})
}

func TestAutoFallsBack(t *testing.T) {
	const n = 10_000_000
	for _, test := range []struct {
		openErr, jobErr error
		mostTries       int
	}{
		{ErrNoAdapter, nil, 0},
		{nil, ErrDeviceLost, 1},
		{nil, ErrOutOfMemory, 5},
		{nil, lanesort.ErrTooLarge, 5},
		{nil, lanesort.ErrTuning, 5},
	} {
		onMachine(t, 8, 1, func(m *machine) {
			m.openErr, m.accel.err = test.openErr, test.jobErr
			want := cmp.Or(test.openErr, test.jobErr)
			m.sort(n, 10*time.Second)
			if m.Info().Backend != "cpu" || !errors.Is(m.gpuErr, want) {
				t.Errorf("%v: ran on %v because of %v", want, m.Info(), m.gpuErr)
			}
			if m.accel.jobs > test.mostTries || m.opens != 1 {
				t.Errorf("%v: %d opens and %d tries", want, m.opens, m.accel.jobs)
			}
			// Only a device that was full or refused one job gets another chance.
			m.accel.err = nil
			if m.sort(n, 10*time.Second); (m.gpuErr == nil) != (test.mostTries > 1) {
				t.Errorf("%v: afterwards the GPU's error is %v", want, m.gpuErr)
			}
		})
	}
}

func TestAutoDoesNotRerunACancelledJob(t *testing.T) {
	const n = 10_000_000
	onMachine(t, 8, 1, func(m *machine) {
		m.sort(n, time.Second)
		m.host.jobs = 0
		ctx, cancel := context.WithTimeout(m.t.Context(), time.Millisecond)
		defer cancel()
		if err := lanesort.Keys(ctx, m, anyKeys()[:n]); !errors.Is(err, context.DeadlineExceeded) || m.host.jobs > 0 {
			t.Errorf("got %v, and %d jobs on the CPU", err, m.host.jobs)
		}
	})
}

func TestAutoClosesADeviceThatIsStillOpening(t *testing.T) {
	onMachine(t, 8, 1, func(m *machine) {
		m.sort(20_000_000, 200*time.Millisecond)
		if err := errors.Join(m.Close(), m.Close()); err != nil || m.accel.closes != 1 || m.host.closes != 1 {
			t.Errorf("got %v, with %d and %d closes", err, m.host.closes, m.accel.closes)
		}
	})
}

func TestAutoRefusesSoftware(t *testing.T) {
	adapters, err := Adapters(0)
	if err != nil || !adapters[len(adapters)-1].Software {
		t.Skip("there is no software adapter")
	}
	a := Auto(Config{AllowSoftware: true, Adapter: adapters[len(adapters)-1].Name}).(*auto)
	defer a.Close()
	if _, err := a.open(); !errors.Is(err, ErrNoAdapter) {
		t.Errorf("got %v, want ErrNoAdapter", err)
	}
}

func TestAutoSortsWithAComparator(t *testing.T) {
	var ran []string
	config := Config{
		AllowSoftware: true, Tuning: lanesort.Tuning{BlockSize: 32, KeysPerThread: 2},
		Observe: func(info lanesort.Info, _ error) { ran = append(ran, info.Backend) },
	}
	s, err := open(config, true)
	webgputest.Check(t, err)
	defer s.Close()
	a := biasedAuto{newAuto(config, cpu.New(cpu.Config{}), func() (accelerator, error) { return s, nil })}
	defer a.Close()
	for _, n := range []int{100, fewestGPUKeys, 100} {
		got, want := drivertest.Hits(n), drivertest.Hits(n)
		slices.SortStableFunc(want, func(a, b drivertest.Hit) int { return drivertest.ByMaterial.Compare(&a, &b) })
		if err := lanesort.SortWith(t.Context(), a, got, drivertest.ByMaterial); err != nil || !slices.Equal(got, want) {
			t.Errorf("%d elements are not sorted: %v", n, err)
		}
	}
	if !slices.Equal(ran, []string{"cpu", "gpu", "cpu"}) {
		t.Errorf("the sorts ran on %v", ran)
	}
	mistaken := lanesort.Comparator[drivertest.Hit]{Compare: drivertest.ByMaterial.Compare, WGSL: "fn less("}
	if err := lanesort.SortWith(t.Context(), a, drivertest.Hits(2), mistaken); !errors.Is(err, lanesort.ErrInvalid) {
		t.Errorf("WGSL with a mistake, on few elements: got %v", err)
	}
}

func TestAutoLearnsToSendComparatorsToTheGPU(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	onMachine(t, 0, 0, func(m *machine) {
		m.host.err = errors.ErrUnsupported
		const n, size = 1_000_000, 12
		j := job.Comparison{Elements: anyKeys()[:n*size], Size: size, WGSL: drivertest.ByMaterial.WGSL}.Job(job.Layout{}, make([]uint32, n))
		for range 100 {
			if err := m.Do(m.t.Context(), &j); err != nil {
				time.Sleep(50 * time.Millisecond) // the caller sorts
			}
		}
		if m.accel.jobs < 80 {
			t.Errorf("the GPU got %d jobs of 100", m.accel.jobs)
		}
	})
}
