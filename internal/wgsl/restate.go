package wgsl

import (
	"fmt"
	"slices"
	"strings"
)

// Limits on a restated function, within which every runtime compiles it, even inlined many times.
const (
	maxRestatedStatements = 1 << 13 // with its calls inlined
	maxRestatedRegisters  = 1 << 11
	maxRestatedNesting    = 48
)

// MaxTrips bounds the trips round all loops in one call of a restated function, so that
// none can hang a device.
const MaxTrips = 1 << 12

// Restate writes a function again from its instructions, so that another compiler sees none
// of the source: neither its names nor any of WGSL that compilers disagree on. The function
// must depend on its parameters alone and return a scalar. Overrides take their defaults.
//
// The result declares fn NAME(array<u32, N>, ..., zero: u32) -> u32, which takes each parameter
// as the words of a buffer, and returns the scalar's bits, or 0 after [MaxTrips]. Its other names
// begin with NAME_. An index out of bounds reaches only the function's own values. If no compiler
// can foresee that zero is 0, then each +, -, *, / and sqrt of normal f32 is rounded once, to the
// nearest. Any error is an [*Error].
func (m *Module) Restate(function, name string) (source string, err error) {
	if refusal := catch(func() {
		c, g := m.checked, m.checked.globals[function]
		switch {
		case g == nil || g.function == nil:
			refuse(m.Line(function), "there is no function '%s'", function)
		case g.refusal != nil:
			panic(g.refusal)
		case len(c.overrideTypes) > 0:
			c = c.specialized(g, map[string]float64{})
		}
		source = c.restate(c.globals[function], name, m.SubgroupLine)
	}); refusal != nil {
		return "", refusal
	}
	return source, nil
}

// A restater keeps all registers, and the constants after them, in one array that is only
// indexed by literals. So compilers make scalars of it, and find no expression to fold wrongly.
type restater struct {
	*checker
	root         *function
	name         string
	subgroupLine int
	zero, trips  Reg // these follow the function's own registers
	constants    []uint32
	functions    map[*Function]*restated
	text         strings.Builder // the functions that are finished
}

// A restated is one function, as it is being written.
type restated struct {
	name       string
	body       strings.Builder
	statements int // with calls inlined
	depth      int
	loops      []*openLoop
}

// An openLoop is a loop of the output. Each jump leaves some of those: naga mistranslates
// break if, and FXC refuses a continue in a switch.
type openLoop struct {
	target               Jump // that ends here
	left, passed, exited bool // by a jump that ends here; by one that ends further out; by a return
}

func (c *checker) restate(g *global, name string, subgroupLine int) string {
	f := g.function
	if f.isEntry || f.result().Kind != ScalarKind {
		refuse(f.Line, "%s must return a scalar, and be no entry point", f.Name)
	}
	var setUp []Instr
	for _, used := range c.reached(g) {
		if v := used.variable; v != nil {
			refuse(v.Line, "%s must depend on its parameters alone, but it uses '%s'", f.Name, v.Name)
		}
		setUp = append(setUp, used.setUp...)
	}
	r := &restater{checker: c, root: f, name: name, subgroupLine: subgroupLine, zero: f.end, trips: f.end + 1, functions: map[*Function]*restated{}}
	main := r.function(&Function{Body: slices.Concat(setUp, f.Body)})
	registers := int(r.constant(len(r.constants)))
	if registers > maxRestatedRegisters {
		refuse(f.Line, "%s is too large: it needs %d scalars, and the limit is %d", f.Name, registers, maxRestatedRegisters)
	}

	var parameters []string
	var entry strings.Builder
	next := f.first + 1
	for i, t := range f.Parameters {
		t.forbid(holdsBool|holdsPointer, f.Line, "read from a buffer")
		parameters = append(parameters, fmt.Sprintf("p%d: array<u32, %d>", i, (t.Size+3)/4))
		t.eachScalar(0, func(offset int, s Scalar) {
			word := fmt.Sprintf("p%d[%d]", i, offset/4)
			if s == F16 {
				word = fmt.Sprintf("bitcast<u32>(unpack2x16float(%s)[%d])", word, offset%4/2)
			}
			fmt.Fprintf(&entry, "    r[%d] = %s;\n", next, word)
			next++
		})
	}
	for i, w := range r.constants {
		fmt.Fprintf(&entry, "    r[%d] = %#xu;\n", r.constant(i), w)
	}
	fmt.Fprintf(&entry, "    r[%d] = zero;\n    %s(&r);\n    return select(r[%d], 0u, r[%d] > %du);\n", r.zero, main.name, f.first, r.trips, MaxTrips)
	return fmt.Sprintf("alias %[1]s_registers = array<u32, %[2]d>;\n%[3]s%[4]sfn %[1]s(%[5]s) -> u32 {\n    var r: %[1]s_registers;\n%[6]s}\n",
		name, registers, strings.ReplaceAll(floatFunctions, "RESTATED", name), &r.text, strings.Join(append(parameters, "zero: u32"), ", "), &entry)
}

// function writes f after all that it calls, unless that has been done.
func (r *restater) function(f *Function) *restated {
	if r.functions[f] == nil {
		out := &restated{name: fmt.Sprintf("%s_%d", r.name, len(r.functions)), depth: 1}
		r.functions[f] = out
		r.block(out, f.Body)
		fmt.Fprintf(&r.text, "fn %s(r: ptr<function, %s_registers>) {\n    var leaving = 0u;\n%s}\n", out.name, r.name, &out.body)
	}
	return r.functions[f]
}

func (r *restater) write(f *restated, format string, args ...any) {
	if f.statements++; f.statements > maxRestatedStatements {
		refuse(r.root.Line, "%s is too large: the limit is %d operations on scalars", r.root.Name, maxRestatedStatements)
	}
	f.body.WriteString(strings.Repeat("    ", f.depth))
	fmt.Fprintf(&f.body, format+"\n", args...)
}

// register returns the expression for a register, or for a constant.
func (r *restater) register(reg Reg) string {
	if reg < 0 {
		return r.word(r.shared[^reg])
	}
	return fmt.Sprintf("(*r)[%d]", reg)
}

func (r *restater) word(w uint32) string {
	i := slices.Index(r.constants, w)
	if i < 0 {
		i, r.constants = len(r.constants), append(r.constants, w)
	}
	return r.register(r.constant(i))
}

func (r *restater) constant(i int) Reg { return r.trips + 1 + Reg(i) }

// block leaves out what cannot be reached, which naga refuses, and reports whether the end can be.
func (r *restater) block(f *restated, code []Instr) bool {
	return !slices.ContainsFunc(code, func(instr Instr) bool { return !r.instruction(f, instr) })
}

func (r *restater) nested(f *restated, write func() bool) bool {
	if f.depth++; f.depth > maxRestatedNesting {
		refuse(r.root.Line, "%s is nested too deeply: the limit is %d levels of blocks and else-ifs", r.root.Name, maxRestatedNesting)
	}
	defer func() { f.depth-- }()
	return write()
}

func (r *restater) instruction(f *restated, instr Instr) (reachesNext bool) {
	switch i := instr.(type) {
	case *Compute:
		r.write(f, "%s = %s;", r.register(i.Dst), i.Op.restate(r.name, r.register(i.A), r.register(i.B), r.register(r.zero)))
	case *Select:
		r.write(f, "%s = select(%s, %s, %s != 0u);", r.register(i.Dst), r.register(i.False), r.register(i.True), r.register(i.Condition))
	case *Copy:
		r.write(f, "%s = %s;", r.register(i.Dst), r.register(i.Src))
	case *Clear:
		for n := range Reg(i.Count) {
			r.write(f, "%s = 0u;", r.register(i.Dst+n))
		}
	case *CheckIndex:
	case *Load:
		r.eachPlace(f, i.From, func(place, chosen string) {
			r.write(f, "%s = select(%[1]s, %s, %s);", r.register(i.Dst), place, chosen)
		})
	case *Store:
		r.store(f, i)
	case *Call:
		callee := r.function(i.Function)
		f.statements += callee.statements
		r.write(f, "%s(r);", callee.name)
	case *If:
		r.write(f, "if %s != 0u {", r.register(i.Condition))
		then := r.nested(f, func() bool { return r.block(f, i.Then) })
		r.write(f, "} else {")
		otherwise := r.nested(f, func() bool { return r.block(f, i.Else) })
		r.write(f, "}")
		return then || otherwise
	case *Loop:
		return r.loop(f, Break, i.Line, func() bool {
			r.write(f, "%s += 1u; if %[1]s > %du { return; }", r.register(r.trips), MaxTrips)
			if continues(i.Body) {
				return r.once(f, Continue, i.Body) && r.block(f, i.Continuing)
			}
			return r.block(f, i.Body) && r.block(f, i.Continuing)
		})
	case *Breakable:
		return r.once(f, Break, i.Body)
	case Jump:
		r.leave(f, i)
		return false
	case *Barrier:
		refuse(i.Line, "%s must depend on its parameters alone, but it reaches a barrier", r.root.Name)
	default:
		refuse(r.subgroupLine, "%s must depend on its parameters alone, but it uses subgroups", r.root.Name)
	}
	return true
}

func (r *restater) store(f *restated, s *Store) {
	switch {
	case s.To.Space == Private:
		refuse(s.To.Line, "%s must depend on its parameters alone, but it writes a private variable", r.root.Name)
	case s.To.Index == Zero:
		r.write(f, "%s = %s;", r.register(Reg(s.To.Offset)), r.register(s.Src))
	default:
		r.eachPlace(f, s.To, func(place, chosen string) {
			r.write(f, "%s = select(%[1]s, %s, %s);", place, r.register(s.Src), chosen)
		})
	}
}

// eachPlace visits all that an address can stand for, with the condition that it does.
func (r *restater) eachPlace(f *restated, at Address, visit func(place, chosen string)) {
	r.write(f, "{ let index = %s;", r.register(at.Index))
	for i := range at.Last + 1 {
		chosen := fmt.Sprintf("index == %du", i)
		if offset := at.Offset + i*at.Scale; at.Space == Table {
			visit(r.word(r.table[offset]), chosen)
		} else if Reg(offset) < r.root.end {
			visit(r.register(Reg(offset)), chosen)
		}
	}
	r.write(f, "}")
}

// continues reports whether the body of a loop has a continue of its own.
func continues(code []Instr) bool {
	return slices.ContainsFunc(code, func(instr Instr) bool {
		switch i := instr.(type) {
		case *If:
			return continues(i.Then) || continues(i.Else)
		case *Breakable:
			return continues(i.Body)
		}
		return instr == Continue
	})
}

// once writes a block that such a jump leaves.
func (r *restater) once(f *restated, target Jump, code []Instr) bool {
	return r.loop(f, target, 0, func() bool { return r.block(f, code) && r.instruction(f, target) })
}

func (r *restater) loop(f *restated, target Jump, line int, body func() bool) (reachesNext bool) {
	open := &openLoop{target: target}
	f.loops = append(f.loops, open)
	r.write(f, "loop {")
	r.nested(f, body)
	r.write(f, "}")
	f.loops = f.loops[:len(f.loops)-1]
	switch {
	case open.passed:
		r.write(f, "if leaving != 0u { leaving -= 1u; break; }")
	case !open.left && !open.exited:
		refuse(line, "this loop never ends")
	}
	return open.left
}

func (r *restater) leave(f *restated, jump Jump) {
	if jump == Return {
		for _, open := range f.loops {
			open.exited = true
		}
		r.write(f, "return;")
		return
	}
	levels := 0
	for ; f.loops[len(f.loops)-1-levels].target != jump; levels++ {
		f.loops[len(f.loops)-1-levels].passed = true
	}
	f.loops[len(f.loops)-1-levels].left = true
	r.write(f, "leaving = %du; break;", levels)
}
