package wgsl

import (
	"fmt"
	"slices"
	"sort"
)

// A Kind is a family of types.
type Kind uint8

// The kinds.
const (
	ScalarKind Kind = iota
	VectorKind
	MatrixKind
	AtomicKind
	ArrayKind
	StructKind
	PointerKind
)

// A Type is interned, so equal types are one pointer. It has two layouts: WGSL's
// in memory, and one of a word for each scalar in registers.
type Type struct {
	Kind    Kind
	Name    string
	Scalar  Scalar // of all its parts; zero if it holds a struct or is a pointer
	Element *Type  // a component, a column, an element, or what is pointed to
	Length  int    // in Elements; 0 for a runtime-sized array
	Fields  []Field
	// Size and Align are in bytes. A runtime-sized array counts one element.
	Size, Align int

	scalars  int
	nesting  int
	traits   traits
	space    Space // of a pointer
	writable bool  // likewise
}

// A Field is a member of a struct.
type Field struct {
	Name   string
	Type   *Type
	Offset int // in bytes

	scalar  int   // its offset in registers
	builtin *expr // the attribute's argument, or nil
}

// traits are what a type holds, at any depth.
type traits uint8

const (
	holdsBool traits = 1 << iota
	holdsF16
	holdsAtomic
	holdsRuntimeArray
	holdsOverrideArray // whose length an override decides
	holdsPointer
	holdsPacked // an array or struct without the 16-byte spacing of a uniform buffer
)

func (t *Type) String() string { return t.Name }

// Stride is the distance in bytes between the Elements of t.
func (t *Type) Stride() int { return roundUp(t.Element.Size, t.Element.Align) }

// HoldsF16 reports whether any scalar of t is half a word.
func (t *Type) HoldsF16() bool { return t.traits&holdsF16 != 0 }

// RuntimeArray returns the runtime-sized array that t is or ends in, and where it starts; or nil.
func (t *Type) RuntimeArray() (array *Type, offset int) {
	switch {
	case t.traits&holdsRuntimeArray == 0:
		return nil, 0
	case t.Kind == StructKind:
		last := t.Fields[len(t.Fields)-1]
		return last.Type, last.Offset
	}
	return t, 0
}

// Locate returns the scalar at a byte offset, and the suffixes that select it, such as "[3].pos.x".
func (t *Type) Locate(offset int) (path string, scalar Scalar) {
	for t.Kind != ScalarKind && t.Kind != AtomicKind {
		if t.Kind == StructKind {
			f := t.Fields[sort.Search(len(t.Fields), func(i int) bool { return t.Fields[i].Offset > offset })-1]
			path, t, offset = path+"."+f.Name, f.Type, offset-f.Offset
			continue
		}
		i := offset / t.Stride()
		if t.Kind == VectorKind && i < t.Length {
			path += "." + "xyzw"[i:i+1]
		} else {
			path += fmt.Sprintf("[%d]", i)
		}
		t, offset = t.Element, offset%t.Stride()
	}
	return path, t.Scalar
}

// eachScalar visits the scalars of a t that starts at offset, in the order of their registers.
func (t *Type) eachScalar(offset int, visit func(offset int, scalar Scalar)) {
	switch t.Kind {
	case VectorKind, MatrixKind, ArrayKind:
		for i := range t.Length {
			t.Element.eachScalar(offset+i*t.Stride(), visit)
		}
	case StructKind:
		for _, f := range t.Fields {
			f.Type.eachScalar(offset+f.Offset, visit)
		}
	default:
		visit(offset, t.Scalar)
	}
}

func (t *Type) field(name string) *Field {
	if i := slices.IndexFunc(t.Fields, func(f Field) bool { return f.Name == name }); i >= 0 {
		return &t.Fields[i]
	}
	return nil
}

// addField places f after the others, taking that many bytes.
func (t *Type) addField(f Field, align, size int) {
	f.Offset, f.scalar = roundUp(t.Size, align), t.scalars
	t.Fields = append(t.Fields, f)
	t.Size, t.Align, t.scalars = f.Offset+size, max(t.Align, align), t.scalars+f.Type.scalars
	t.traits, t.nesting = t.traits|f.Type.traits, max(t.nesting, f.Type.nesting+1)
}

// isFlat reports whether t is a scalar or a vector.
func (t *Type) isFlat() bool { return t.Kind <= VectorKind }

// forbid refuses a type that has any of the traits.
func (t *Type) forbid(traits traits, line int, role string) {
	if t.traits&traits != 0 {
		refuse(line, "%s cannot be %s", t, role)
	}
}

// mustBeValue refuses a type that cannot be held in registers.
func (t *Type) mustBeValue(line int) {
	t.forbid(holdsAtomic|holdsRuntimeArray|holdsOverrideArray|holdsPointer, line, "used as a value")
	if t.scalars > maxRegisters {
		refuse(line, "%s is too large to be a value: the limit is %d scalars", t, maxRegisters)
	}
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }
