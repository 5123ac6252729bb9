package plan_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/job"
	"github.com/lanesort/lanesort/simt"
)

// Small blocks make a few hundred keys span many tiles.
var smallBlocks = []job.Tuning{
	{Algorithm: job.Merge, BlockSize: 8, KeysPerThread: 3},
	{Algorithm: job.Bitonic, BlockSize: 8, KeysPerThread: 2},
}

func simulate(t *testing.T, limits simt.Limits, tuning job.Tuning) (*simt.Sorter, func(*job.Job) error) {
	t.Helper()
	s, err := simt.New(simt.Config{SubgroupWidth: max(limits.SubgroupMax, 4), Schedule: simt.Random, Limits: limits, Tuning: tuning})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s, func(j *job.Job) error { return s.Do(t.Context(), j) }
}

func TestComparisonSorts(t *testing.T) {
	for _, tuning := range smallBlocks {
		for _, work := range workKinds {
			t.Run(tuning.Algorithm.String()+"/"+work.name, func(t *testing.T) {
				s, do := simulate(t, simt.Limits{DispatchGroups: 3}, tuning)
				for _, layouts := range layoutsAround(tuning.BlockSize * tuning.KeysPerThread) {
					work.agreeOn(t, do, layouts...)
				}
				family, other := "merge_", "bitonic_"
				if tuning.Algorithm == job.Bitonic {
					family, other = other, family
				}
				ran := strings.Join(slices.Collect(maps.Keys(s.Stats().Kernels)), " ")
				if strings.Count(ran, family) != 2 || strings.Contains(ran, other) {
					t.Errorf("ran %s", ran)
				}
			})
		}
	}
}

func TestOddBlocks(t *testing.T) {
	blocks := []struct{ size, keys, bytes int }{
		{1, 1, 0}, {1, 5, 0}, {2, 64, 0}, {64, 1, 0}, {4, 6, 0},
		{8, 4, 256}, {1, 8, 64}, // a tile of pairs that fills workgroup memory
	}
	for _, algorithm := range []job.Algorithm{job.Merge, job.Bitonic} {
		for _, block := range blocks {
			tuning := job.Tuning{Algorithm: algorithm, BlockSize: block.size, KeysPerThread: block.keys}
			_, do := simulate(t, simt.Limits{WorkgroupBytes: block.bytes}, tuning)
			tile := block.size * block.keys
			for _, name := range []string{"float32", "pairs"} {
				workNamed(name).agreeOn(t, do, sized{n: 2*tile + 3}, segmentsOf(2, 3*tile, 1, tile+1, 2))
			}
		}
	}
}

func TestDefaultBlocks(t *testing.T) {
	small := simt.Limits{Name: "small", WorkgroupBytes: 1 << 10, WorkgroupSize: 96}
	for _, limits := range []simt.Limits{simt.Baseline(), simt.NVIDIA(), small} {
		t.Run(limits.Name, func(t *testing.T) {
			limits.SubgroupMin, limits.SubgroupMax = 32, 32
			_, do := simulate(t, limits, job.Tuning{})
			for _, name := range []string{"float32", "wide pairs"} {
				workNamed(name).agreeOn(t, do, segmentsOf(100, limits.WorkgroupBytes/4+1, 30))
			}
		})
	}
}

func TestDispatchesDoNotGrowWithSegments(t *testing.T) {
	for _, tuning := range smallBlocks {
		dispatches := func(copies int) int {
			s, do := simulate(t, simt.Limits{}, tuning)
			workNamed("int32").agreeOn(t, do, segmentsOf(slices.Repeat([]int{0, 2, 5, 30, 70}, copies)...))
			return s.Stats().Dispatches
		}
		if few, many := dispatches(1), dispatches(20); many != few {
			t.Errorf("%v: %d dispatches for 5 segments and %d for 100", tuning.Algorithm, few, many)
		}
	}
}

func TestShortSlicesShareTiles(t *testing.T) {
	for _, tuning := range smallBlocks {
		for _, s := range []sized{axisOf(80, 2, 1), axisOf(8, 2, 10), segmentsOf(slices.Repeat([]int{2}, 80)...)} {
			sorter, do := simulate(t, simt.Limits{}, tuning)
			workNamed("int32").agreeOn(t, do, s)
			if stats := sorter.Stats(); stats.Dispatches-stats.Compilations != 1 || stats.Workgroups != 80/tuning.BlockSize { // each kernel is probed once
				t.Errorf("%v, %v: %d dispatches of %d workgroups", tuning.Algorithm, s, stats.Dispatches-stats.Compilations, stats.Workgroups)
			}
		}
	}
}

func TestTopK(t *testing.T) {
	for _, tuning := range smallBlocks {
		for _, column := range []columnKind{float32Down, int64Column, someBits} {
			s, do := simulate(t, simt.Limits{DispatchGroups: 2}, tuning)
			agreeOnTopK(t, do, column)
			if s.Stats().Kernels["top_minima"] == 0 {
				t.Error("no job was run by selection")
			}
		}
	}
}

// The first k may all lie in one group, or among the keys that no group was dealt.
func TestTopKOfCrowdedResults(t *testing.T) {
	_, do := simulate(t, simt.Limits{}, smallBlocks[0])
	const n, k = 409, 4 // 40 groups of 10, and 9 keys over
	for _, isResult := range []func(i int) bool{
		func(i int) bool { return i%40 == 7 },
		func(i int) bool { return i >= 400 },
		func(int) bool { return true },
	} {
		agree(t, do, func() *job.Job {
			j := topKOf(uint32Column).job(n, job.Layout{}, k)
			for i := range n {
				j.Keys[0].Words.U32[i] = 1
				if isResult(i) {
					j.Keys[0].Words.U32[i] = 0
				}
			}
			return j
		})
	}
}
