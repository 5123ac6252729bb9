package wgsl

import (
	"maps"
	"slices"
	"strings"
)

// A builtin lowers calls of one predeclared function. It returns a value without
// a type if there is no overload for the arguments.
type builtin struct {
	arity int
	lower func(c *checker, call *expr, args []value) value
}

var builtins = map[string]builtin{}

// The tables cannot be joined by an initializer, since they refer to this map through the checker.
func init() {
	for _, table := range []map[string]builtin{
		logicalBuiltins(), numericBuiltins(), geometricBuiltins(), bitBuiltins(), packingBuiltins(), memoryBuiltins(), subgroupBuiltins(),
	} {
		maps.Copy(builtins, table)
	}
}

func (c *checker) builtin(call *expr) value {
	name := call.x.text
	b, ok := builtins[name]
	switch {
	case !ok && (strings.HasPrefix(name, "texture") || strings.HasPrefix(name, "dpd") || strings.HasPrefix(name, "fwidth")):
		unsupported(call.line, name)
	case !ok:
		c.unknown("function or type", call.x)
	case name == "subgroupBallot" && len(call.args) == 0: // wgpu's form
		call = &expr{line: call.line, x: call.x, args: []*expr{{kind: literalExpr, line: call.line, text: "true"}}}
	}
	arity(call, b.arity)
	inSelect := c.inSelect
	c.inSelect = inSelect || name == "select"
	args := c.operands(call)
	c.inSelect = inSelect
	result := b.lower(c, call, slices.Clone(args))
	if result.typ == nil {
		mismatch(call.line, name, args...)
	}
	return result
}

// onComponents makes a builtin of a function on the scalars of arguments that are all of one type.
func onComponents(arity int, allowed scalarSet, f func(a alu, r []Reg) Reg) builtin {
	return builtin{arity, func(c *checker, _ *expr, args []value) value {
		if !c.alike(allowed, stageOf(args...), args) {
			return value{}
		}
		t := args[0].typ
		return c.mapped(t, func(r []Reg) Reg { return f(c.on(t.Scalar), r) }, args...)
	}}
}

// primitive makes a builtin of an opcode.
func primitive(arity int, allowed scalarSet, code opcode) builtin {
	return onComponents(arity, allowed, func(a alu, r []Reg) Reg { return a.do(code, r[0], r[arity-1]) })
}

// takes converts args to the types, and reports whether that could be done.
func (c *checker) takes(args []value, types ...*Type) bool {
	for i, t := range types {
		if !args[i].typ.isFlat() || args[i].typ.scalars != t.scalars || !c.unify(1<<t.Scalar, runStage, args[i:i+1]) {
			return false
		}
	}
	return true
}

func logicalBuiltins() map[string]builtin {
	return map[string]builtin{"all": folding(opAnd), "any": folding(opOr), "select": {3, lowerSelect}}
}

func folding(code opcode) builtin {
	return builtin{1, func(c *checker, _ *expr, args []value) value {
		if !c.alike(bools, runStage, args) {
			return value{}
		}
		result := args[0].regs[0]
		for _, r := range args[0].regs[1:] {
			result = c.on(Bool).do(code, result, r)
		}
		return single(boolType, result, args[0].stage)
	}}
}

func lowerSelect(c *checker, _ *expr, args []value) value {
	if !c.alike(anyScalar, stageOf(args...), args[:2]) || args[2].typ != boolType && args[2].typ != flat(Bool, args[0].typ.scalars) {
		return value{}
	}
	return c.mapped(args[0].typ, func(r []Reg) Reg { return c.choose(r[0], r[1], r[2]) }, args...)
}
