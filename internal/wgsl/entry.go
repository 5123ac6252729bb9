package wgsl

import "slices"

func (d *decl) isCompute() bool { return d.keyword == "fn" && d.attribute("compute") != nil }

var builtinValues = map[string]Builtin{
	"local_invocation_id": LocalID, "global_invocation_id": GlobalID, "workgroup_id": WorkgroupID, "num_workgroups": NumWorkgroups,
	"local_invocation_index": LocalIndex, "global_invocation_index": GlobalIndex, "workgroup_index": WorkgroupIndex,
	"subgroup_size": SubgroupSize, "subgroup_invocation_id": SubgroupLane, "subgroup_id": SubgroupID, "num_subgroups": NumSubgroups,
}

func (c *checker) declareEntryPoint(d *decl, f *function) {
	if f.Result != nil {
		refuse(d.line, "the compute entry point %s cannot return a value", d.name)
	}
	f.workgroupSize = [3]int{1, 1, 1}
	for axis, e := range d.need("workgroup_size") {
		f.workgroupSize[axis], _ = c.positive(e, overrideStage, "@workgroup_size")
	}
	if e := d.argument("subgroup_size"); e != nil {
		c.useSubgroups(e.line)
		if f.subgroupSize, _ = c.positive(e, overrideStage, "@subgroup_size"); f.subgroupSize&(f.subgroupSize-1) != 0 {
			refuse(e.line, "@subgroup_size(%d) must be a power of two", f.subgroupSize)
		}
	}
	for i, p := range d.members {
		p.allow("builtin")
		v := value{typ: f.Parameters[i]}
		if v.typ.Kind != StructKind {
			v.regs = c.input(f, p.need("builtin")[0], v.typ)
		}
		for _, member := range v.typ.Fields {
			if member.builtin == nil {
				refuse(p.line, "the member '%s' of %s needs @builtin", member.Name, v.typ)
			}
			v.regs = append(v.regs, c.input(f, member.builtin, member.Type)...)
		}
		c.declare(p, v)
	}
}

func (c *checker) input(f *function, name *expr, t *Type) []Reg {
	builtin, ok := builtinValues[keyword(name)]
	want := u32Type
	switch {
	case !ok:
		refuse(name.line, "a compute entry point has no @builtin(%s)", name.text)
	case builtin < LocalIndex:
		want = flat(U32, 3)
	case builtin >= SubgroupSize:
		c.useSubgroups(name.line)
	}
	if t != want {
		refuse(name.line, "@builtin(%s) is a %s", name.text, want)
	}
	regs := c.consecutive(c.allocate(t.scalars), t.scalars)
	for axis, r := range regs {
		f.inputs = append(f.inputs, Input{builtin, axis, r})
	}
	return regs
}

// useSubgroups notes even a use that no entry point reaches, as a runtime would.
func (c *checker) useSubgroups(line int) {
	c.effects++
	if c.subgroupLine == 0 {
		c.subgroupLine = line
	}
}

// Program lowers a compute entry point; for "", the only one. Overrides are given
// by name or by @id. Any error is an [*Error].
func (m *Module) Program(entry string, overrides map[string]float64) (*Program, error) {
	var program *Program
	if refusal := catch(func() {
		c := m.checked
		g, values := c.entryPoint(entry), c.byName(overrides)
		if len(c.overrideTypes) > 0 {
			c = c.specialized(g, values)
		}
		program = c.link(c.globals[g.decl.name])
	}); refusal != nil {
		return nil, refusal
	}
	return program, nil
}

func (c *checker) entryPoint(name string) *global {
	var names []string
	for _, d := range c.decls {
		if d.isCompute() {
			names = append(names, d.name)
		}
	}
	if name == "" && len(names) == 1 {
		name = names[0]
	}
	switch g := c.globals[name]; {
	case slices.Contains(names, name) && g.refusal == nil:
		return g
	case slices.Contains(names, name):
		panic(g.refusal)
	case g != nil && g.function != nil && g.function.isEntry:
		unsupported(g.decl.line, "the entry point "+name)
	case len(names) == 0:
		refuse(0, "the module has no compute entry point")
	case name == "":
		refuse(0, "name one of the compute entry points %v", names)
	}
	refuse(0, "there is no compute entry point '%s'; the module has %v", name, names)
	return nil
}

// specialized checks again what an entry point reaches, with overrides as constants.
func (c *checker) specialized(entry *global, overrides map[string]float64) *checker {
	s := newChecker(c.syntax)
	s.overrides, s.overrideTypes = overrides, c.overrideTypes
	for _, g := range c.reached(entry) {
		if g.decl.keyword == "var" {
			s.resolve(s.globals[g.decl.name])
		}
	}
	s.privateEnd = s.free
	s.resolve(s.globals[entry.decl.name])
	return s
}

func (c *checker) link(entry *global) *Program {
	f := entry.function
	if x := f.workgroupSize[0]; f.subgroupSize > 0 && x%f.subgroupSize != 0 {
		refuse(f.Line, "the workgroup's x is %d, which is no multiple of @subgroup_size(%d)", x, f.subgroupSize)
	}
	p := &Program{
		Main: &Function{Name: f.Name}, Line: f.Line, Inputs: f.inputs, WorkgroupSize: f.workgroupSize, SubgroupSize: f.subgroupSize,
		Registers: int(f.end), Shared: c.shared, Table: c.table, Passed: c.passed,
	}
	bound := map[[2]int]*Variable{}
	for _, g := range c.reached(entry) {
		p.Main.Body = append(p.Main.Body, g.setUp...)
		v := g.variable
		if v == nil {
			continue
		}
		p.Variables = append(p.Variables, v)
		if slot := [2]int{v.Group, v.Binding}; v.Space == Workgroup {
			p.WorkgroupBytes += roundUp(v.Type.Size, 16)
		} else if other := bound[slot]; other != nil {
			refuse(v.Line, "%s uses both %s and %s at @group(%d) @binding(%d)", f.Name, other.Name, v.Name, v.Group, v.Binding)
		} else {
			bound[slot] = v
		}
	}
	p.Main.Body = append(p.Main.Body, f.Body...)
	return p
}

// DemandedWidth returns the @subgroup_size that all of programs have, or 0. There is at least one.
func DemandedWidth(programs []*Program) int {
	width := programs[0].SubgroupSize
	if slices.ContainsFunc(programs, func(p *Program) bool { return p.SubgroupSize != width }) {
		return 0
	}
	return width
}
