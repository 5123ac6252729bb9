package wgsl

import (
	"fmt"
	"maps"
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

// A restater writes one function, with its calls inlined and no loops but those of the source,
// since FXC is slow over loops and arrays. Each register and each constant is a variable, so
// that no compiler finds an expression to fold wrongly.
type restater struct {
	*checker
	root         *function
	name         string
	subgroupLine int

	variables         map[string]uint32 // with their first values
	body              strings.Builder
	statements, depth int
	scopes            []*jumpScope
	predicate         string // in a function without branches, says that every enclosing condition holds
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
	r := &restater{checker: c, root: f, name: name, subgroupLine: subgroupLine, depth: 1, variables: map[string]uint32{"leaving": 0, "trips": 0}}
	parameters, body := r.unpackParameters(), slices.Concat(setUp, f.Body)
	if spendOn(body, maxPredicated) >= 0 {
		r.predicate = r.variable("always", 1)
	}
	r.within(Return, body)
	r.write("return select(%s, 0u, trips > %du);", r.register(f.first), MaxTrips)

	var text strings.Builder
	fmt.Fprintf(&text, "%sfn %s(%szero: u32) -> u32 {\n", strings.ReplaceAll(floatFunctions, "RESTATED", name), name, parameters)
	for _, variable := range slices.Sorted(maps.Keys(r.variables)) {
		fmt.Fprintf(&text, "    var %s = %#xu;\n", variable, r.variables[variable])
	}
	return text.String() + r.body.String() + "}\n"
}

// unpackParameters returns their declarations.
func (r *restater) unpackParameters() (list string) {
	next := r.root.first + 1
	for i, t := range r.root.Parameters {
		t.forbid(holdsBool|holdsPointer, r.root.Line, "read from a buffer")
		list += fmt.Sprintf("p%d: array<u32, %d>, ", i, (t.Size+3)/4)
		t.eachScalar(0, func(offset int, s Scalar) {
			word := fmt.Sprintf("p%d[%d]", i, offset/4)
			if s == F16 {
				word = fmt.Sprintf("bitcast<u32>(unpack2x16float(%s)[%d])", word, offset%4/2)
			}
			r.write("%s = %s;", r.register(next), word)
			next++
		})
	}
	return list
}

func (r *restater) count() {
	if r.statements++; r.statements > maxRestatedStatements {
		refuse(r.root.Line, "%s is too large: the limit is %d operations on scalars", r.root.Name, maxRestatedStatements)
	}
}

func (r *restater) write(format string, args ...any) {
	r.count()
	r.body.WriteString(strings.Repeat("    ", r.depth))
	fmt.Fprintf(&r.body, format+"\n", args...)
}

func (r *restater) open(format string, args ...any) {
	r.write(format+" {", args...)
	if r.depth++; r.depth > maxRestatedNesting {
		refuse(r.root.Line, "%s is nested too deeply: the limit is %d levels of blocks and else-ifs", r.root.Name, maxRestatedNesting)
	}
}

func (r *restater) closeTo(depth int) {
	for r.depth > depth {
		r.depth--
		r.write("}")
	}
}

func (r *restater) variable(name string, first uint32) string {
	if r.variables[name] = first; len(r.variables) > maxRestatedRegisters {
		refuse(r.root.Line, "%s is too large: the limit is %d scalars", r.root.Name, maxRestatedRegisters)
	}
	return name
}

func (r *restater) constant(w uint32) string { return r.variable(fmt.Sprintf("c%x", w), w) }

func (r *restater) register(reg Reg) string {
	if reg < 0 {
		return r.constant(r.shared[^reg])
	}
	return r.variable(fmt.Sprintf("r%d", reg), 0)
}

func (r *restater) instruction(instr Instr) (reachesNext bool) {
	switch i := instr.(type) {
	case *Compute:
		r.write("%s = %s;", r.register(i.Dst), i.Op.restate(r.name, r.register(i.A), r.register(i.B)))
	case *Select:
		r.write("%s = select(%s, %s, %s != 0u);", r.register(i.Dst), r.register(i.False), r.register(i.True), r.register(i.Condition))
	case *Copy:
		r.write("%s = %s;", r.register(i.Dst), r.register(i.Src))
	case *Clear:
		for n := range Reg(i.Count) {
			r.write("%s = 0u;", r.register(i.Dst+n))
		}
	case *CheckIndex, *Inlined:
	case *Load:
		r.eachPlace(i.From, func(place, chosen string) {
			r.write("%s = select(%[1]s, %s, %s);", r.register(i.Dst), place, chosen)
		})
	case *Store:
		r.store(i)
	case *Call:
		r.count()
		return r.within(Return, i.Function.Body)
	case *If:
		return r.branch(i)
	case *Loop:
		return r.loop(i)
	case *Breakable:
		return r.within(Break, i.Body)
	case Jump:
		r.leave(i)
		return false
	case *Barrier:
		refuse(i.Line, "%s must depend on its parameters alone, but it reaches a barrier", r.root.Name)
	default:
		refuse(r.subgroupLine, "%s must depend on its parameters alone, but it uses subgroups", r.root.Name)
	}
	return true
}

func (r *restater) store(s *Store) {
	switch {
	case s.To.Space == Private:
		refuse(s.To.Line, "%s must depend on its parameters alone, but it writes a private variable", r.root.Name)
	case s.To.Index == Zero:
		r.assign(r.register(Reg(s.To.Offset)), r.register(s.Src))
	default:
		r.eachPlace(s.To, func(place, chosen string) {
			r.assign(place, fmt.Sprintf("select(%s, %s, %s)", place, r.register(s.Src), chosen))
		})
	}
}

// eachPlace visits all that an address can stand for, with the condition that it does.
func (r *restater) eachPlace(at Address, visit func(place, chosen string)) {
	r.write("{ let index = %s;", r.register(at.Index))
	for i := range at.Last + 1 {
		chosen := fmt.Sprintf("index == %du", i)
		if offset := at.Offset + i*at.Scale; at.Space == Table {
			visit(r.constant(r.table[offset]), chosen)
		} else if Reg(offset) < r.root.end {
			visit(r.register(Reg(offset)), chosen)
		}
	}
	r.write("}")
}
