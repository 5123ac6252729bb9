package wgsl

import (
	"slices"
	"strings"
)

// A value is the outcome of an expression: scalars in registers that nothing
// changes while it is in scope, or else a variable or a pointer to one.
type value struct {
	typ   *Type
	regs  []Reg
	place *place
	stage stage
}

// A stage is when an expression is evaluated. A let is of run time, though it is folded.
type stage uint8

const (
	runStage stage = iota
	overrideStage
	constStage
)

func stageOf(args ...value) stage {
	earliest := constStage
	for _, arg := range args {
		earliest = min(earliest, arg.stage)
	}
	return earliest
}

func (v value) isVariable() bool { return v.place != nil && v.typ.Kind != PointerKind }

func single(t *Type, r Reg, stage stage) value { return value{typ: t, regs: []Reg{r}, stage: stage} }

func (c *checker) zeroValue(t *Type, line int) value {
	t.mustBeValue(line)
	c.spend(t.scalars / 8)
	zero := Zero
	if t.Scalar.isAbstract() {
		zero = c.abstract(0)
	}
	return value{typ: t, regs: slices.Repeat([]Reg{zero}, t.scalars), stage: constStage}
}

// mapped makes each component of a result from those of args. A scalar among
// them serves every component.
func (c *checker) mapped(t *Type, f func(r []Reg) Reg, args ...value) value {
	c.spend(t.scalars)
	regs := make([]Reg, t.scalars+len(args))
	result, operands := value{typ: t, regs: regs[:t.scalars:t.scalars], stage: stageOf(args...)}, regs[t.scalars:]
	for i := range result.regs {
		for j, arg := range args {
			operands[j] = arg.regs[i%len(arg.regs)]
		}
		result.regs[i] = f(operands)
	}
	if result.stage == constStage && concreteFloats.has(t.Scalar) && !c.finite(result) && c.finite(args...) {
		c.undefined("a constant expression gives no finite %s", t.Scalar)
	}
	return result
}

func (c *checker) finite(constants ...value) bool {
	return !slices.ContainsFunc(constants, func(v value) bool {
		return slices.ContainsFunc(v.regs, func(r Reg) bool { return !isFinite(c.real(r, v.typ.Scalar)) })
	})
}

// withScalar returns the type like t, a scalar, vector, matrix or array of those,
// that holds s; or nil.
func (c *checker) withScalar(t *Type, s Scalar) *Type {
	if t.Scalar == s {
		return t
	}
	if t.Kind != ArrayKind {
		return t.shape().of(s)
	}
	if element := c.withScalar(t.Element, s); element != nil {
		return c.arrayOf(element, t.Length, 0, c.line)
	}
	return nil
}

// cast converts each scalar of v.
func (c *checker) cast(v value, to Scalar) value {
	if v.typ.Scalar == to {
		return v
	}
	return c.mapped(c.withScalar(v.typ, to), func(r []Reg) Reg { return c.on(to).cast(r[0], v.typ.Scalar) }, v)
}

// concrete gives an abstract value its default type.
func (c *checker) concrete(v value) value {
	if v.typ.isAbstractPair() {
		return c.castPair(v, F32)
	}
	return c.cast(v, v.typ.Scalar.concrete())
}

// convert returns v as a t, which it must be unless it is abstract.
func (c *checker) convert(v value, t *Type, line int) value {
	if v.typ.isAbstractPair() && t.Kind == StructKind && concreteFloats.has(t.Fields[0].Type.Scalar) {
		v = c.castPair(v, t.Fields[0].Type.Scalar)
	}
	if v.typ == t {
		return v
	}
	if from := v.typ.Scalar; !from.isAbstract() || !from.becomes(t.Scalar) || c.withScalar(v.typ, t.Scalar) != t {
		refuse(line, "expected %s, found %s", t, v.typ)
	}
	c.line = line
	return c.cast(v, t.Scalar)
}

// unify converts args to the first of the allowed scalars that all can become.
// Only at constStage may that be abstract. It reports whether there is one.
func (c *checker) unify(allowed scalarSet, stage stage, args []value) bool {
	for s := abstractInt; s <= Bool; s++ {
		if !allowed.has(s) || s.isAbstract() && stage != constStage ||
			slices.ContainsFunc(args, func(v value) bool { return !v.typ.Scalar.becomes(s) }) {
			continue
		}
		for i, arg := range args {
			args[i] = c.cast(arg, s)
		}
		return true
	}
	return false
}

// alike is unify for scalars or vectors of one length.
func (c *checker) alike(allowed scalarSet, stage stage, args []value) bool {
	differs := func(v value) bool { return !v.typ.isFlat() || v.typ.scalars != args[0].typ.scalars }
	return !slices.ContainsFunc(args, differs) && c.unify(allowed, stage, args)
}

// mismatch refuses an operator or a builtin for the types of its operands.
func mismatch(line int, name string, args ...value) {
	const most = 17
	var types []string
	for _, arg := range args[:min(len(args), most)] {
		types = append(types, arg.typ.Name)
	}
	refuse(line, "%s does not apply to (%s)", name, strings.Join(types, ", "))
}
