package wgsl

import (
	"fmt"
	"strings"
)

// A shape is that of a scalar (1 by 1), a vector (1 column) or a matrix.
type shape struct{ columns, rows int }

func (t *Type) shape() shape {
	if t.Kind == MatrixKind {
		return shape{t.Length, t.Element.Length}
	}
	return shape{1, t.scalars}
}

// of returns nil for a matrix of anything but floats.
func (s shape) of(scalar Scalar) *Type { return shapedTypes[scalar][s.columns][s.rows] }

// flat returns the scalar or vector of n components.
func flat(scalar Scalar, n int) *Type { return shape{1, n}.of(scalar) }

func (s shape) generic() string {
	if s.columns == 1 {
		return fmt.Sprintf("vec%d", s.rows)
	}
	return fmt.Sprintf("mat%dx%d", s.columns, s.rows)
}

var (
	shapedTypes = makeShapedTypes()
	// generics are vec2 to mat4x4, and namedTypes all that need no template.
	generics, namedTypes = nameShapedTypes()

	boolType, u32Type, i32Type = flat(Bool, 1), flat(U32, 1), flat(I32, 1)

	voidType    = &Type{Kind: StructKind, Name: "nothing"}
	atomicTypes = map[*Type]*Type{u32Type: newAtomic(U32), i32Type: newAtomic(I32)}
)

func makeShapedTypes() (types [Bool + 1][5][5]*Type) {
	for s := abstractInt; s <= Bool; s++ {
		scalar := &Type{Name: s.String(), Scalar: s, Size: s.Size(), Align: s.Size(), scalars: 1}
		scalar.traits = map[Scalar]traits{Bool: holdsBool, F16: holdsF16}[s]
		types[s][1][1] = scalar
		for rows := 2; rows <= 4; rows++ {
			vector := repeated(VectorKind, fmt.Sprintf("vec%d<%s>", rows, s), scalar, rows)
			vector.Align *= roundUp(rows, 2)
			types[s][1][rows] = vector
			for columns := 2; columns <= 4 && floats.has(s); columns++ {
				types[s][columns][rows] = repeated(MatrixKind, fmt.Sprintf("mat%dx%d<%s>", columns, rows, s), vector, columns)
			}
		}
	}
	return types
}

func repeated(kind Kind, name string, element *Type, length int) *Type {
	t := &Type{
		Kind: kind, Name: name, Scalar: element.Scalar, Element: element, Length: length,
		Align: element.Align, scalars: length * element.scalars, nesting: element.nesting + 1, traits: element.traits,
	}
	t.Size = max(length, 1) * t.Stride()
	return t
}

func nameShapedTypes() (map[string]shape, map[string]*Type) {
	shapes, types := map[string]shape{}, map[string]*Type{}
	for s := I32; s <= Bool; s++ {
		types[s.String()] = flat(s, 1)
	}
	for columns := 1; columns <= 4; columns++ {
		for rows := 2; rows <= 4; rows++ {
			s := shape{columns, rows}
			shapes[s.generic()] = s
			for suffix, scalar := range suffixes {
				if t := s.of(scalar); t != nil {
					types[s.generic()+string(rune(suffix))] = t
				}
			}
		}
	}
	return shapes, types
}

// suffixes end both literals and the short names of types.
var suffixes = map[byte]Scalar{'i': I32, 'u': U32, 'f': F32, 'h': F16}

func newAtomic(s Scalar) *Type {
	return &Type{Kind: AtomicKind, Name: fmt.Sprintf("atomic<%s>", s), Scalar: s, Size: 4, Align: 4, scalars: 1, traits: holdsAtomic}
}

// isHandle reports whether a name is that of a texture or sampler type.
func isHandle(name string) bool {
	return strings.HasPrefix(name, "texture_") || name == "sampler" || name == "sampler_comparison" || name == "binding_array"
}
