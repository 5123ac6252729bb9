package vm

import (
	"fmt"

	"github.com/lanesort/lanesort/internal/wgsl"
)

// An op carries out one instruction for a whole subgroup, of any width.
type op func(s *subgroup)

// Code is an entry point turned into closures. Nothing changes it once it is made.
type Code struct {
	Source
	*wgsl.Program
	hazard       *wgsl.Error // as in the module
	subgroupLine int
	main         []op
	functions    []string
}

type compiler struct {
	Code
	indices   map[*wgsl.Function]int
	bodies    [][]op
	callSites uint64
}

// NewCode takes an entry point and overrides as [wgsl.Module.Program] does. Any error is a [*Fault].
func NewCode(source Source, module *wgsl.Module, entry string, overrides map[string]float64) (*Code, error) {
	program, err := module.Program(entry, overrides)
	if err != nil {
		return nil, source.Refusal(err)
	}
	c := &compiler{Code: Code{Source: source, Program: program, hazard: module.Hazard, subgroupLine: module.SubgroupLine}, indices: map[*wgsl.Function]int{}}
	c.main = c.block(program.Main.Body)
	return &c.Code, nil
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
	case *wgsl.Clear:
		return func(s *subgroup) { clear(s.registers[int(in.Dst)*s.width:][:in.Count*s.width]) }
	case *wgsl.Load:
		switch {
		case in.From.Space.InRegisters():
			return func(s *subgroup) { s.loadRegister(in) }
		case in.From.Space == wgsl.Table:
			return func(s *subgroup) { s.loadTable(in) }
		}
		return func(s *subgroup) { s.load(in) }
	case *wgsl.Store:
		if in.To.Space.InRegisters() {
			return func(s *subgroup) { s.storeRegister(in) }
		}
		return func(s *subgroup) { s.store(in) }
	case *wgsl.Touch:
		return func(s *subgroup) { s.observe(s.view(&in.At), &in.At, componentWrite) }
	case *wgsl.CompareExchange:
		return func(s *subgroup) { s.compareExchange(in) }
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
		then, otherwise := c.block(in.Then), c.block(in.Else)
		return func(s *subgroup) { s.branch(in.Condition, then, otherwise) }
	case *wgsl.Loop:
		body, continuing := c.block(in.Body), c.block(in.Continuing)
		return func(s *subgroup) { s.loop(body, continuing, in.Line) }
	case *wgsl.Breakable:
		body := c.block(in.Body)
		return func(s *subgroup) { s.breakable(body) }
	case *wgsl.Call:
		return c.call(in)
	case *wgsl.Inlined:
		index := c.function(in.Function)
		return func(s *subgroup) { s.group.calls[index]++ }
	case wgsl.Jump:
		return func(s *subgroup) { s.jump(in) }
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

// function returns the index of f, which it compiles once.
func (c *compiler) function(f *wgsl.Function) int {
	index, compiled := c.indices[f]
	if !compiled {
		body := c.block(f.Body)
		index = len(c.bodies)
		c.indices[f], c.bodies, c.functions = index, append(c.bodies, body), append(c.functions, f.Name)
	}
	return index
}

func (c *compiler) call(in *wgsl.Call) op {
	index := c.function(in.Function)
	c.callSites++
	body, site := c.bodies[index], c.callSites
	return func(s *subgroup) {
		s.group.calls[index]++
		s.call(body, site, in.Line)
	}
}
