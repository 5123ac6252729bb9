package wgsl

import (
	"cmp"
	"math"
	"math/big"
)

// An abstract number has 64 bits, and never outlives the check. It stands in a
// Reg from firstAbstract down, so that one definition of each builtin serves
// constants and running code alike.
const firstAbstract = Reg(-1 << 30)

func (e *emitter) abstract(bits uint64) Reg {
	e.abstracts = append(e.abstracts, bits)
	return firstAbstract - Reg(len(e.abstracts)-1)
}

func (e *emitter) abstractInt(n int64) Reg { return e.abstract(uint64(n)) }

func (e *emitter) abstractFloat(x float64) Reg {
	if !isFinite(x) {
		e.undefined("a constant expression gives %v", x)
	}
	return e.abstract(math.Float64bits(x))
}

func isFinite(x float64) bool { return !math.IsInf(x, 0) && !math.IsNaN(x) }

// integer returns the value of an integer that is known.
func (e *emitter) integer(r Reg, s Scalar) (n int64, known bool) {
	if r <= firstAbstract {
		return int64(e.abstracts[firstAbstract-r]), true
	}
	w, known := e.known(r)
	if s == I32 {
		return int64(int32(w)), known
	}
	return int64(w), known
}

// real returns the value of any number that is a constant.
func (e *emitter) real(r Reg, s Scalar) float64 {
	switch s {
	case abstractFloat:
		return math.Float64frombits(e.abstracts[firstAbstract-r])
	case F32, F16:
		return float64(float(e.shared[^r]))
	default:
		n, _ := e.integer(r, s)
		return float64(n)
	}
}

func (e *emitter) foldAbstract(code opcode, s Scalar, a, b Reg) Reg {
	if s == abstractFloat {
		x, y := e.real(a, s), e.real(b, s)
		if code.compares() {
			return e.compared(code, cmp.Compare(x, y))
		}
		return e.abstractFloat(realFunctions[code](x, y))
	}
	x, _ := e.integer(a, s)
	y, _ := e.integer(b, U32) // a shift's count is concrete
	if code.compares() {
		return e.compared(code, cmp.Compare(x, y))
	}
	if y == 0 && (code == opDiv || code == opRem) {
		return a // which has been refused, unless it is skipped
	}
	exact := exactInteger(code, x, y)
	if !exact.IsInt64() {
		e.undefined("a constant expression overflows 64 bits")
	}
	return e.abstractInt(exact.Int64())
}

func (e *emitter) compared(code opcode, order int) Reg {
	return e.constant(truth([...]bool{opEqual: order == 0, opNotEqual: order != 0, opLess: order < 0, opLessEqual: order <= 0}[code]))
}

var bigOperations = map[opcode]func(z, x, y *big.Int) *big.Int{
	opAdd: (*big.Int).Add, opSub: (*big.Int).Sub, opMul: (*big.Int).Mul, opDiv: (*big.Int).Quo, opRem: (*big.Int).Rem,
	opAnd: (*big.Int).And, opOr: (*big.Int).Or, opXor: (*big.Int).Xor,
}

func exactInteger(code opcode, x, y int64) *big.Int {
	z := big.NewInt(x)
	switch code {
	case opMin:
		return z.SetInt64(min(x, y))
	case opMax:
		return z.SetInt64(max(x, y))
	case opNegate:
		return z.Neg(z)
	case opAbs:
		return z.Abs(z)
	case opShiftLeft:
		return z.Lsh(z, uint(min(y, 64)))
	case opShiftRight:
		return z.Rsh(z, uint(min(y, 64)))
	default:
		return bigOperations[code](z, z, big.NewInt(y))
	}
}
