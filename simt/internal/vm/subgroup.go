package vm

import (
	"iter"

	"github.com/lanesort/lanesort/internal/wgsl"
)

// A subgroup runs its lanes in lockstep, on a goroutine of its own.
type subgroup struct {
	registers, shared []uint32
	width             int

	active           mask
	present          mask   // the lanes that have an invocation
	broke, continued mask   // that wait for the end of a loop or of its body
	path             uint64 // a hash of the calls that led here
	iterations       int64
	calls, waits     int64
	loops            []runningLoop // innermost last

	group       *workgroup
	index       int
	invocations []uint32        // by lane
	all, some   laneList        // the present lanes, and the last other set that was active
	chosen      [MaxWidth]uint8 // scratch
	fault       error

	next  func() (pause, bool)
	yield func(pause) bool
	stop  func()
}

// A pause is why a subgroup handed control back to the scheduler.
type pause uint8

const (
	preempted pause = iota
	atBarrier
	returned
	faulted
)

// abandoned unwinds a subgroup that was stopped in the middle of a kernel.
type abandoned struct{}

func (s *subgroup) register(r wgsl.Reg) []uint32 {
	file := s.registers
	if r < 0 {
		file, r = s.shared, ^r
	}
	start := int(r) * s.width
	return file[start : start+s.width]
}

func (s *subgroup) activeLanes() []uint8 {
	if s.active == s.present {
		return s.all.lanes[:s.all.count]
	}
	if s.active != s.some.mask {
		s.some.set(s.active)
	}
	return s.some.lanes[:s.some.count]
}

func (s *subgroup) start(g *workgroup, index int, registers []uint32) {
	*s = subgroup{
		registers: registers, shared: g.shared, width: g.lanes.width,
		group: g, index: index, invocations: resize(s.invocations, g.lanes.width),
	}
	for lane := range g.lanes.occupied {
		if invocation := g.lanes.invocation(index, lane); invocation < g.invocations {
			s.invocations[lane] = uint32(invocation)
			s.present = s.present.or(laneMask(lane))
		}
	}
	s.all.set(s.present)
	s.next, s.stop = iter.Pull(s.serve)
}

// serve runs main for each workgroup that takes this place.
func (s *subgroup) serve(yield func(pause) bool) {
	defer func() {
		if r := recover(); r != nil && r != (abandoned{}) {
			panic(r)
		}
	}()
	for s.yield = yield; ; {
		s.active, s.iterations, s.calls, s.waits = s.present, 0, 0, 0
		for _, input := range s.group.Inputs {
			s.input(input.Builtin, input.Axis, s.register(input.Reg))
		}
		s.run(s.group.main)
		if !yield(returned) {
			return
		}
	}
}

func (s *subgroup) input(builtin wgsl.Builtin, axis int, register []uint32) {
	g := s.group
	each := func(first int, of func(invocation int) int) {
		for lane, invocation := range s.invocations {
			register[lane] = uint32(first + of(int(invocation)))
		}
	}
	local := func(invocation int) int { return Coordinates(invocation, g.WorkgroupSize)[axis] }
	switch builtin {
	case wgsl.LocalIndex:
		copy(register, s.invocations)
	case wgsl.LocalID:
		each(0, local)
	case wgsl.GlobalID:
		each(Coordinates(g.id, g.grid)[axis]*g.WorkgroupSize[axis], local)
	case wgsl.GlobalIndex:
		each(0, g.globalIndex)
	case wgsl.WorkgroupID:
		fill(register, uint32(Coordinates(g.id, g.grid)[axis]))
	case wgsl.WorkgroupIndex:
		fill(register, uint32(g.id))
	case wgsl.NumWorkgroups:
		fill(register, uint32(g.grid[axis]))
	case wgsl.SubgroupSize:
		fill(register, uint32(g.lanes.reported))
	case wgsl.SubgroupLane:
		for lane := range register {
			register[lane] = uint32(lane)
		}
	case wgsl.SubgroupID:
		fill(register, uint32(s.index))
	case wgsl.NumSubgroups:
		fill(register, uint32(g.lanes.subgroups))
	}
}

func (s *subgroup) pause(why pause) {
	if !s.yield(why) {
		panic(abandoned{})
	}
}

// fail does not return: the scheduler ends the dispatch.
func (s *subgroup) fail(err error) {
	s.fault = err
	s.pause(faulted)
}

func (s *subgroup) site(line, lane int) Site {
	return s.group.site(line, s.group.id, int(s.invocations[lane]))
}

func (k *kernel) site(line, workgroup, invocation int) Site {
	site := k.SourceSite(line)
	site.Workgroup, site.Invocation, site.Lane = workgroup, invocation, k.lanes.lane(invocation)
	return site
}
