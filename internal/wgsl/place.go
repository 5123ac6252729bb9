package wgsl

import "slices"

// A place is a variable, or a part of one.
type place struct {
	Address
	name     string
	writable bool
	length   Reg       // of the variable's runtime-sized array
	uniform  *Variable // if it is known to be in that uniform buffer
	vector   *value    // of which it is a component or a swizzle
	swizzle  []int     // the components, if it is several
	// checks wait until the place is used: to form a pointer out of bounds is no fault.
	checks []*CheckIndex
}

func (v value) pointee() value { return value{typ: v.typ.Element, place: v.place} }

func inRegisters(space Space, first Reg, name string) *place {
	return &place{Address: Address{Space: space, Offset: uint32(first), Index: Zero}, name: name, writable: true}
}

func (c *checker) checkIndices(p *place) {
	for _, check := range p.checks {
		c.emit(check)
	}
}

// eachAddress visits where each scalar of a variable is.
func eachAddress(v value, line int, visit func(i int, at Address)) {
	if v.place.swizzle != nil {
		for i := range v.place.swizzle {
			eachAddress(v.element(i), line, func(_ int, at Address) { visit(i, at) })
		}
		return
	}
	v.typ.mustBeValue(line)
	i := 0
	v.typ.eachScalar(0, func(offset int, s Scalar) {
		at := v.place.Address
		at.Line = line
		if at.Space.InMemory() {
			at.Offset, at.Half = at.Offset+uint32(offset), s == F16
		} else {
			at.Offset += uint32(i)
		}
		visit(i, at)
		i++
	})
}

// load reads v if it is a variable.
func (c *checker) load(v value, line int) value {
	if !v.isVariable() {
		return v
	}
	c.checkIndices(v.place)
	v.typ.mustBeValue(line)
	c.spend(v.typ.scalars * v.typ.nesting / 8)
	regs := make([]Reg, v.typ.scalars)
	eachAddress(v, line, func(i int, from Address) {
		switch {
		case v.place.uniform != nil && from.Index == Zero:
			regs[i] = c.mirror(v.place.uniform, Mirror{from.Offset, from.Half})
		case from.Space.InRegisters() && from.Index == Zero:
			regs[i] = c.allocate(1)
			c.emit(&Copy{regs[i], Reg(from.Offset)})
		default:
			regs[i] = c.allocate(1)
			c.emit(&Load{regs[i], from})
		}
		if from.Half {
			regs[i] = c.on(U32).apply(opFromHalf, regs[i])
		}
	})
	return value{typ: v.typ, regs: regs}
}

// borrow is load for a value that is used at once. It reports whether that lies in the variable's own registers.
func (c *checker) borrow(v value, line int) (value, bool) {
	if !v.isVariable() || !v.place.Space.InRegisters() || v.place.Index != Zero || v.place.checks != nil || v.place.swizzle != nil || !v.typ.isFlat() {
		return c.load(v, line), false
	}
	return value{typ: v.typ, regs: c.consecutive(Reg(v.place.Offset), v.typ.scalars)}, true
}

func (c *checker) mirror(buffer *Variable, m Mirror) Reg {
	c.spend(1)
	if _, ok := buffer.Mirrors[m]; !ok {
		buffer.Mirrors[m] = c.pending()
	}
	return buffer.Mirrors[m]
}

func (c *checker) store(to, from value, line int) {
	if swizzle := to.place.swizzle; swizzle != nil {
		c.noteHazard(line, "wgpu cannot assign to a swizzle: assign to each component")
		if len(slices.Compact(slices.Sorted(slices.Values(swizzle)))) < len(swizzle) {
			refuse(line, "a swizzle that repeats a component cannot be assigned to")
		}
	}
	if to.place.Space != Local {
		c.effects++
	}
	c.checkIndices(to.place)
	c.spend(to.typ.scalars * to.typ.nesting / 8)
	eachAddress(to, line, func(i int, at Address) {
		src := from.regs[i]
		if at.Half {
			src = c.on(F32).apply(opToHalf, src)
		}
		c.emit(&Store{at, src})
	})
	if vector := to.place.vector; vector != nil && to.place.Space.InMemory() {
		eachAddress(*vector, line, func(_ int, at Address) { c.emit(&Touch{at}) })
	}
}
