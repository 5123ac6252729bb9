package plan

import (
	"fmt"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/job"
)

// chooseTile returns the tile with the wanted fields and, for the zero ones, the
// nearest to start that fit the device.
func chooseTile(info device.Info, wanted job.Tuning, start tileShape) (kernels.RankedTile, error) {
	search := tileSearch{info, start}
	tile, ok := search.fit(wanted)
	if !ok {
		return tile, search.explain(wanted)
	}
	return tile, nil
}

// tileBytes returns the workgroup memory of a pass, which no other kernel that ranks exceeds.
func tileBytes(tile kernels.RankedTile) int {
	return kernels.WorkgroupBytes(kernels.OneSweep{Digits: kernels.Digits{Key: kernels.KeyFormat{Words: 1}}, Tile: tile})
}

// useTile chooses the tile of the plan's radix kernels, and records the choice.
func (b *builder) useTile(algorithm job.Algorithm, start tileShape) (kernels.RankedTile, error) {
	tile, err := chooseTile(b.info, b.wanted, start)
	b.Tuning = job.Tuning{Algorithm: algorithm, Ranking: tile.Ranking, WorkgroupSize: tile.WorkgroupSize, KeysPerThread: tile.KeysPerThread}
	return tile, err
}

// mostRepairedKeys keeps a repair under Atomic ranking within the 65,535 loop iterations
// after which lavapipe ends a thread's loops in silence.
const mostRepairedKeys = 32

type tileSearch struct {
	info  device.Info
	start tileShape
}

func (s tileSearch) fit(wanted job.Tuning) (kernels.RankedTile, bool) {
	rankings := []job.Ranking{s.start.ranking, job.Barrier, job.Ballot, job.Atomic}
	if wanted.Ranking != 0 {
		rankings = []job.Ranking{wanted.Ranking}
	}
	for _, ranking := range rankings {
		if tile, ok := s.fitRanking(ranking, wanted); ok {
			return tile, true
		}
	}
	return kernels.RankedTile{}, false
}

func (s tileSearch) fitRanking(ranking job.Ranking, wanted job.Tuning) (kernels.RankedTile, bool) {
	tile, limits := kernels.RankedTile{Ranking: ranking}, s.info.Limits
	if ranking == job.Ballot {
		if s.info.SubgroupMin < 4 || s.info.SubgroupMax > 128 {
			return tile, false
		}
		tile.SubgroupMin, tile.SubgroupMax = s.info.SubgroupMin, s.info.SubgroupMax
	}
	lanes := s.lanes(ranking)
	mostThreads, fewestThreads := fixedOr(wanted.WorkgroupSize, min(max(s.start.threads, lanes), limits.WorkgroupSize)/lanes*lanes, lanes)
	mostKeys, fewestKeys := fixedOr(wanted.KeysPerThread, s.start.keys, 1)
	if mostThreads < lanes || mostThreads%lanes != 0 || mostThreads > limits.WorkgroupSize {
		return tile, false
	}
	for tile.WorkgroupSize = mostThreads; tile.WorkgroupSize >= fewestThreads; tile.WorkgroupSize -= lanes {
		tile.KeysPerThread = min(mostKeys, kernels.MaxRankedTile/tile.WorkgroupSize)
		if ranking == job.Atomic && s.info.Software {
			tile.KeysPerThread = min(tile.KeysPerThread, mostRepairedKeys)
		}
		for ; tile.KeysPerThread >= fewestKeys; tile.KeysPerThread-- {
			if tileBytes(tile) <= limits.WorkgroupBytes {
				return tile, true
			}
		}
	}
	return tile, false
}

// lanes returns what a workgroup's size must be a multiple of.
func (s tileSearch) lanes(ranking job.Ranking) int {
	if ranking == job.Ballot {
		return max(kernels.RadixLanes, s.info.SubgroupMax)
	}
	return kernels.RadixLanes
}

// fixedOr returns the range to search for a field: just its value, if it is set.
func fixedOr(field, most, fewest int) (int, int) {
	if field != 0 {
		return field, field
	}
	return most, fewest
}

// explain finds the first of Ranking, WorkgroupSize and KeysPerThread that does
// not fit with those before it, and a value that does.
func (s tileSearch) explain(wanted job.Tuning) error {
	limits := s.info.Limits
	memory := fmt.Sprintf("the device has %d bytes of workgroup memory", limits.WorkgroupBytes)
	size := fmt.Sprintf("a workgroup has a multiple of %d invocations, and at most %d", s.lanes(wanted.Ranking), limits.WorkgroupSize)

	fitting, ok := s.fit(job.Tuning{})
	if !ok {
		return fmt.Errorf("%w: no radix tile fits: %s; %s; Algorithm %v needs less", job.ErrTuning, size, memory, job.Merge)
	}
	if _, ok := s.fit(job.Tuning{Ranking: wanted.Ranking}); !ok {
		switch {
		case wanted.Ranking != job.Ballot:
			return refuse("Ranking", wanted.Ranking, memory, fitting.Ranking)
		case s.info.SubgroupMax == 0:
			return refuse("Ranking", wanted.Ranking, "the device has no subgroups that can be relied on", fitting.Ranking)
		}
		why := fmt.Sprintf("subgroups of %d to %d lanes do not fit: %s", s.info.SubgroupMin, s.info.SubgroupMax, size)
		return refuse("Ranking", wanted.Ranking, why, fitting.Ranking)
	}
	if _, ok := s.fit(job.Tuning{Ranking: wanted.Ranking, WorkgroupSize: wanted.WorkgroupSize}); !ok {
		why := size
		if n := wanted.WorkgroupSize; n > 0 && n%s.lanes(wanted.Ranking) == 0 && n <= limits.WorkgroupSize {
			why = "its counters do not fit: " + memory
		}
		s.start.threads = wanted.WorkgroupSize
		return s.refuseSize(wanted, why)
	}
	s.start.keys = wanted.KeysPerThread
	nearest, _ := s.fit(job.Tuning{Ranking: wanted.Ranking, WorkgroupSize: wanted.WorkgroupSize})
	why := fmt.Sprintf("the tile does not fit: %s, and a tile holds at most %d keys", memory, kernels.MaxRankedTile)
	if nearest.Ranking == job.Atomic && s.info.Software && nearest.KeysPerThread == mostRepairedKeys {
		why = fmt.Sprintf("a software adapter takes at most %d under Ranking %v", mostRepairedKeys, job.Atomic)
	}
	return refuse("KeysPerThread", wanted.KeysPerThread, why, nearest.KeysPerThread)
}

// refuseSize suggests a WorkgroupSize that suits the wanted KeysPerThread too, if one does.
func (s tileSearch) refuseSize(wanted job.Tuning, why string) error {
	nearest, ok := s.fit(job.Tuning{Ranking: wanted.Ranking, KeysPerThread: wanted.KeysPerThread})
	if !ok {
		nearest, _ = s.fit(job.Tuning{Ranking: wanted.Ranking})
	}
	return refuse("WorkgroupSize", wanted.WorkgroupSize, why, nearest.WorkgroupSize)
}
