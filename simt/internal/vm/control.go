package vm

import "github.com/lanesort/lanesort/internal/wgsl"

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

func (s *subgroup) loop(body, continuing []op, line int) {
	broke, continued, budget := s.broke, s.continued, &s.group.budget
	s.broke, s.loops = mask{}, append(s.loops, runningLoop{line: line, start: s.iterations})
	for trip := 1; !s.active.empty(); trip++ {
		if s.iterations++; s.iterations > budget.iterations || s.waits > budget.waits {
			s.overBudget()
		}
		if s.iterations%timeSlice == 0 {
			s.checkCancelled()
		}
		if trip%timeSlice == 0 {
			s.look()
		}
		s.continued = mask{}
		s.run(body)
		s.active = s.active.or(s.continued)
		s.run(continuing)
	}
	s.active, s.broke, s.continued = s.broke, broke, continued
	s.loops = s.loops[:len(s.loops)-1]
}

// call takes a number that is unique to where the call is written.
func (s *subgroup) call(body []op, site uint64, line int) {
	// Functions that each call the next twice need no loop to run for ever.
	if s.calls++; s.calls%timeSlice == 0 {
		if s.checkCancelled(); s.calls > s.group.budget.calls {
			s.hang(line, "still calling functions")
		}
	}
	const hashMultiplier = 0x9E3779B97F4A7C15
	active, path := s.active, s.path
	s.path = path*hashMultiplier + site
	s.run(body)
	s.active, s.path = active, path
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
