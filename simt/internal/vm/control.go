package vm

import "github.com/lanesort/lanesort/simt/internal/wgsl"

// run stops as soon as no lane is left to go on.
func (s *subgroup) run(ops []op) {
	for _, op := range ops {
		if s.active.empty() {
			return
		}
		op(s)
	}
}

func (s *subgroup) branch(condition wgsl.Reg, then, otherwise []op) {
	taken := maskOf(s.register(condition))
	rest := s.active.without(taken)
	s.active = s.active.and(taken)
	s.run(then)
	through := s.active
	s.active = rest
	s.run(otherwise)
	s.active = s.active.or(through)
}

// timeSlice is the most iterations between two pauses, so that a subgroup that
// spins lets the others run, and lets the scheduler see a cancellation.
const timeSlice = 256

func (s *subgroup) loop(body, continuing []op, line int) {
	broke, continued := s.broke, s.continued
	s.broke = mask{}
	for !s.active.empty() {
		if s.iterations++; s.iterations > s.group.budget {
			s.fail(Hang, []Site{s.site(line, s.active.first())}, "still looping after %d iterations", s.group.budget)
		}
		if s.iterations%timeSlice == 0 {
			s.pause(preempted)
		}
		s.continued = mask{}
		s.run(body)
		s.active = s.active.or(s.continued)
		s.run(continuing)
	}
	s.active, s.broke, s.continued = s.broke, broke, continued
}

func (s *subgroup) breakable(body []op) {
	broke := s.broke
	s.broke = mask{}
	s.run(body)
	s.active, s.broke = s.active.or(s.broke), broke
}

func (s *subgroup) jump(jump wgsl.Jump) {
	switch jump {
	case wgsl.Break:
		s.broke = s.broke.or(s.active)
	case wgsl.Continue:
		s.continued = s.continued.or(s.active)
	case wgsl.Return: // the call restores its lanes
	}
	s.active = mask{}
}
