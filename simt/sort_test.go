package simt_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/proptest"
	"github.com/lanesort/lanesort/simt"
)

var algorithms = []lanesort.Algorithm{lanesort.OneSweep, lanesort.Hybrid, lanesort.Merge, lanesort.Bitonic}

func TestEveryWidthAgreesWithOracle(t *testing.T) {
	for i, width := range widths {
		for j, algorithm := range algorithms {
			if testing.Short() && (width != 64 || j%2 == 1) {
				continue
			}
			t.Run(fmt.Sprint(width, algorithm), func(t *testing.T) {
				t.Parallel()
				threads := max(width, 32)
				s := open(t, simt.Config{
					SubgroupWidth: width, Schedule: schedules[(i+j)%len(schedules)], Seed: uint64(i),
					Limits: simt.Limits{DispatchGroups: 3},
					Tuning: lanesort.Tuning{Algorithm: algorithm, WorkgroupSize: threads, BlockSize: threads, KeysPerThread: 2},
				})
				proptest.Config{Trials: 12, MaxLen: 600, Edges: []int{2 * threads}, Seed: i*len(algorithms) + j}.Check(t, s)
			})
		}
	}
}

func TestEveryPresetAgreesWithOracle(t *testing.T) {
	for i, limits := range simt.Presets() {
		t.Run(limits.Name, func(t *testing.T) {
			t.Parallel()
			config := simt.Config{Limits: limits, Schedule: simt.Random, Seed: uint64(i)}
			n := 500
			if !testing.Short() {
				n = 6000
				proptest.Config{Trials: 12, MaxLen: 1000, Seed: i}.Check(t, open(t, config))
			}
			// Short inputs would never meet the device's default radix tiles.
			config.Tuning.Algorithm = lanesort.Hybrid
			mustSort(t, config, sortPairs[uint32](random[float64](n)))
		})
	}
}

func TestBallotsRunAtEveryWidth(t *testing.T) {
	for _, width := range widths {
		t.Run(fmt.Sprint(width), func(t *testing.T) {
			t.Parallel()
			threads := max(2*width, 64)
			n := 2*2*threads + 1
			jobs := []job{
				sortPairs[uint32](random[uint32](n)), sortKeys(random[uint32](n)), sortKeys(falling(256)), sortKeys(falling(n)),
				sortPairs[uint64](random[int32](n)), sortKeys(random[int32](n)),
				sortPairs[uint32](random[float32](n)), sortKeys(random[float32](n)),
				sortPairs[uint64](random[int64](n)), sortKeys(random[uint64](n)), sortKeys(random[float64](n)),
			}
			if testing.Short() {
				jobs = jobs[:1]
			}
			s := open(t, simt.Config{SubgroupWidth: width, Schedule: simt.Random, Tuning: oneSweep(lanesort.Ballot, threads, 2)})
			for i, job := range jobs {
				before := s.Stats().Ballots
				if err := job(t.Context(), s); err != nil {
					t.Fatalf("job %d: %v", i, err)
				}
				// Keys that differ in one digit alone need no stable ranking.
				if s.Stats().Ballots == before && i != 2 {
					t.Errorf("job %d ran no ballots", i)
				}
			}
		})
	}
}

func TestReportedRangeServesEveryWidthInIt(t *testing.T) {
	for _, reported := range [][2]int{{8, 32}, {32, 64}, {4, 128}} {
		for width := reported[0]; width <= reported[1]; width *= 2 {
			stats := mustSort(t, simt.Config{
				SubgroupWidth: width, Schedule: simt.Random, Tuning: oneSweep(lanesort.Ballot, 128, 2),
				Limits: simt.Limits{SubgroupMin: reported[0], SubgroupMax: reported[1]},
			}, sortPairs[uint32](falling(256)), sortPairs[uint32](falling(2*256+1)))
			if stats.Ballots == 0 {
				t.Errorf("%d lanes of %v ran no ballots", width, reported)
			}
		}
	}
}

func TestUnsoundSubgroupsGetBarrierRanking(t *testing.T) {
	for name, config := range map[string]simt.Config{
		"none":              {Quirk: simt.NoSubgroups},
		"partial":           {Quirk: simt.PartialSubgroups},
		"reports 32":        {Quirk: simt.MisreportedWidth, SubgroupWidth: 16},
		"interleaved":       {Quirk: simt.InterleavedLanes},
		"outside its range": {SubgroupWidth: 64, Limits: simt.Intel()},
		"too wide to fit":   {SubgroupWidth: 128, Limits: simt.Limits{WorkgroupSize: 64}},
	} {
		t.Run(name, func(t *testing.T) {
			config.Tuning = oneSweep(0, 64, 2)
			if stats := mustSort(t, config, sortPairs[uint32](random[uint32](300))); stats.Ballots > 0 {
				t.Errorf("%d ballots ran", stats.Ballots)
			}

			config.Tuning.Ranking = lanesort.Ballot
			keys := falling(300)
			s, err := simt.New(config)
			if err == nil {
				err = errors.Join(lanesort.Keys(t.Context(), s, keys), s.Close())
			}
			if !errors.Is(err, lanesort.ErrTuning) || !slices.Equal(keys, falling(300)) {
				t.Errorf("demanding ballots gave %v, want ErrTuning and the keys untouched", err)
			}
		})
	}
}

func TestRankingIsTheOneAskedFor(t *testing.T) {
	for ranking, wantBallots := range map[lanesort.Ranking]bool{0: true, lanesort.Ballot: true, lanesort.Barrier: false, lanesort.Atomic: false} {
		stats := mustSort(t, simt.Config{Tuning: oneSweep(ranking, 64, 2)}, sortPerm(random[uint32](200)))
		if stats.Ballots > 0 != wantBallots {
			t.Errorf("Ranking %v ran %d ballots", ranking, stats.Ballots)
		}
	}
}

// A library that kept its counters inside the tile sorted wrongly with these.
func TestTilesSmallerThanTheirCounters(t *testing.T) {
	for _, test := range []struct{ lanes, keys int }{{8, 15}, {32, 7}, {4, 1}} {
		config := simt.Config{SubgroupWidth: test.lanes, Limits: simt.Limits{WorkgroupBytes: 32 << 10}, Tuning: oneSweep(lanesort.Ballot, 256, test.keys)}
		if mustSort(t, config, sortPairs[uint32](random[uint16](2*256*test.keys+1))).Ballots == 0 {
			t.Errorf("%+v ran no ballots", test)
		}
	}
}

func TestStalledTileIsRecounted(t *testing.T) {
	for _, ranking := range []lanesort.Ranking{lanesort.Ballot, lanesort.Barrier, lanesort.Atomic} {
		threeTiles := sortPairs[uint32](random[uint32](3 * 128))
		config := simt.Config{Schedule: simt.Starving, Tuning: oneSweep(ranking, 64, 2)}
		if mustSort(t, config, threeTiles).Fallbacks == 0 {
			t.Errorf("%v: the starving schedule never took the fallback", ranking)
		}
		config.Schedule = simt.InOrder
		if stats := mustSort(t, config, threeTiles); stats.Fallbacks > 0 {
			t.Errorf("%v: a fair schedule took the fallback %d times", ranking, stats.Fallbacks)
		}
	}
}

func TestSmallLimits(t *testing.T) {
	for _, algorithm := range algorithms {
		tuning := lanesort.Tuning{Algorithm: algorithm, WorkgroupSize: 32, BlockSize: 32, KeysPerThread: 2}
		fiveTiles := sortPairs[uint32](random[uint32](5 * 64))
		whole := mustSort(t, simt.Config{Tuning: tuning}, fiveTiles, sortKeys([]uint32{3, 1, 2}))
		split := mustSort(t, simt.Config{Tuning: tuning, Limits: simt.Limits{DispatchGroups: 2}}, fiveTiles, sortKeys([]uint32{3, 1, 2}))
		if split.Dispatches <= whole.Dispatches {
			t.Errorf("%v: %d dispatches under a limit of 2 workgroups, and %d without", algorithm, split.Dispatches, whole.Dispatches)
		}
	}
}

func TestMoreKeysThanOneBinding(t *testing.T) {
	const bindingKeys = 4096
	mustSort(t, simt.Config{Limits: simt.Limits{BindingBytes: 4 * bindingKeys}}, sortPairs[uint32](random[uint32](2*bindingKeys+1)))
}

func TestManySegmentsOfTwo(t *testing.T) {
	if testing.Short() {
		t.Skip("long input")
	}
	const segments = 1 << 16
	keys, offsets := falling(2*segments), count[int](segments+1)
	for i := range offsets {
		offsets[i] *= 2
	}
	if err := lanesort.Keys(t.Context(), open(t, simt.Config{}), keys, lanesort.Segments(offsets)); err != nil {
		t.Fatal(err)
	}
	for i, key := range keys {
		if want := uint32(len(keys) - 1 - (i ^ 1)); key != want {
			t.Fatalf("keys[%d] = %d, want %d", i, key, want)
		}
	}
}

func TestSameConfigSameRun(t *testing.T) {
	run := func(seed uint64) simt.Stats {
		return mustSort(t, simt.Config{Schedule: simt.Starving, Seed: seed, Tuning: oneSweep(0, 32, 1)}, sortKeys(random[uint32](500)))
	}
	first := run(1)
	if again := run(1); !reflect.DeepEqual(first, again) {
		t.Errorf("one seed gave %+v and %+v", first, again)
	}
	if reflect.DeepEqual(first, run(2)) && reflect.DeepEqual(first, run(3)) {
		t.Errorf("three seeds all gave %+v", first)
	}
}

func TestConcurrentUse(t *testing.T) {
	s := open(t, simt.Config{Tuning: lanesort.Tuning{BlockSize: 32, KeysPerThread: 3}})
	var callers sync.WaitGroup
	for i := range 4 {
		callers.Go(func() {
			if err := sortPerm(random[int32](200+i))(t.Context(), s); err != nil || s.Stats().Dispatches == 0 {
				t.Errorf("got %v and %+v", err, s.Stats())
			}
		})
	}
	callers.Wait()
}

func BenchmarkKeys(b *testing.B) {
	input := random[uint32](1 << 17)
	for _, bench := range []struct {
		name   string
		tuning lanesort.Tuning
	}{
		{"default", lanesort.Tuning{}},
		{"Ballot", oneSweep(lanesort.Ballot, 0, 0)},
		{"Barrier", oneSweep(lanesort.Barrier, 0, 0)},
		{"Atomic", oneSweep(lanesort.Atomic, 0, 0)},
		{"Hybrid", lanesort.Tuning{Algorithm: lanesort.Hybrid}},
		{"Merge", lanesort.Tuning{Algorithm: lanesort.Merge}},
	} {
		b.Run(bench.name, func(b *testing.B) {
			s, keys := open(b, simt.Config{SubgroupWidth: 32, Tuning: bench.tuning}), slices.Clone(input)
			for b.Loop() {
				copy(keys, input)
				if err := lanesort.Keys(b.Context(), s, keys); err != nil {
					b.Fatal(err)
				}
			}
			if err := verify[uint32, int](nil, input, keys, nil); err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(float64(b.N*len(keys))/b.Elapsed().Seconds(), "keys/s")
		})
	}
}
