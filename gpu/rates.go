package gpu

import (
	"math"
	"time"
)

// A backend is one of Auto's two choices.
type backend int

const (
	onCPU backend = iota
	onGPU
)

func (b backend) other() backend { return onGPU - b }

const (
	// An exploration is two jobs on the backend that seems slower. The first pays
	// for cold memory, and the faster of the two counts.
	explorationJobs = 2
	// After an exploration the favourite runs for this many times as long as it
	// took, so explorations cost at most 1/restFactor of the time.
	restFactor = 30
)

// A race is what is known of the two backends on one class of job, from the
// caller's own jobs, timed from slice to slice.
type race struct {
	perKey [2]float64 // nanoseconds, by backend; 0 until measured
	// favourite is the backend that runs jobs outside explorations.
	favourite    backend
	toExplore    int           // jobs of the present exploration that have yet to start
	bestExplored float64       // the best perKey in the present exploration
	rest         time.Duration // the favourite's time until the next exploration
	readiness    readiness
	gpuErr       error // why the GPU's latest job failed
}

// readiness says whether the GPU has the kernels for a class.
type readiness int

const (
	unprepared readiness = iota
	preparing
	prepared
)

// gpuCouldWin reports whether the CPU is known to need longer for n keys than
// the least that a GPU could.
func (r *race) gpuCouldWin(n int, least time.Duration) bool {
	return r.perKey[onCPU]*float64(n) > float64(least)
}

// next picks the backend for a job, and says whether that is an exploration.
func (r *race) next() (b backend, exploring bool) {
	if r.toExplore == 0 && r.rest <= 0 && r.perKey[r.favourite] > 0 {
		r.toExplore, r.bestExplored = explorationJobs, math.Inf(1)
		r.rest = 1 // no second exploration while this one's jobs run
	}
	if r.toExplore > 0 {
		r.toExplore--
		return r.favourite.other(), true
	}
	return r.favourite, false
}

// record notes that b took that long for n keys.
func (r *race) record(b backend, exploring bool, n int, took time.Duration) {
	perKey := float64(max(took, 1)) / float64(n)
	if b == onGPU {
		r.gpuErr = nil
	}
	switch old := r.perKey[b]; {
	case exploring:
		r.bestExplored = min(r.bestExplored, perKey)
		r.perKey[b] = r.bestExplored
		r.rest += restFactor * took
		if perKey < r.perKey[r.favourite] {
			r.toExplore = 0
		}
	case old == 0 && b == onGPU: // it won on smaller jobs, so the CPU can wait
		r.perKey[b], r.rest = perKey, restFactor*explorationJobs*took
	case old == 0 || perKey < old/2: // the first job was a cold one
		r.perKey[b] = perKey
	default:
		// One stall must not hand the race to a much slower backend.
		r.perKey[b] += (min(perKey, 2*old) - old) / 4
	}
	if !exploring {
		r.rest = max(r.rest-took, 0)
	}
	if other := r.perKey[r.favourite.other()]; r.toExplore == 0 && other > 0 && other < r.perKey[r.favourite] {
		// The loser's time is fresh, so it need not be tried again soon.
		r.rest = max(r.rest, restFactor*time.Duration(r.perKey[r.favourite]*float64(n)))
		r.favourite = r.favourite.other()
	}
}

// forfeit notes that the GPU failed after that long, on a job that the CPU then
// did in cpuTook.
func (r *race) forfeit(err error, wasted, cpuTook time.Duration) {
	r.favourite, r.toExplore, r.perKey[onGPU], r.gpuErr = onCPU, 0, 0, err
	r.rest = restFactor * (wasted + cpuTook)
}
