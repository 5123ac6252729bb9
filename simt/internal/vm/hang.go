package vm

import (
	"fmt"
	"hash/maphash"
	"math"
	"slices"
)

// A kernel hangs if a subgroup runs past its budget or, which is found much
// sooner, if all that can run go round loops in which nothing changes.

// A budget is what one subgroup may do.
type budget struct {
	iterations, calls int64
	waits             int64 // barriers and atomics, which are slow to simulate
}

// newBudget by default lets one invocation go over all the words of its buffers many times.
func newBudget(config *Config, words int) budget {
	forData := 16 * int64(words)
	b := budget{iterations: 1<<24 + forData, waits: 1<<18 + forData}
	if config.StepBudget > 0 {
		b = budget{iterations: min(int64(config.StepBudget), 1<<50), waits: math.MaxInt64}
	} else if config.Strict {
		b = budget{iterations: b.waits, waits: math.MaxInt64}
	}
	b.calls = 1<<24 + 16*b.iterations
	return b
}

// A runningLoop is one that a subgroup is inside.
type runningLoop struct {
	line  int
	start int64 // the subgroup's iterations before it

	// What was found at the last look.
	own, around  uint64 // hashes of the subgroup's state, and of memory
	barriers     int
	repeats      bool // both were as at the look before
	meetsBarrier bool // since the look before
}

// timeSlice is the trips of a loop between two looks at it.
const timeSlice = 256

// look comes at the head of the innermost loop, once in a time slice.
func (s *subgroup) look() {
	g, loop := s.group, &s.loops[len(s.loops)-1]
	own, around := maphash.Bytes(hashSeed, bytesOf(s.registers))^maphash.Comparable(hashSeed, s.active), uint64(0)
	if own == loop.own {
		around = g.memoryHash()
	}
	loop.repeats, loop.meetsBarrier = own == loop.own && around == loop.around, g.barriers != loop.barriers
	loop.own, loop.around, loop.barriers = own, around, g.barriers
	if loop.repeats && !slices.ContainsFunc(g.resident, func(other *workgroup) bool { return !other.isStuck(s) }) {
		s.hang(loop.line, "this loop repeats and nothing changes")
	}
	// Early on, others get a turn, so that a wait for plain memory ends as the race that it is.
	if s.iterations <= 16*timeSlice {
		s.pause(preempted)
	}
}

var hashSeed = maphash.MakeSeed()

func (g *workgroup) memoryHash() uint64 {
	return maphash.Bytes(hashSeed, bytesOf(g.memory)) ^ g.changes
}

// isStuck reports whether no subgroup of g can get any further while memory stays as it is.
func (g *workgroup) isStuck(running *subgroup) bool {
	around, allRepeat, anyMeetsBarrier := g.memoryHash(), true, false
	for i := range g.subgroups {
		s := &g.subgroups[i]
		switch at := slices.IndexFunc(s.loops, func(l runningLoop) bool { return l.repeats && l.around == around }); {
		case at >= 0:
			anyMeetsBarrier = anyMeetsBarrier || s.loops[at].meetsBarrier
		case s == running || slices.Contains(g.ready, s):
			return false
		default:
			allRepeat = false
		}
	}
	return allRepeat || !anyMeetsBarrier
}

// overBudget blames the innermost loop that has taken most of it.
func (s *subgroup) overBudget() {
	i := len(s.loops) - 1
	for i > 0 && s.loops[i].start > s.iterations/2 {
		i--
	}
	s.hang(s.loops[i].line, fmt.Sprintf("still looping after %d iterations (raise the step budget if it needs more)", s.iterations-1))
}

func (s *subgroup) hang(line int, detail string) {
	g := s.group
	if absent := g.groups - g.finished - len(g.resident); absent > 0 && s.waits > 0 {
		detail += fmt.Sprintf("; %d of %d workgroups are paused or have not started, and WebGPU does not promise that they run while this one waits",
			absent, g.groups)
	}
	s.fail(g.fault(Hang, []Site{s.site(line, s.active.first())}, "%s", detail))
}

// checkCancelled ends the dispatch if its context has.
func (s *subgroup) checkCancelled() {
	if err := s.group.stopped(); err != nil {
		s.fail(err)
	}
}
