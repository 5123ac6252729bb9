package wgsl

import (
	"slices"
	"strings"
)

// A place is a variable, or a part of one.
type place struct {
	Address
	name     string
	writable bool
	length   Reg       // of the variable's runtime-sized array
	uniform  *Variable // if it is known to be in that uniform buffer
	vector   *value    // of which it is a component
	// checks wait until the place is used: to form a stray pointer is no fault.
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
	if !v.isVariable() || !v.place.Space.InRegisters() || v.place.Index != Zero || v.place.checks != nil || !v.typ.isFlat() {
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

// part returns the piece of v that starts at that byte in memory, or that
// scalar in registers.
func (v value) part(t *Type, offset, scalar int) value {
	if v.place == nil {
		return value{typ: t, regs: v.regs[scalar : scalar+t.scalars : scalar+t.scalars], stage: v.stage}
	}
	p := *v.place
	if v.typ.Kind == VectorKind {
		p.vector = &value{typ: v.typ, place: v.place}
	}
	if !p.Space.InMemory() {
		offset = scalar
	}
	p.Offset += uint32(offset)
	return value{typ: t, place: &p}
}

func (v value) element(i int) value {
	return v.part(v.typ.Element, i*v.typ.Stride(), i*v.typ.Element.scalars)
}

// composite evaluates what is indexed or has its member taken, which may be a pointer to it.
func (c *checker) composite(e *expr) value {
	v := c.reference(e)
	if v.typ.Kind == PointerKind {
		return v.pointee()
	}
	return v
}

func (c *checker) member(e *expr) value {
	v := c.composite(e.x)
	c.spend(len(v.typ.Fields) / 64)
	if f := v.typ.field(e.text); f != nil {
		return v.part(f.Type, f.Offset, f.scalar)
	}
	letters := "xyzw"
	if strings.ContainsAny(e.text, "rgba") {
		letters = "rgba"
	}
	if v.typ.Kind != VectorKind || len(e.text) > 4 || strings.Trim(e.text, letters[:v.typ.Length]) != "" {
		refuse(e.line, "%s has no member '%s'", v.typ, e.text)
	}
	if len(e.text) == 1 {
		return v.element(strings.Index(letters, e.text))
	}
	swizzled := value{typ: flat(v.typ.Scalar, len(e.text)), stage: v.stage}
	for _, letter := range e.text {
		swizzled.regs = append(swizzled.regs, c.load(v.element(strings.IndexRune(letters, letter)), e.line).regs[0])
	}
	return swizzled
}

func (c *checker) index(e *expr) value {
	v := c.composite(e.x)
	t := v.typ
	if t.Kind != ArrayKind && t.Kind != VectorKind && t.Kind != MatrixKind {
		refuse(e.line, "%s cannot be indexed", t)
	}
	index := c.operand(e.y)
	index.mustBeInteger(e.line)
	if index.stage != constStage && v.place == nil {
		v = c.concrete(v)
	}
	// Only a const-expression is refused for its range. Any other index may
	// well be guarded, as in the last round of an unrolled loop.
	i, known := c.integer(index.regs[0], index.typ.Scalar)
	if c.skipped && t.Length > 0 {
		i = 0
	}
	switch {
	case known && 0 <= i && i < int64(t.Length):
		element := v.element(int(i))
		element.stage = min(element.stage, index.stage)
		return element
	case index.stage == constStage && (i < 0 || t.traits&(holdsRuntimeArray|holdsOverrideArray) == 0):
		refuse(e.line, "index %d is out of the bounds of %s", i, t)
	}
	if v.place != nil {
		return c.elementAt(v, c.concrete(index), e)
	}
	element := c.load(c.elementAt(value{typ: v.typ, place: c.spill(v, e.root().text)}, index, e), e.line)
	if c.overrides == nil {
		element.stage = stageOf(v, index)
	}
	return element
}

// spill puts a value where it can be indexed at run time.
func (c *checker) spill(v value, name string) *place {
	c.spend(len(v.regs) / 8)
	if v.regs[0] >= 0 && slices.Equal(v.regs, c.consecutive(v.regs[0], len(v.regs))) {
		return inRegisters(Local, v.regs[0], name)
	}
	if slices.ContainsFunc(v.regs, func(r Reg) bool { _, known := c.known(r); return !known }) {
		return inRegisters(Local, c.duplicate(v.regs...), name)
	}
	c.spend(len(v.regs))
	at := Address{Space: Table, Offset: uint32(len(c.table)), Index: Zero}
	for _, r := range v.regs {
		c.table = append(c.table, c.shared[^r])
	}
	return &place{Address: at, name: name}
}

// elementAt indexes a variable at run time.
func (c *checker) elementAt(v, index value, e *expr) value {
	stride := uint32(v.typ.Element.scalars)
	if v.place.Space.InMemory() {
		stride = uint32(v.typ.Stride())
	}
	element, u := v.element(0), c.on(U32)
	p := element.place
	p.checks = append(slices.Clip(p.checks), &CheckIndex{
		Index: index.regs[0], Length: c.length(v), Signed: index.typ == i32Type,
		Array: e.x, Space: p.Space, Variable: p.Variable, Name: p.name, Line: e.line,
	})
	if p.Scale%stride == 0 {
		p.Index, p.Scale = u.add(u.with(opMul, p.Index, p.Scale/stride), index.regs[0]), stride
	} else {
		p.Index, p.Scale = u.add(u.with(opMul, p.Index, p.Scale), u.with(opMul, index.regs[0], stride)), 1
	}
	return element
}

func (c *checker) length(array value) Reg {
	if array.typ.Length == 0 {
		return array.place.length
	}
	return c.constant(uint32(array.typ.Length))
}
