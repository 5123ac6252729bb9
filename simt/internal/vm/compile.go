package vm

import (
	"fmt"

	"github.com/lanesort/lanesort/simt/internal/wgsl"
)

// An op carries out one instruction for a whole subgroup, of any width.
type op func(s *subgroup)

// code is a program turned into closures. Nothing changes it once it is made.
type code struct {
	*wgsl.Program
	main      []op
	functions []string
}

type compiler struct {
	code
	indices   map[*wgsl.Function]int
	bodies    [][]op
	callSites uint64
}

func compile(source string) (*code, error) {
	program, err := wgsl.Compile(source)
	if err != nil {
		return nil, err
	}
	c := &compiler{code: code{Program: program}, indices: map[*wgsl.Function]int{}}
	c.main = c.block(program.Main.Body)
	return &c.code, nil
}

// run stops as soon as no lane is left to go on.
func (s *subgroup) run(ops []op) {
	for _, op := range ops {
		if s.active.empty() {
			return
		}
		op(s)
	}
}

func (c *compiler) block(instrs []wgsl.Instr) []op {
	ops := make([]op, len(instrs))
	for i, instr := range instrs {
		ops[i] = c.instruction(instr)
	}
	return ops
}

func (c *compiler) instruction(instr wgsl.Instr) op {
	switch in := instr.(type) {
	case *wgsl.Compute:
		return func(s *subgroup) { in.Op.Apply(s.register(in.Dst), s.register(in.A), s.register(in.B)) }
	case *wgsl.Copy:
		return func(s *subgroup) { copy(s.register(in.Dst), s.register(in.Src)) }
	case *wgsl.Select:
		return func(s *subgroup) { s.choose(in) }
	case *wgsl.CheckIndex:
		return func(s *subgroup) { s.checkIndex(in) }
	case *wgsl.Load:
		return loadOp(in)
	case *wgsl.Store:
		return storeOp(in)
	case *wgsl.Update:
		return func(s *subgroup) { s.update(in) }
	case *wgsl.Barrier:
		return func(s *subgroup) { s.barrier(in) }
	case *wgsl.Ballot:
		return func(s *subgroup) { s.ballot(in) }
	case *wgsl.Reduce:
		return func(s *subgroup) { s.reduce(in) }
	case *wgsl.Shuffle:
		return func(s *subgroup) { s.shuffle(in) }
	case *wgsl.If:
		return ifOp(in.Condition, c.block(in.Then), c.block(in.Else))
	case *wgsl.Loop:
		return loopOp(c.block(in.Body), c.block(in.Continuing), in.Line)
	case *wgsl.Breakable:
		return breakableOp(c.block(in.Body))
	case *wgsl.Call:
		return c.call(in.Function)
	case wgsl.Jump:
		return jumpOp(in)
	}
	panic(fmt.Sprintf("vm: unknown instruction %T", instr))
}

func (s *subgroup) choose(in *wgsl.Select) {
	dst := s.register(in.Dst)
	a, b, condition := s.register(in.False)[:len(dst)], s.register(in.True)[:len(dst)], s.register(in.Condition)[:len(dst)]
	for i := range dst {
		dst[i] = a[i] ^ (a[i]^b[i])&-condition[i]
	}
}

func ifOp(condition wgsl.Reg, then, otherwise []op) op {
	return func(s *subgroup) {
		taken := maskOf(s.register(condition))
		rest := s.active.without(taken)
		s.active = s.active.and(taken)
		s.run(then)
		through := s.active
		s.active = rest
		s.run(otherwise)
		s.active = s.active.or(through)
	}
}

// timeSlice is the most iterations between two pauses, so that a subgroup that
// spins lets the others run, and lets the scheduler see a cancellation.
const timeSlice = 256

func loopOp(body, continuing []op, line int) op {
	return func(s *subgroup) {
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
}

func breakableOp(body []op) op {
	return func(s *subgroup) {
		broke := s.broke
		s.broke = mask{}
		s.run(body)
		s.active, s.broke = s.active.or(s.broke), broke
	}
}

func jumpOp(jump wgsl.Jump) op {
	switch jump {
	case wgsl.Break:
		return func(s *subgroup) { s.broke, s.active = s.broke.or(s.active), mask{} }
	case wgsl.Continue:
		return func(s *subgroup) { s.continued, s.active = s.continued.or(s.active), mask{} }
	default:
		return func(s *subgroup) { s.active = mask{} }
	}
}

func (c *compiler) call(f *wgsl.Function) op {
	index, compiled := c.indices[f]
	if !compiled {
		body := c.block(f.Body)
		index = len(c.bodies)
		c.indices[f], c.bodies, c.functions = index, append(c.bodies, body), append(c.functions, f.Name)
	}
	c.callSites++
	body, site := c.bodies[index], c.callSites
	return func(s *subgroup) {
		s.group.calls[index]++
		active, path := s.active, s.path
		s.path = path*hashMultiplier + site
		s.run(body)
		s.active, s.path = active, path
	}
}
