package array

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/sortkey"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/job"
)

// A Type is a kind of element. Its functions take elements in this machine's byte order.
type Type struct {
	name  string
	code  string // the end of a NumPy descriptor, such as "f4"
	kind  byte   // the start of the code
	width int    // in bytes
	word  int    // the bytes that a byte order applies to

	allocate func(t *Type, n int) vector
	// appendKey appends bytes that compare as the element does, as many for any element.
	appendKey func(key, element []byte, order sortkey.Order) []byte
	format    func(dst, element []byte) []byte // only for keyed vectors

	// These are nil for types that only binary files hold.
	parse    func(*Type, *text) (vector, error)
	parseOne func(word string, element []byte) error
	random   func(t *Type, n int) vector
}

var (
	int64Type, uint64Type, float64Type = numberType[int64]("int64"), numberType[uint64]("uint64"), numberType[float64]("float64")

	types = []*Type{
		numberType[int8]("int8"), numberType[int16]("int16"), numberType[int32]("int32"), int64Type,
		numberType[uint8]("uint8"), numberType[uint16]("uint16"), numberType[uint32]("uint32"), uint64Type,
		heldAs[uint16]("float16", job.Float16), numberType[float32]("float32"), float64Type,
		complexType(4), complexType(8), heldAs[uint8]("bool", job.Unsigned),
	}
)

// heldAs returns a type whose bits a K holds.
func heldAs[K lanesort.Number](name string, kind job.KeyKind) *Type {
	return &Type{
		name: name, code: fmt.Sprintf("%c%d", name[0], sizeOf[K]()), kind: name[0], width: sizeOf[K](), word: sizeOf[K](),
		allocate: func(t *Type, n int) vector { return numbers[K]{t, make([]K, n)} },
		appendKey: func(key, element []byte, order sortkey.Order) []byte {
			return appendNumberKey(key, element, kind, order)
		},
	}
}

func numberType[K lanesort.Number](name string) *Type {
	t := heldAs[K](name, keybits.KindOf[K]())
	t.parse, t.random = parseAs[K], randomNumbers[K]
	t.parseOne = func(word string, element []byte) error {
		value, err := parseNumber[K](word)
		copy(element, bytesOf([]K{value}))
		return err
	}
	return t
}

// ParseType finds a Type by NumPy's name, such as uint32, or a short one, such as u32.
func ParseType(name string) (*Type, error) {
	for _, t := range types {
		if name == t.name || name == fmt.Sprintf("%c%d", t.kind, 8*t.width) {
			return t, nil
		}
	}
	names := convert(types, func(t *Type) string { return t.name })
	return nil, fmt.Errorf("--type %q is not one of %s", name, strings.Join(names, ", "))
}

// aliases are NumPy's other spellings of a type. A C long is taken to have 64 bits.
var aliases = map[string]string{
	"?": "b1", "bool_": "b1", "bool8": "b1",
	"b": "i1", "byte": "i1", "B": "u1", "ubyte": "u1", "h": "i2", "short": "i2", "H": "u2", "ushort": "u2",
	"i": "i4", "intc": "i4", "I": "u4", "uintc": "u4",
	"l": "i8", "q": "i8", "p": "i8", "n": "i8", "int": "i8", "int_": "i8", "intp": "i8", "long": "i8", "longlong": "i8",
	"L": "u8", "Q": "u8", "P": "u8", "N": "u8", "uint": "u8", "uintp": "u8", "ulong": "u8", "ulonglong": "u8",
	"e": "f2", "half": "f2", "f": "f4", "single": "f4", "d": "f8", "double": "f8", "float": "f8", "float_": "f8",
	"F": "c8", "csingle": "c8", "D": "c16", "cdouble": "c16", "complex": "c16", "complex_": "c16",
}

var (
	timeCode   = regexp.MustCompile(`^(M8?|m8?|datetime64|timedelta64)(\[([1-9]\d{0,8})?([YMWDhms]|[munpfa]s)\])?$`)
	stringCode = regexp.MustCompile(`^([SaU])([1-9]\d{0,4})$`)
)

// describedType finds a Type by a NumPy descriptor without its byte order, or returns nil.
func describedType(code string) *Type {
	code = cmp.Or(aliases[code], code)
	if i := slices.IndexFunc(types, func(t *Type) bool { return t.code == code || t.name == code }); i >= 0 {
		return types[i]
	}
	if match := timeCode.FindStringSubmatch(code); match != nil {
		step, _ := strconv.ParseInt(cmp.Or(match[3], "1"), 10, 64)
		return timeType(code[0] == 'M' || code[0] == 'd', match[2], step, match[4])
	}
	if match := stringCode.FindStringSubmatch(code); match != nil {
		length, _ := strconv.Atoi(match[2])
		return stringType(match[1] == "U", length)
	}
	return nil
}

// Random returns n integers from the type's whole range, or floats from [0, 1).
// They are the same in every run.
func (o Options) Random(n int, budget Budget) (*Array, error) {
	if o.Type.random == nil {
		return nil, fmt.Errorf("--random does not make %s", o.Type.name)
	}
	if need := float64(n) * o.bytesPerElement(o.Type, budget); !budget.stretchesTo(need) {
		return nil, fmt.Errorf("--random sorts in memory, and %w", budget.shortOf(need))
	}
	return flat(o.Type.random(o.Type, n)), nil
}

func randomNumbers[K lanesort.Number](t *Type, n int) vector {
	random, v := rand.New(rand.NewPCG(1, 2)), make([]K, n)
	for i := range v {
		switch {
		case t.kind != 'f':
			v[i] = K(random.Uint64())
		case t.width == 4:
			v[i] = K(random.Float32())
		default:
			v[i] = K(random.Float64())
		}
	}
	return numbers[K]{t, v}
}
