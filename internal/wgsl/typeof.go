package wgsl

import (
	"fmt"
	"slices"
)

func (c *checker) typeOf(e *expr) *Type {
	t := c.findType(e)
	if t == nil && takesTemplate(e.text) {
		refuse(e.line, "%s needs other arguments in angle brackets", e.text)
	} else if t == nil {
		c.unknown("type named", e)
	}
	return t
}

const no64Bits = "64-bit types are not supported"

// unknown refuses a name that nothing declares, and says if another compiler may know it.
func (c *checker) unknown(what string, name *expr) {
	why := ""
	if name.text == "i64" || name.text == "u64" || name.text == "f64" {
		why = ": " + no64Bits
	} else if c.vendors != nil {
		why = "; if it comes with " + c.vendors[len(c.vendors)-1] + " or the like, it is not supported"
	}
	refuse(name.line, "there is no %s '%s'%s", what, name.text, why)
}

// findType returns nil if e is a name, but not of a type.
func (c *checker) findType(e *expr) *Type {
	if e.kind != nameExpr {
		refuse(e.line, "expected a type")
	}
	if s := c.lookup(e); s != nil {
		return s.typ
	}
	t := c.predeclaredType(e)
	if t != nil && t.Scalar == F16 {
		c.needF16(e.line)
	}
	return t
}

func (c *checker) needF16(line int) {
	if !c.extensions["f16"] {
		refuse(line, "f16 needs the directive 'enable f16;'")
	}
}

func (c *checker) predeclaredType(e *expr) *Type {
	shape, isGeneric := generics[e.text]
	switch arity := len(e.args); {
	case isHandle(e.text):
		unsupported(e.line, e.text)
	case arity == 0:
		return namedTypes[e.text]
	case isGeneric && arity == 1:
		scalar := c.typeOf(e.args[0])
		if scalar.Kind != ScalarKind || shape.of(scalar.Scalar) == nil {
			refuse(e.line, "%s cannot hold %s", e.text, scalar)
		}
		return shape.of(scalar.Scalar)
	case e.text == "atomic" && arity == 1:
		scalar := c.typeOf(e.args[0])
		if atomicTypes[scalar] == nil {
			refuse(e.line, "an atomic of %s is not supported: only of u32 or i32", scalar)
		}
		return atomicTypes[scalar]
	case e.text == "array" && arity == 1:
		return c.arrayOf(c.typeOf(e.args[0]), 0, holdsRuntimeArray, e.line)
	case e.text == "array" && arity == 2:
		return c.sizedArray(c.typeOf(e.args[0]), e.args[1])
	case e.text == "ptr" && arity >= 2:
		space, writable := spaceOf(e.args[0], e.args[2:])
		return c.pointerTo(c.typeOf(e.args[1]), space, writable)
	}
	return nil
}

func (c *checker) sizedArray(element *Type, count *expr) *Type {
	if count.kind == binaryExpr && !count.grouped {
		c.noteHazard(count.line, "the bundled runtime cannot parse this length: put it in parentheses")
	}
	length, stage := c.positive(count, overrideStage, "an array's length")
	if stage == overrideStage {
		return c.arrayOf(element, length, holdsOverrideArray, count.line)
	}
	return c.arrayOf(element, length, 0, count.line)
}

// keyword returns a bare name such as an address space.
func keyword(e *expr) string {
	if e.kind != nameExpr {
		refuse(e.line, "expected a name")
	}
	return e.text
}

// spaceOf reads an address space, and the access mode that may follow it.
func spaceOf(name *expr, access []*expr) (space Space, writable bool) {
	i := slices.Index(spaceNames[:Table], keyword(name))
	if name.text == "push_constant" || name.text == "immediate" {
		panic(&Error{Line: name.line, Message: "var<" + name.text + "> cannot be simulated: use a uniform buffer", unsupported: true})
	} else if i < 0 {
		refuse(name.line, "'%s' is no address space", name.text)
	}
	space = Space(i)
	if len(access) == 0 {
		return space, space != Uniform && space != Storage
	}
	mode := keyword(access[0])
	if len(access) > 1 || space != Storage || mode != "read" && mode != "read_write" {
		refuse(name.line, "only storage takes an access mode, which is read or read_write")
	}
	return space, mode == "read_write"
}

// A derivation identifies a type that is made of others.
type derivation struct {
	kind     Kind
	element  *Type
	length   int
	traits   traits
	space    Space
	writable bool
	name     string
}

// arrayOf takes as sizing the trait, if any, of a length that is no constant.
func (c *checker) arrayOf(element *Type, length int, sizing traits, line int) *Type {
	key := derivation{kind: ArrayKind, element: element, length: length, traits: sizing}
	if t := c.derived[key]; t != nil {
		return t
	}
	element.forbid(holdsRuntimeArray|holdsOverrideArray|holdsPointer, line, "an array's element")
	name := fmt.Sprintf("array<%s, %d>", element, length)
	if length == 0 {
		name = fmt.Sprintf("array<%s>", element)
	}
	t := repeated(ArrayKind, name, element, length)
	c.spend(len(name) / 8)
	if t.traits |= sizing; t.Stride()%16 != 0 {
		t.traits |= holdsPacked
	}
	t.mustFit(length <= maxTypeBytes/t.Stride(), line)
	c.derived[key] = t
	return t
}

func (t *Type) mustFit(small bool, line int) {
	if !small {
		refuse(line, "%s is too large: the limit is %d bytes", t, maxTypeBytes)
	}
	if t.nesting > maxNesting {
		refuse(line, "the type is nested too deeply: the limit is %d levels", maxNesting)
	}
}

func (c *checker) pointerTo(element *Type, space Space, writable bool) *Type {
	key := derivation{kind: PointerKind, element: element, space: space, writable: writable}
	if c.derived[key] == nil {
		element.forbid(holdsPointer, c.line, "pointed to")
		name := fmt.Sprintf("ptr<%s, %s>", space, element)
		if space == Storage && writable {
			name = fmt.Sprintf("ptr<storage, %s, read_write>", element)
		}
		c.spend(len(name) / 8)
		c.derived[key] = &Type{Kind: PointerKind, Name: name, Element: element, space: space, writable: writable, traits: holdsPointer}
	}
	return c.derived[key]
}

// resultOf returns the struct of two members that a builtin makes of its first.
func (c *checker) resultOf(builtin string, first, second Field) *Type {
	key := derivation{kind: StructKind, element: first.Type, name: builtin}
	if c.derived[key] == nil {
		t := &Type{Kind: StructKind, Name: "the result of " + builtin}
		t.addField(first, first.Type.Align, first.Type.Size)
		t.addField(second, second.Type.Align, second.Type.Size)
		c.derived[key] = t
	}
	return c.derived[key]
}

// maxMembers keeps the search for a member short.
const maxMembers = 4096

func (c *checker) structOf(d *decl) *Type {
	if len(d.members) == 0 || len(d.members) > maxMembers {
		refuse(d.line, "struct %s must have 1 to %d members", d.name, maxMembers)
	}
	t := &Type{Kind: StructKind, Name: d.name}
	spaced := 0 // where a uniform buffer would let the next member start
	for _, m := range d.members {
		m.allow("align", "size", "builtin", "location", "interpolate", "invariant", "blend_src")
		typ := c.typeOf(m.typ)
		typ.forbid(holdsPointer|holdsOverrideArray, m.line, "a member")
		switch {
		case t.traits&holdsRuntimeArray != 0 || typ.Kind == StructKind && typ.traits&holdsRuntimeArray != 0:
			refuse(m.line, "a runtime-sized array must be the last member of the outermost struct")
		case t.field(m.name) != nil:
			refuse(m.line, "'%s' is declared twice", m.name)
		}
		align, size := c.memberLayout(m, typ)
		t.addField(Field{Name: m.name, Type: typ, builtin: m.argument("builtin")}, align, size)
		t.mustFit(t.Size <= maxTypeBytes, m.line)

		offset := t.Size - size
		if offset < spaced || typ.Kind >= ArrayKind && offset%16 != 0 {
			t.traits |= holdsPacked
		}
		if typ.Kind == StructKind {
			spaced = offset + roundUp(typ.Size, 16)
		}
	}
	t.Size = roundUp(t.Size, t.Align)
	return t
}

func (c *checker) memberLayout(m *decl, t *Type) (align, size int) {
	align, size = t.Align, t.Size
	if e := m.argument("align"); e != nil {
		if align, _ = c.positive(e, constStage, "@align"); align&(align-1) != 0 || align < t.Align {
			refuse(e.line, "@align(%d) must be a power of two, and at least %d for %s", align, t.Align, t)
		}
	}
	if e := m.argument("size"); e != nil {
		t.forbid(holdsRuntimeArray, e.line, "given a @size")
		if size, _ = c.positive(e, constStage, "@size"); size < t.Size {
			refuse(e.line, "@size(%d) is less than the %d bytes of %s", size, t.Size, t)
		}
	}
	return align, size
}
