package wgsl

import "cmp"

// A Signature is what a function takes and returns.
type Signature struct {
	Line       int
	Parameters []*Type
	Result     *Type // nil for none
}

type function struct {
	Function
	Signature
	isEntry bool // of any stage
	mustUse bool
	effects int
	// The result starts at first, and the parameters follow. A function's
	// registers lie above those of all it calls, and below end.
	first, end Reg

	inputs        []Input
	workgroupSize [3]int
	subgroupSize  int
}

func (f *function) result() *Type {
	if f.Result == nil {
		return voidType
	}
	return f.Result
}

// defineFunction lowers a function after all that it calls.
func (c *checker) defineFunction(g *global) {
	d := g.decl
	d.allow("compute", "workgroup_size", "subgroup_size", "vertex", "fragment", "early_depth_test", "must_use")
	f := &function{Function: Function{Name: d.name}, Signature: Signature{Line: d.line}, first: c.privateEnd}
	f.mustUse = d.attribute("must_use") != nil
	f.isEntry = d.isCompute() || d.attribute("vertex") != nil || d.attribute("fragment") != nil
	g.function = f
	for _, name := range d.calls {
		if callee := c.globals[name.text]; callee != nil && callee.decl.keyword == "fn" {
			c.resolve(callee)
			f.first = max(f.first, callee.function.end)
		}
	}

	c.free, c.peak, c.visible = f.first, f.first, map[string]int{}
	if d.typ != nil {
		f.Result = c.typeOf(d.typ)
		f.Result.mustBeValue(d.line)
	}
	c.allocate(f.result().scalars)
	for _, p := range d.members {
		f.Parameters = append(f.Parameters, c.typeOf(p.typ))
	}
	if d.isCompute() {
		c.declareEntryPoint(d, f)
	} else {
		c.declareParameters(d, f)
	}
	if c.stmts(d.body) && f.Result != nil {
		refuse(d.line, "%s can end without returning a value", d.name)
	}
	f.Body, f.end, f.effects = c.code, c.peak, min(c.effects, 1)
}

func (c *checker) declareParameters(d *decl, f *function) {
	if a := cmp.Or(d.attribute("workgroup_size"), d.attribute("subgroup_size")); a != nil {
		refuse(a.line, "@%s needs @compute", a.text)
	}
	for i, p := range d.members {
		if !f.isEntry {
			p.allow()
		}
		t := f.Parameters[i]
		if t.Kind != PointerKind {
			t.mustBeValue(p.line)
			c.declare(p, value{typ: t, regs: c.consecutive(c.allocate(t.scalars), t.scalars)})
			continue
		}
		target := &place{Address: Address{Space: t.space, Index: c.allocate(1), Scale: 1, Last: maxRegisters}, name: p.name, writable: t.writable}
		target.checks = []*CheckIndex{{Passed: true, Index: c.allocate(1)}}
		if t.space.InMemory() {
			target.Variable = c.allocate(1)
		}
		if t.space == Storage {
			target.length = c.allocate(1)
		}
		c.declare(p, value{typ: t, place: target})
	}
}

// pass returns a pointer as declareParameters takes it.
func (c *checker) pass(p *place) []Reg {
	u, checks := c.on(U32), Zero
	if len(p.checks) == 1 && p.checks[0].Passed {
		checks = p.checks[0].Index
	} else if p.checks != nil {
		c.passed = append(c.passed, p.checks)
		checks = c.constant(uint32(len(c.passed)))
	}
	regs := []Reg{u.with(opAdd, u.with(opMul, p.Index, p.Scale), p.Offset), checks}
	if p.Space.InMemory() {
		regs = append(regs, p.Variable)
	}
	if p.Space == Storage {
		regs = append(regs, p.length)
	}
	return regs
}

func (c *checker) callFunction(f *function, call *expr) value {
	if f.isEntry {
		refuse(call.line, "the entry point %s cannot be called", f.Name)
	}
	arity(call, len(f.Parameters))
	var args []Reg
	for i, t := range f.Parameters {
		if v := c.typed(call.args[i], t); t.Kind == PointerKind {
			c.effects += int(truth(t.writable))
			args = append(args, c.pass(v.place)...)
		} else {
			args = append(args, v.regs...)
		}
	}
	if c.effects += f.effects; f.isArithmetic() {
		return value{typ: f.Result, regs: c.inline(f, args)}
	}
	n := f.result().scalars
	c.copyTo(f.first+Reg(n), args)
	c.emit(&Call{&f.Function, call.line})
	return value{typ: f.result(), regs: c.consecutive(c.duplicate(c.consecutive(f.first, n)...), n)}
}
