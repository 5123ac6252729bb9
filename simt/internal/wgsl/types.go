package wgsl

import (
	"fmt"
	"slices"
)

type typeKind uint8

const (
	scalarKind typeKind = iota
	vectorKind
	atomicKind
	arrayKind
	structKind
	pointerKind
)

// A dataType is interned, so equal types are one pointer. It has two layouts:
// WGSL's in memory, and one without padding in registers.
type dataType struct {
	kind    typeKind
	name    string
	element *dataType
	length  int // of a vector or array; 0 for a runtime-sized array
	fields  []field
	space   string // of a pointer

	words, align int // in memory; a runtime-sized array counts one element
	scalars      int
	traits       traits
}

// traits are what a type holds, at any depth, that limits where it may be used.
type traits uint8

const (
	holdsBool traits = 1 << iota
	holdsAtomic
	holdsRuntimeArray
	holdsPointer
	holdsPackedArray // whose stride is no multiple of 16 bytes
)

type field struct {
	name         string
	typ          *dataType
	word, scalar int // where it starts in each layout
}

func (t *dataType) String() string { return t.name }

var (
	u32Type    = &dataType{name: "u32", words: 1, align: 1, scalars: 1}
	boolType   = &dataType{name: "bool", words: 1, align: 1, scalars: 1, traits: holdsBool}
	voidType   = &dataType{kind: structKind, name: "nothing"}
	atomicType = &dataType{kind: atomicKind, name: "atomic<u32>", words: 1, align: 1, scalars: 1, traits: holdsAtomic}

	u32Shapes, boolShapes = shapesOf(u32Type), shapesOf(boolType)
)

// shapesOf returns a scalar and its vectors, by number of components.
func shapesOf(scalar *dataType) [5]*dataType {
	shapes := [5]*dataType{1: scalar}
	for n := 2; n <= 4; n++ {
		shapes[n] = &dataType{
			kind: vectorKind, name: fmt.Sprintf("vec%d<%s>", n, scalar), element: scalar, length: n,
			words: n, align: roundUp(n, 2), scalars: n, traits: scalar.traits,
		}
	}
	return shapes
}

// shaped returns the scalar or vector of n components.
func shaped(scalar *dataType, n int) *dataType {
	if scalar == boolType {
		return boolShapes[n]
	}
	return u32Shapes[n]
}

// component returns the scalar of a scalar or vector, and nil of anything else.
func (t *dataType) component() *dataType {
	switch t.kind {
	case scalarKind:
		return t
	case vectorKind:
		return t.element
	default:
		return nil
	}
}

func (t *dataType) stride() int { return roundUp(t.element.words, t.element.align) }

// scalarWords appends where each scalar lies in memory, if t starts at word.
func (t *dataType) scalarWords(words []int, word int) []int {
	switch t.kind {
	case vectorKind, arrayKind:
		for i := range t.length {
			words = t.element.scalarWords(words, word+i*t.stride())
		}
	case structKind:
		for _, f := range t.fields {
			words = f.typ.scalarWords(words, word+f.word)
		}
	default:
		words = append(words, word)
	}
	return words
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

// forbid refuses a type that has any of the traits.
func (t *dataType) forbid(traits traits, line int, role string) {
	if t.traits&traits != 0 {
		refuse(line, "%s cannot be %s", t, role)
	}
}

// mustBeValue refuses a type that cannot be held in registers.
func (t *dataType) mustBeValue(line int) {
	t.forbid(holdsAtomic|holdsRuntimeArray|holdsPointer, line, "used as a value")
	if t.scalars > maxRegisters {
		refuse(line, "%s is too large to be a value", t)
	}
}

// findType returns nil if e is a name, but not of a type.
func (c *checker) findType(e *expr) *dataType {
	if e.kind != nameExpr {
		refuse(e.line, "expected a type")
	}
	if s := c.lookup(e); s != nil {
		return s.typ
	}
	switch arity := len(e.args); {
	case e.text == "u32":
		return u32Type
	case e.text == "bool":
		return boolType
	case e.text == "vec2u", e.text == "vec3u", e.text == "vec4u":
		return u32Shapes[e.text[3]-'0']
	case vectorLength(e.text) > 0 && arity == 1:
		scalar := c.typeOf(e.args[0])
		if scalar.kind != scalarKind {
			refuse(e.line, "a vector cannot hold %s", scalar)
		}
		return shaped(scalar, vectorLength(e.text))
	case e.text == "atomic" && arity == 1 && c.typeOf(e.args[0]) == u32Type:
		return atomicType
	case e.text == "array" && arity == 1:
		return c.arrayOf(c.typeOf(e.args[0]), 0, e.line)
	case e.text == "array" && arity == 2:
		length := c.constantWord(e.args[1])
		if length == 0 || length > maxTypeWords {
			refuse(e.line, "an array cannot have %d elements", length)
		}
		return c.arrayOf(c.typeOf(e.args[0]), int(length), e.line)
	case e.text == "ptr" && arity == 2:
		return c.pointerTo(c.typeOf(e.args[1]), keyword(e.args[0]))
	}
	return nil
}

func (c *checker) typeOf(e *expr) *dataType {
	t := c.findType(e)
	if t == nil {
		refuse(e.line, "'%s' is no supported type", e.text)
	}
	return t
}

func vectorLength(name string) int {
	if name == "vec2" || name == "vec3" || name == "vec4" {
		return int(name[3] - '0')
	}
	return 0
}

// keyword returns a bare name such as an address space.
func keyword(e *expr) string {
	if e.kind != nameExpr {
		refuse(e.line, "expected a name")
	}
	return e.text
}

// A derivation identifies an array or, with a space, a pointer.
type derivation struct {
	element *dataType
	length  int
	space   string
}

func (c *checker) arrayOf(element *dataType, length, line int) *dataType {
	key := derivation{element: element, length: length}
	if t := c.derived[key]; t != nil {
		return t
	}
	element.forbid(holdsRuntimeArray|holdsPointer, line, "an array's element")
	t := &dataType{kind: arrayKind, element: element, length: length, align: element.align, traits: element.traits}
	if length > maxTypeWords/t.stride() {
		refuse(line, "the array is too large")
	}
	t.words, t.scalars = max(length, 1)*t.stride(), length*element.scalars
	t.name = fmt.Sprintf("array<%s, %d>", element, length)
	if length == 0 {
		t.name = fmt.Sprintf("array<%s>", element)
		t.traits |= holdsRuntimeArray
	}
	if t.stride()%4 != 0 {
		t.traits |= holdsPackedArray
	}
	c.derived[key] = t
	return t
}

func (c *checker) pointerTo(element *dataType, space string) *dataType {
	key := derivation{element: element, space: space}
	if c.derived[key] == nil {
		c.derived[key] = &dataType{
			kind: pointerKind, name: fmt.Sprintf("ptr<%s, %s>", space, element), element: element, space: space,
			scalars: 1, traits: holdsPointer,
		}
	}
	return c.derived[key]
}

func (c *checker) structOf(d *decl) *dataType {
	if len(d.members) == 0 {
		refuse(d.line, "struct %s has no members", d.name)
	}
	t := &dataType{kind: structKind, name: d.name}
	for _, m := range d.members {
		attributes(m)
		typ := c.typeOf(m.typ)
		typ.forbid(holdsPointer, m.line, "a member")
		switch {
		case typ.kind == structKind:
			refuse(m.line, "a struct within a struct is not supported")
		case t.traits&holdsRuntimeArray != 0:
			refuse(m.line, "a runtime-sized array must be the last member")
		case t.field(m.name) != nil:
			refuse(m.line, "'%s' is declared twice", m.name)
		case t.words+typ.words > maxTypeWords:
			refuse(m.line, "the struct is too large")
		}
		f := field{m.name, typ, roundUp(t.words, typ.align), t.scalars}
		t.fields = append(t.fields, f)
		t.words, t.scalars = f.word+typ.words, f.scalar+typ.scalars
		t.align, t.traits = max(t.align, typ.align), t.traits|typ.traits
	}
	t.words = roundUp(t.words, t.align)
	return t
}

func (t *dataType) field(name string) *field {
	if i := slices.IndexFunc(t.fields, func(f field) bool { return f.name == name }); i >= 0 {
		return &t.fields[i]
	}
	return nil
}
