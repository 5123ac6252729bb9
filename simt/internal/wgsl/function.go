package wgsl

type function struct {
	Function
	decl       *decl
	progress   progress
	parameters []*dataType
	result     *dataType
	effects    int
	// The result starts at first, and the parameters follow. A function's
	// registers lie above those of all it calls, and below end.
	first, end Reg
}

// lowerFunction lowers f after all that it calls, with registers from first.
func (c *checker) lowerFunction(f *function, first Reg) {
	d := f.decl
	if !f.progress.start(d) {
		return
	}
	f.first = first
	for _, name := range d.calls {
		if g := c.globals[name.text]; g != nil && g.function != nil {
			c.lowerFunction(g.function, first)
			f.first = max(f.first, g.function.end)
		}
	}

	c.function, c.code, c.line, c.free, c.peak = f, nil, d.line, f.first, f.first
	f.result, c.effects = voidType, 0
	if d.typ != nil {
		f.result = c.typeOf(d.typ)
		f.result.mustBeValue(d.line)
	}
	c.allocate(f.result.scalars)
	for _, p := range d.members {
		f.parameters = append(f.parameters, c.typeOf(p.typ))
	}
	if d.name == "main" {
		c.declareEntryPoint(f)
	} else {
		c.declareParameters(f)
	}
	if c.stmts(d.body) && f.result != voidType {
		refuse(d.line, "%s can end without returning a value", d.name)
	}
	f.Body, f.end, f.effects, f.progress = c.code, c.peak, min(c.effects, 1), finished
	c.function, c.locals = nil, nil
}

func (c *checker) declareParameters(f *function) {
	attributes(f.decl)
	for i, p := range f.decl.members {
		attributes(p)
		t := f.parameters[i]
		if t.kind != pointerKind {
			t.mustBeValue(p.line)
			c.declare(p, value{typ: t, regs: consecutive(c.allocate(t.scalars), t.scalars)})
			continue
		}
		if t.space != "function" && t.space != "private" {
			refuse(p.line, "a parameter can only point to function or private memory")
		}
		t.element.mustBeValue(p.line)
		c.declare(p, value{typ: t, place: &place{Address: Address{Index: c.allocate(1), Name: p.name}, space: t.space}})
	}
}

// inputs are the builtin values. Workgroups and grids have one dimension, so
// the other components of a vector are constant.
var inputs = map[string]struct {
	builtin Builtin
	rest    []uint32
}{
	"local_invocation_index": {LocalIndex, nil},
	"local_invocation_id":    {LocalIndex, []uint32{0, 0}},
	"global_invocation_id":   {GlobalIndex, []uint32{0, 0}},
	"workgroup_id":           {WorkgroupID, []uint32{0, 0}},
	"num_workgroups":         {NumWorkgroups, []uint32{1, 1}},
	"subgroup_size":          {SubgroupSize, nil},
	"subgroup_invocation_id": {SubgroupLane, nil},
	"subgroup_id":            {SubgroupID, nil},
	"num_subgroups":          {NumSubgroups, nil},
}

func (c *checker) declareEntryPoint(f *function) {
	d := f.decl
	if f.result != voidType {
		refuse(d.line, "main cannot return a value")
	}
	for i, e := range attributes(d, "compute", "workgroup_size")[1] {
		switch size := c.constantWord(e); {
		case i == 0 && size > 0 && size <= maxTypeWords:
			c.program.WorkgroupSize = int(size)
		case size != 1:
			refuse(e.line, "a workgroup must be a single row of at least one invocation")
		}
	}
	for i, p := range d.members {
		name := keyword(attributes(p, "builtin")[0][0])
		input, ok := inputs[name]
		if !ok {
			refuse(p.line, "@builtin(%s) is not supported", name)
		}
		if t := u32Shapes[1+len(input.rest)]; f.parameters[i] != t {
			refuse(p.line, "@builtin(%s) is a %s", name, t)
		}
		if input.builtin >= SubgroupSize {
			c.useSubgroups(p.line)
		}
		if _, ok := c.program.Inputs[input.builtin]; !ok {
			c.program.Inputs[input.builtin] = c.allocate(1)
		}
		regs := []Reg{c.program.Inputs[input.builtin]}
		for _, word := range input.rest {
			regs = append(regs, c.constant(word))
		}
		c.declare(p, value{typ: f.parameters[i], regs: regs})
	}
}

// useSubgroups notes even a use that main never reaches, as a runtime would.
func (c *checker) useSubgroups(line int) {
	c.effects++
	if c.program.SubgroupLine == 0 {
		c.program.SubgroupLine = line
	}
}

func (c *checker) callFunction(f *function, call *expr) value {
	if c.function == nil || f.Name == "main" {
		refuse(call.line, "%s cannot be called here", f.Name)
	}
	arity(call, len(f.parameters))
	var args []Reg
	for i, t := range f.parameters {
		v := c.typed(call.args[i], t)
		if t.kind == pointerKind {
			c.effects++
			args = append(args, c.compute(opAdd, v.place.Index, c.constant(v.place.Offset)))
		} else {
			args = append(args, v.regs...)
		}
	}
	n := f.result.scalars
	c.copyTo(f.first+Reg(n), args)
	c.emit(&Call{&f.Function})
	c.effects += f.effects
	return value{typ: f.result, regs: consecutive(c.duplicate(consecutive(f.first, n)...), n)}
}

func arity(call *expr, n int) {
	if len(call.args) != n {
		refuse(call.line, "%s takes %d arguments, not %d", call.x.text, n, len(call.args))
	}
}
