package wgsl

func (c *checker) defineVariable(g *global) {
	d := g.decl
	if len(d.space) == 0 {
		if d.typ != nil {
			c.typeOf(d.typ) // a texture or a sampler has none
		}
		refuse(d.line, "'%s' needs an address space: private, workgroup, uniform or storage", d.name)
	}
	space, writable := spaceOf(d.space[0], d.space[1:])
	switch {
	case space == Local:
		refuse(d.line, "'%s' needs an address space: private, workgroup, uniform or storage", d.name)
	case space == Private:
		d.allow()
		g.value = c.registerVariable(d, Private, overrideStage)
		g.setUp = c.code
		return
	case d.init != nil:
		refuse(d.line, "only a private variable can have an initializer")
	}

	v := &Variable{Name: d.name, Line: d.line, Space: space, Type: c.typeOf(d.typ), Writable: writable}
	if space == Workgroup {
		d.allow()
		v.Type.forbid(holdsRuntimeArray|holdsPointer, d.line, "in workgroup memory")
	} else {
		c.defineBuffer(d, v)
	}
	v.ID = len(c.variables)
	g.variable, c.variables = v, append(c.variables, v)
	p := &place{Address: Address{Space: space, Variable: c.constant(uint32(v.ID)), Index: Zero}, name: d.name, writable: writable, length: v.Length}
	if space == Uniform {
		p.uniform = v
	}
	g.value = value{typ: v.Type, place: p}
}

func (c *checker) defineBuffer(d *decl, v *Variable) {
	d.allow("group", "binding")
	v.Group, _ = c.natural(d.need("group")[0], 0, constStage, "@group")
	v.Binding, _ = c.natural(d.need("binding")[0], 0, constStage, "@binding")
	v.Type.forbid(holdsBool|holdsPointer|holdsOverrideArray, d.line, "in a buffer")
	if !v.Writable {
		v.Type.forbid(holdsAtomic, d.line, "read-only")
	}
	v.Length = c.pending()
	if v.Space != Uniform {
		return
	}
	v.Mirrors = map[Mirror]Reg{}
	v.Type.forbid(holdsRuntimeArray, d.line, "uniform")
	if v.Type.traits&holdsPacked != 0 {
		c.noteHazard(d.line, "wgpu refuses this uniform buffer: put arrays, their elements and inner structs at multiples of 16 bytes")
	}
}

// registerVariable takes an initializer that is known by that stage.
func (c *checker) registerVariable(d *decl, space Space, by stage) value {
	var v value
	if d.init != nil {
		v = c.initializer(d, by)
	} else {
		v = c.zeroValue(c.typeOf(d.typ), d.line)
	}
	v.typ.mustBeValue(d.line)
	return value{typ: v.typ, place: inRegisters(space, c.duplicate(v.regs...), d.name)}
}
