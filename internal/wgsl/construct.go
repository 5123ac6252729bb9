package wgsl

import "slices"

// inferType completes a vector, matrix or array that was named without a template.
func (c *checker) inferType(name *expr, args []value) *Type {
	shape, isGeneric := generics[name.text]
	allowed := anyScalar
	if shape.columns > 1 {
		allowed = floats
	}
	switch {
	case !isGeneric && len(args) > 0:
		if !c.unify(allowed, stageOf(args...), args) { // structs have no scalar, but may have abstract members
			args[0] = c.concrete(args[0])
		}
		return c.arrayOf(args[0].typ, len(args), 0, name.line)
	case len(args) == 0 && shape.columns == 1:
		return shape.of(abstractInt)
	case len(args) == 0 || !c.unify(allowed, stageOf(args...), args):
		mismatch(name.line, name.text, args...)
	}
	return shape.of(args[0].typ.Scalar)
}

func (c *checker) construct(t *Type, args []value, line int) value {
	if len(args) == 0 {
		return c.zeroValue(t, line)
	}
	t.mustBeValue(line)
	if from := args[0].typ; len(args) == 1 && t.Kind <= MatrixKind && from.Kind == t.Kind && from.shape() == t.shape() {
		return c.cast(args[0], t.Scalar)
	}
	c.spend(t.scalars / 8)
	result := value{typ: t, stage: stageOf(args...)}
	for i, arg := range args {
		part := partOf(t, i, args)
		if part == nil || len(result.regs) >= t.scalars {
			mismatch(line, t.Name, args...)
		}
		result.regs = append(result.regs, c.convert(arg, part, line).regs...)
	}
	if t.Kind == VectorKind && len(result.regs) == 1 {
		result.regs = slices.Repeat(result.regs, t.scalars)
	}
	if len(result.regs) != t.scalars {
		mismatch(line, t.Name, args...)
	}
	return result
}

// partOf returns the type that t's constructor wants of args[i], or nil.
func partOf(t *Type, i int, args []value) *Type {
	switch {
	case t.Kind == VectorKind && args[i].typ.isFlat():
		return flat(t.Scalar, args[i].typ.scalars)
	case t.Kind == MatrixKind && args[0].typ.Kind == ScalarKind:
		return t.Element.Element
	case t.Kind == MatrixKind || t.Kind == ArrayKind:
		return t.Element
	case i < len(t.Fields):
		return t.Fields[i].Type
	}
	return nil
}
