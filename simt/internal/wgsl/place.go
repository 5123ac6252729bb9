package wgsl

import "strings"

// A place is a variable, or a part of one.
type place struct {
	Address
	space     string   // as WGSL names it
	binding   *Binding // of storage
	component bool     // of a vector
}

// spill copies v to registers that can be indexed and assigned.
func (c *checker) spill(v value, name, space string) *place {
	return &place{Address: Address{Offset: uint32(c.duplicate(v.regs...)), Index: Zero, Name: name}, space: space}
}

// addresses returns where each scalar of a variable is.
func addresses(v value, line int) []Address {
	v.typ.mustBeValue(line)
	all := make([]Address, v.typ.scalars)
	for i, word := range v.typ.scalarWords(make([]int, 0, 4), 0) {
		if v.place.Space == Registers {
			word = i
		}
		all[i] = v.place.Address
		all[i].Offset += uint32(word)
		all[i].Line = line
	}
	return all
}

// load reads v if it is a variable.
func (c *checker) load(v value, line int) value {
	if !v.isVariable() {
		return v
	}
	all := addresses(v, line)
	regs := consecutive(c.allocate(len(all)), len(all))
	for i, from := range all {
		if from.Space == Registers && from.Index == Zero {
			c.emit(&Copy{regs[i], Reg(from.Offset)})
		} else {
			c.emit(&Load{regs[i], from})
		}
	}
	return value{typ: v.typ, regs: regs}
}

func (c *checker) store(to, from value, line int) {
	if to.place.space != "function" {
		c.effects++
	}
	for i, at := range addresses(to, line) {
		c.emit(&Store{at, from.regs[i]})
	}
}

// part returns the piece of v that starts at that word in memory, or that
// scalar in registers.
func (v value) part(t *dataType, word, scalar int) value {
	if v.place == nil {
		return value{typ: t, regs: v.regs[scalar : scalar+t.scalars], constant: v.constant}
	}
	p := *v.place
	p.component = v.typ.kind == vectorKind
	if p.Space == Registers {
		word = scalar
	}
	p.Offset += uint32(word)
	return value{typ: t, place: &p}
}

func (c *checker) member(e *expr) value {
	v := c.reference(e.x)
	if f := v.typ.field(e.text); f != nil {
		return v.part(f.typ, f.word, f.scalar)
	}
	letters := "xyzw"
	if strings.ContainsAny(e.text, "rgba") {
		letters = "rgba"
	}
	if v.typ.kind != vectorKind || len(e.text) > 4 || strings.Trim(e.text, letters[:v.typ.length]) != "" {
		refuse(e.line, "%s has no member '%s'", v.typ, e.text)
	}
	if len(e.text) == 1 {
		i := strings.Index(letters, e.text)
		return v.part(v.typ.element, i, i)
	}
	v = c.load(v, e.line)
	swizzled := value{typ: shaped(v.typ.element, len(e.text)), constant: v.constant}
	for _, letter := range e.text {
		swizzled.regs = append(swizzled.regs, v.regs[strings.IndexRune(letters, letter)])
	}
	return swizzled
}

func (c *checker) index(e *expr) value {
	v := c.reference(e.x)
	t := v.typ
	if t.kind != arrayKind && t.kind != vectorKind {
		refuse(e.line, "%s cannot be indexed", t)
	}
	index := c.typed(e.y, u32Type)
	// Only a const-expression is refused for its range. Any other index may
	// well be guarded, as in the last round of an unrolled loop.
	if i, ok := c.known(index.regs[0]); ok && i < uint32(t.length) {
		element := v.part(t.element, int(i)*t.stride(), int(i)*t.element.scalars)
		element.constant = element.constant && index.constant
		return element
	} else if index.constant && t.length > 0 {
		refuse(e.line, "index %d is past the end of %s", i, t)
	}
	if v.place == nil {
		spilled := value{typ: t, place: c.spill(v, t.name, "function")}
		return c.load(c.element(spilled, index.regs[0], e.line), e.line)
	}
	return c.element(v, index.regs[0], e.line)
}

// element indexes a variable at run time.
func (c *checker) element(v value, index Reg, line int) value {
	c.emit(&CheckIndex{index, c.length(v), v.place.Name, line})
	stride := v.typ.stride()
	if v.place.Space == Registers {
		stride = v.typ.element.scalars
	}
	element := v.part(v.typ.element, 0, 0)
	element.place.Index = c.compute(opAdd, v.place.Index, c.compute(opMul, index, c.constant(uint32(stride))))
	return element
}

func (c *checker) length(v value) Reg {
	if v.typ.length > 0 {
		return c.constant(uint32(v.typ.length))
	}
	words := c.compute(opSub, ^Reg(BindingWords+v.place.Binding), c.constant(v.place.Offset))
	return c.compute(opDiv, words, c.constant(uint32(v.typ.stride())))
}
