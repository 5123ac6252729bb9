package wgsl

import "slices"

func geometricBuiltins() map[string]builtin {
	return map[string]builtin{
		"dot":      onVectors(2, numbers, 2, 4, func(a alu, v [][]Reg) []Reg { return []Reg{a.dot(v[0], v[1])} }),
		"length":   onVectors(1, floats, 1, 4, func(a alu, v [][]Reg) []Reg { return []Reg{a.length(v[0])} }),
		"distance": onVectors(2, floats, 1, 4, func(a alu, v [][]Reg) []Reg { return []Reg{a.length(a.zip(opSub, v[0], v[1]...))} }),

		"normalize": onVectors(1, floats, 2, 4, func(a alu, v [][]Reg) []Reg { return a.zip(opDiv, v[0], a.length(v[0])) }),
		"cross": onVectors(2, floats, 3, 3, func(a alu, v [][]Reg) []Reg {
			minor := func(i, j int) Reg { return a.determinant([]Reg{v[0][i], v[0][j], v[1][i], v[1][j]}, 2) }
			return []Reg{minor(1, 2), minor(2, 0), minor(0, 1)}
		}),
		"faceForward": onVectors(3, floats, 2, 4, func(a alu, v [][]Reg) []Reg {
			return a.zip(opMul, v[0], a.choose(a.whole(-1), a.whole(1), a.less(a.dot(v[1], v[2]), a.whole(0))))
		}),
		"reflect": onVectors(2, floats, 2, 4, func(a alu, v [][]Reg) []Reg {
			return a.zip(opSub, v[0], a.zip(opMul, v[1], a.mul(a.whole(2), a.dot(v[1], v[0])))...)
		}),
		"refract": {3, lowerRefract}, "transpose": {1, lowerTranspose}, "determinant": {1, lowerDeterminant},
	}
}

// onVectors makes a builtin of a function on whole arguments of one type, of that
// range of lengths. It returns a scalar or a vector.
func onVectors(arity int, allowed scalarSet, shortest, longest int, f func(a alu, v [][]Reg) []Reg) builtin {
	return builtin{arity, func(c *checker, _ *expr, args []value) value {
		stage := stageOf(args...)
		if n := args[0].typ.scalars; n < shortest || n > longest || !c.alike(allowed, stage, args) {
			return value{}
		}
		vectors := make([][]Reg, arity)
		for i, arg := range args {
			vectors[i] = arg.regs
		}
		a := c.on(args[0].typ.Scalar)
		regs := f(a, vectors)
		return value{typ: flat(a.scalar, len(regs)), regs: regs, stage: stage}
	}}
}

// zip combines a vector with another, or with a scalar.
func (a alu) zip(code opcode, x []Reg, y ...Reg) []Reg {
	result := make([]Reg, len(x))
	for i := range x {
		result[i] = a.do(code, x[i], y[i%len(y)])
	}
	return result
}

func (a alu) length(v []Reg) Reg {
	if len(v) == 1 {
		return a.apply(opAbs, v[0])
	}
	return a.apply(opSqrt, a.dot(v, v))
}

func lowerRefract(c *checker, call *expr, args []value) value {
	if args[2].typ.Kind != ScalarKind || !c.unify(floats, stageOf(args...), args) {
		return value{}
	}
	ratio := args[2].regs[0]
	result := onVectors(2, 1<<args[2].typ.Scalar, 2, 4, func(a alu, v [][]Reg) []Reg {
		zero, one, cosine := a.whole(0), a.whole(1), a.dot(v[1], v[0])
		k := a.sub(one, a.mul(a.mul(ratio, ratio), a.sub(one, a.mul(cosine, cosine))))
		along := a.add(a.mul(ratio, cosine), a.apply(opSqrt, a.do(opMax, k, zero)))
		regs, reflected := a.zip(opSub, a.zip(opMul, v[0], ratio), a.zip(opMul, v[1], along)...), a.less(k, zero)
		for i, r := range regs {
			regs[i] = a.choose(r, zero, reflected)
		}
		return regs
	}).lower(c, call, args[:2])
	result.stage = stageOf(args...)
	return result
}

func lowerTranspose(_ *checker, _ *expr, args []value) value {
	m := args[0]
	if m.typ.Kind != MatrixKind {
		return value{}
	}
	s := m.typ.shape()
	return value{typ: shape{s.rows, s.columns}.of(m.typ.Scalar), regs: transposed(m.regs, s.rows), stage: m.stage}
}

func lowerDeterminant(c *checker, _ *expr, args []value) value {
	m := args[0]
	if m.typ.Kind != MatrixKind || m.typ.Length != m.typ.Element.Length {
		return value{}
	}
	return single(m.typ.Element.Element, c.on(m.typ.Scalar).determinant(m.regs, m.typ.Length), m.stage)
}

// determinant expands an n by n matrix along its first column.
func (a alu) determinant(m []Reg, n int) (sum Reg) {
	if n == 1 {
		return m[0]
	}
	for row := range n {
		var minor []Reg
		for column := range slices.Chunk(m[n:], n) {
			minor = append(append(minor, column[:row]...), column[row+1:]...)
		}
		if term := a.mul(m[row], a.determinant(minor, n-1)); row == 0 {
			sum = term
		} else {
			sum = a.do([2]opcode{opAdd, opSub}[row%2], sum, term)
		}
	}
	return sum
}
