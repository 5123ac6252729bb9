package wgsl

// A Scalar is a type of number, or bool. In a register a bool is 0 or 1, and an
// f16 is the f32 of the same value.
type Scalar uint8

// The scalars, in the order that an overload is preferred.
const (
	noScalar Scalar = iota
	abstractInt
	abstractFloat
	I32
	U32
	F32
	F16
	Bool
)

func (s Scalar) String() string {
	return [...]string{"nothing", "abstract-int", "abstract-float", "i32", "u32", "f32", "f16", "bool"}[s]
}

// Size is the scalar's bytes in memory.
func (s Scalar) Size() int {
	if s == F16 {
		return 2
	}
	return 4
}

func (s Scalar) isAbstract() bool { return s == abstractInt || s == abstractFloat }

// concrete returns what an abstract number becomes where nothing asks for another type.
func (s Scalar) concrete() Scalar {
	switch s {
	case abstractInt:
		return I32
	case abstractFloat:
		return F32
	default:
		return s
	}
}

// becomes reports whether s is converted without being asked.
func (s Scalar) becomes(to Scalar) bool {
	return s == to || s == abstractInt && numbers.has(to) || s == abstractFloat && floats.has(to)
}

type scalarSet uint8

const (
	bools            scalarSet = 1 << Bool
	concreteIntegers scalarSet = 1<<I32 | 1<<U32
	concreteFloats   scalarSet = 1<<F32 | 1<<F16
	integers                   = concreteIntegers | 1<<abstractInt
	floats                     = concreteFloats | 1<<abstractFloat
	numbers                    = integers | floats
	signedNumbers              = numbers &^ (1 << U32)
	anyScalar                  = numbers | bools
)

func (set scalarSet) has(s Scalar) bool { return set>>s&1 != 0 }
