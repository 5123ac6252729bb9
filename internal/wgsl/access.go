package wgsl

import (
	"slices"
	"strings"
)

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
	if v.place != nil && v.place.swizzle != nil {
		return v.place.vector.element(v.place.swizzle[i])
	}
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
	components := make([]int, len(e.text))
	for i, letter := range e.text {
		components[i] = strings.IndexRune(letters, letter)
	}
	return v.swizzle(components)
}

func (v value) swizzle(components []int) value {
	result := value{typ: flat(v.typ.Scalar, len(components)), stage: v.stage}
	if v.place == nil {
		for _, i := range components {
			result.regs = append(result.regs, v.regs[i])
		}
		return result
	}
	p := *v.place
	if p.swizzle == nil {
		p.vector = &v
	} else {
		for i, outer := range components {
			components[i] = p.swizzle[outer]
		}
	}
	p.swizzle, result.place = components, &p
	return result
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
	if v.place != nil && v.place.swizzle != nil {
		v = c.load(v, e.line)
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
		Index: index.regs[0], Length: c.length(v), Signed: index.typ == i32Type, InSelect: c.inSelect,
		Array: e.x, Space: p.Space, Variable: p.Variable, Name: p.name, Line: e.line,
	})
	farthest := uint64(p.Last)*uint64(p.Scale) + uint64(max(v.typ.Length, 1)-1)*uint64(stride)
	if p.Scale%stride == 0 {
		p.Index, p.Scale = u.add(u.with(opMul, p.Index, p.Scale/stride), index.regs[0]), stride
	} else {
		p.Index, p.Scale = u.add(u.with(opMul, p.Index, p.Scale), u.with(opMul, index.regs[0], stride)), 1
	}
	p.Last = uint32(min(farthest/uint64(p.Scale), maxWork))
	return element
}

func (c *checker) length(array value) Reg {
	if array.typ.Length == 0 {
		return array.place.length
	}
	return c.constant(uint32(array.typ.Length))
}
