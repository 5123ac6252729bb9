package plan

import (
	"fmt"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/job"
)

// choosePass completes pass with the wanted fields and, for the zero ones, the
// nearest to start that fit the device.
func choosePass(pass kernels.OneSweep, info device.Info, wanted job.Tuning, start tileShape) (kernels.OneSweep, error) {
	search := passSearch{pass, info, start}
	if fitted, ok := search.fit(wanted); ok {
		return fitted, nil
	}
	return pass, search.explain(wanted)
}

type passSearch struct {
	pass  kernels.OneSweep
	info  device.Info
	start tileShape
}

func (s passSearch) fit(wanted job.Tuning) (kernels.OneSweep, bool) {
	rankings := []job.Ranking{s.start.ranking, job.Barrier, job.Ballot}
	if wanted.Ranking != 0 {
		rankings = []job.Ranking{wanted.Ranking}
	}
	for _, ranking := range rankings {
		if pass, ok := s.fitRanking(ranking, wanted); ok {
			return pass, true
		}
	}
	return s.pass, false
}

func (s passSearch) fitRanking(ranking job.Ranking, wanted job.Tuning) (kernels.OneSweep, bool) {
	pass, limits := s.pass, s.info.Limits
	if ranking == job.Ballot {
		if s.info.SubgroupMin < 4 || s.info.SubgroupMax > 128 {
			return pass, false
		}
		pass.SubgroupMin, pass.SubgroupMax = s.info.SubgroupMin, s.info.SubgroupMax
	}
	lanes := s.lanes(ranking)
	mostThreads, fewestThreads := fixedOr(wanted.WorkgroupSize, min(max(s.start.threads, lanes), limits.WorkgroupSize)/lanes*lanes, lanes)
	mostKeys, fewestKeys := fixedOr(wanted.KeysPerThread, s.start.keys, 1)
	if mostThreads < lanes || mostThreads%lanes != 0 || mostThreads > limits.WorkgroupSize {
		return pass, false
	}
	for pass.WorkgroupSize = mostThreads; pass.WorkgroupSize >= fewestThreads; pass.WorkgroupSize -= lanes {
		pass.KeysPerThread = min(mostKeys, kernels.MaxOneSweepTile/pass.WorkgroupSize)
		for ; pass.KeysPerThread >= fewestKeys; pass.KeysPerThread-- {
			if kernels.WorkgroupBytes(pass) <= limits.WorkgroupBytes {
				return pass, true
			}
		}
	}
	return pass, false
}

// lanes returns what a workgroup's size must be a multiple of.
func (s passSearch) lanes(ranking job.Ranking) int {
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
func (s passSearch) explain(wanted job.Tuning) error {
	limits := s.info.Limits
	memory := fmt.Sprintf("the device has %d bytes of workgroup memory", limits.WorkgroupBytes)
	size := fmt.Sprintf("a workgroup has a multiple of %d invocations, and at most %d", s.lanes(wanted.Ranking), limits.WorkgroupSize)

	if _, ok := s.fit(job.Tuning{}); !ok {
		return fmt.Errorf("%w: no radix tile fits: %s; %s; Algorithm %v needs less", job.ErrTuning, size, memory, job.Merge)
	}
	if _, ok := s.fit(job.Tuning{Ranking: wanted.Ranking}); !ok {
		switch {
		case wanted.Ranking == job.Barrier:
			return refuse("Ranking", wanted.Ranking, memory, job.Ballot)
		case s.info.SubgroupMax == 0:
			return refuse("Ranking", wanted.Ranking, "the device has no subgroups that can be relied on", job.Barrier)
		}
		why := fmt.Sprintf("subgroups of %d to %d lanes do not fit: %s", s.info.SubgroupMin, s.info.SubgroupMax, size)
		return refuse("Ranking", wanted.Ranking, why, job.Barrier)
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
	why := fmt.Sprintf("the tile does not fit: %s, and a tile holds at most %d keys", memory, kernels.MaxOneSweepTile)
	return refuse("KeysPerThread", wanted.KeysPerThread, why, nearest.KeysPerThread)
}

// refuseSize suggests a WorkgroupSize that suits the wanted KeysPerThread too, if one does.
func (s passSearch) refuseSize(wanted job.Tuning, why string) error {
	nearest, ok := s.fit(job.Tuning{Ranking: wanted.Ranking, KeysPerThread: wanted.KeysPerThread})
	if !ok {
		nearest, _ = s.fit(job.Tuning{Ranking: wanted.Ranking})
	}
	return refuse("WorkgroupSize", wanted.WorkgroupSize, why, nearest.WorkgroupSize)
}

// chooseFinish returns the finishing tile nearest to start that fits. It holds at
// most twice the keys of a pass's tile, so a small tuning is small throughout.
func chooseFinish(finish kernels.Finish, passTile int, limits device.Limits, start tileShape) kernels.Finish {
	finish.WorkgroupSize = min(start.threads, limits.WorkgroupSize) / kernels.RadixLanes * kernels.RadixLanes
	finish.KeysPerThread = min(start.keys|1, kernels.MaxFinishKeysPerThread)
	for finish.Tile() > min(2*passTile, kernels.MaxFinishTile) || kernels.WorkgroupBytes(finish) > limits.WorkgroupBytes {
		switch {
		case finish.WorkgroupSize > kernels.RadixLanes:
			finish.WorkgroupSize -= kernels.RadixLanes
		case finish.KeysPerThread > kernels.MinFinishKeysPerThread:
			finish.KeysPerThread -= 2
		default:
			return finish
		}
	}
	return finish
}
