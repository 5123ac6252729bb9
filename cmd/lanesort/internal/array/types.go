package array

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/job"
)

// A Type is a kind of element.
type Type struct {
	name     string
	kind     byte // as in a NumPy descriptor
	size     int  // bytes
	allocate func(n int) vector
	// These two are nil for types that only binary files hold.
	parse  func(*text) (vector, error)
	random func(n int) vector
}

var types = []*Type{
	numberType[int8]("int8"), numberType[int16]("int16"), numberType[int32]("int32"), numberType[int64]("int64"),
	numberType[uint8]("uint8"), numberType[uint16]("uint16"), numberType[uint32]("uint32"), numberType[uint64]("uint64"),
	{name: "float16", kind: 'f', size: 2, allocate: func(n int) vector { return make(halves, n) }},
	numberType[float32]("float32"), numberType[float64]("float64"),
	{name: "complex64", kind: 'c', size: 8, allocate: func(n int) vector { return make(complexes[float32], n) }},
	{name: "complex128", kind: 'c', size: 16, allocate: func(n int) vector { return make(complexes[float64], n) }},
	{name: "bool", kind: 'b', size: 1, allocate: func(n int) vector { return booleans{make([]uint8, n)} }},
}

func numberType[K lanesort.Number](name string) *Type {
	return &Type{
		name: name, kind: name[0], size: sizeOf[K](),
		allocate: func(n int) vector { return make(numbers[K], n) },
		parse:    func(t *text) (vector, error) { return parseAs[K](t, name) },
		random:   randomNumbers[K],
	}
}

// byCode finds a Type by the last part of its NumPy descriptor, such as "f4".
var byCode = map[string]*Type{}

func init() {
	for _, t := range types {
		byCode[t.code()] = t
	}
}

func (t *Type) code() string { return fmt.Sprintf("%c%d", t.kind, t.size) }

func typeOf(kind byte, size int) *Type { return byCode[(&Type{kind: kind, size: size}).code()] }

// ParseType finds a Type by NumPy's name, such as uint32, or a short one, such as u32.
func ParseType(name string) (*Type, error) {
	for _, t := range types {
		if name == t.name || name == fmt.Sprintf("%c%d", t.kind, 8*t.size) {
			return t, nil
		}
	}
	names := convert(types, func(t *Type) string { return t.name })
	return nil, fmt.Errorf("--type %q is not one of %s", name, strings.Join(names, ", "))
}

// Random returns n integers from the type's whole range, or floats from [0, 1).
// They are the same in every run.
func Random(t *Type, n int) (*Array, error) {
	if t.random == nil {
		return nil, fmt.Errorf("--random does not make %s", t.name)
	}
	return flat(t.random(n)), nil
}

func randomNumbers[K lanesort.Number](n int) vector {
	random, v := rand.New(rand.NewPCG(1, 2)), make(numbers[K], n)
	for i := range v {
		switch {
		case keybits.KindOf[K]() != job.Float:
			v[i] = K(random.Uint64())
		case sizeOf[K]() == 4:
			v[i] = K(random.Float32())
		default:
			v[i] = K(random.Float64())
		}
	}
	return v
}
