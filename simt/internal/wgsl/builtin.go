package wgsl

import (
	"slices"
	"strings"
)

var (
	bitFunctions = map[string]Op{
		"countOneBits": opOnes, "countLeadingZeros": opLeadingZeros, "countTrailingZeros": opTrailingZeros,
		"firstLeadingBit": opFirstLeading, "firstTrailingBit": opFirstTrailing, "reverseBits": opReverse,
	}
	updates = map[string]Op{
		"atomicAdd": opAdd, "atomicSub": opSub, "atomicMin": opMin, "atomicMax": opMax,
		"atomicAnd": opAnd, "atomicOr": opOr, "atomicXor": opXor, "atomicExchange": opSecond,
	}
	barriers = map[string]BarrierScope{
		"workgroupBarrier": WorkgroupBarrier, "storageBarrier": StorageBarrier, "subgroupBarrier": SubgroupBarrier,
	}
	reductions = map[string]Reduce{
		"subgroupAdd": {Op: opAdd}, "subgroupMin": {Op: opMin}, "subgroupMax": {Op: opMax},
		"subgroupAnd": {Op: opAnd}, "subgroupOr": {Op: opOr}, "subgroupXor": {Op: opXor},
		"subgroupAll": {Op: opAnd}, "subgroupAny": {Op: opOr},
		"subgroupExclusiveAdd": {Op: opAdd, Span: LanesBelow}, "subgroupInclusiveAdd": {Op: opAdd, Span: LanesUpTo},
	}
	routes = map[string]Route{
		"subgroupShuffle": FromLane, "subgroupBroadcast": FromUniform, "subgroupBroadcastFirst": FromFirst,
		"subgroupShuffleUp": FromBelow, "subgroupShuffleDown": FromAbove, "subgroupShuffleXor": FromXor,
	}
)

func (c *checker) builtin(e *expr) value {
	name := e.x.text
	if strings.HasPrefix(name, "subgroup") {
		c.useSubgroups(e.line)
	}
	if name != "atomicLoad" && strings.HasPrefix(name, "atomic") || strings.HasSuffix(name, "Barrier") || name == "workgroupUniformLoad" {
		c.effects++
	}
	if scope, ok := barriers[name]; ok {
		arity(e, 0)
		c.emit(&Barrier{scope, e.line})
		return value{typ: voidType}
	}
	if op, ok := bitFunctions[name]; ok {
		arity(e, 1)
		return c.unsigned(e.args, c.applying(op))
	}
	if op, ok := updates[name]; ok {
		arity(e, 2)
		update := &Update{Op: op, At: c.atomic(e.args[0]), Src: c.scalar(e.args[1], u32Type), Dst: c.allocate(1)}
		c.emit(update)
		return value{typ: u32Type, regs: []Reg{update.Dst}}
	}
	if reduce, ok := reductions[name]; ok {
		return c.reduce(e, reduce)
	}
	if route, ok := routes[name]; ok {
		return c.shuffle(e, route)
	}
	switch name {
	case "min":
		arity(e, 2)
		return c.unsigned(e.args, c.applying(opMin))
	case "max":
		arity(e, 2)
		return c.unsigned(e.args, c.applying(opMax))
	case "clamp":
		arity(e, 3)
		return c.unsigned(e.args, func(r ...Reg) Reg { return c.compute(opMin, c.compute(opMax, r[0], r[1]), r[2]) })
	case "select":
		return c.selectBuiltin(e)
	case "all":
		return c.fold(e, opAnd)
	case "any":
		return c.fold(e, opOr)
	case "extractBits", "insertBits":
		return c.bitField(e)
	case "arrayLength":
		arity(e, 1)
		array := c.pointee(e.args[0])
		if array.typ.kind != arrayKind || array.typ.length > 0 {
			refuse(e.line, "arrayLength needs a runtime-sized array")
		}
		return value{typ: u32Type, regs: []Reg{c.length(array)}}
	case "atomicLoad":
		arity(e, 1)
		load := &Load{From: c.atomic(e.args[0]), Dst: c.allocate(1)}
		c.emit(load)
		return value{typ: u32Type, regs: []Reg{load.Dst}}
	case "atomicStore":
		arity(e, 2)
		c.emit(&Store{c.atomic(e.args[0]), c.scalar(e.args[1], u32Type)})
		return value{typ: voidType}
	case "workgroupUniformLoad":
		return c.uniformLoad(e)
	case "subgroupBallot":
		arity(e, 1)
		ballot := &Ballot{Src: c.scalar(e.args[0], boolType), Dst: c.allocate(4)}
		c.emit(ballot)
		return value{typ: u32Shapes[4], regs: consecutive(ballot.Dst, 4)}
	}
	refuse(e.line, "'%s' is no supported function or type", name)
	return value{}
}

// alike evaluates arguments that must be scalars or vectors of one type.
func (c *checker) alike(exprs []*expr) []value {
	args := make([]value, len(exprs))
	for i, e := range exprs {
		args[i] = c.operand(e)
		args[i].mustBe(args[0].typ, e.line)
	}
	if args[0].typ.component() == nil {
		refuse(exprs[0].line, "expected a scalar or a vector, found %s", args[0].typ)
	}
	if !slices.ContainsFunc(args, func(v value) bool { return !v.untyped }) {
		args[0].mustBeTyped(exprs[0].line)
	}
	return args
}

// unsignedAlike is alike for u32 and its vectors.
func (c *checker) unsignedAlike(exprs []*expr) []value {
	args := c.alike(exprs)
	args[0].mustBe(u32Shapes[len(args[0].regs)], exprs[0].line)
	return args
}

func (c *checker) unsigned(exprs []*expr, f func(...Reg) Reg) value {
	args := c.unsignedAlike(exprs)
	return c.mapped(args[0].typ, f, args...)
}

func (c *checker) selectBuiltin(e *expr) value {
	arity(e, 3)
	args := append(c.alike(e.args[:2]), c.operand(e.args[2]))
	if args[2].typ != boolType {
		args[2].mustBe(boolShapes[len(args[0].regs)], e.line)
	}
	return c.mapped(args[0].typ, func(r ...Reg) Reg { return c.choose(r[0], r[1], r[2]) }, args...)
}

// fold combines the components of a vector of bool.
func (c *checker) fold(e *expr, op Op) value {
	arity(e, 1)
	v := c.alike(e.args)[0]
	v.mustBe(boolShapes[len(v.regs)], e.line)
	result := v.regs[0]
	for _, r := range v.regs[1:] {
		result = c.compute(op, result, r)
	}
	return value{typ: boolType, regs: []Reg{result}, constant: v.constant}
}

func (c *checker) bitField(e *expr) value {
	words := 1
	if e.x.text == "insertBits" {
		words = 2
	}
	arity(e, words+2)
	args := append(c.unsignedAlike(e.args[:words]), c.typed(e.args[words], u32Type), c.typed(e.args[words+1], u32Type))
	offset := args[words].regs[0]
	mask := c.compute(opFieldMask, offset, args[words+1].regs[0])
	return c.mapped(args[0].typ, func(r ...Reg) Reg {
		if words == 1 {
			return c.compute(opShiftRight, c.compute(opAnd, r[0], mask), offset)
		}
		field := c.compute(opAnd, c.compute(opShiftLeft, r[1], offset), mask)
		return c.compute(opOr, c.compute(opAndNot, r[0], mask), field)
	}, args...)
}

func (c *checker) pointee(e *expr) value {
	v := c.operand(e)
	if v.typ.kind != pointerKind {
		refuse(e.line, "expected a pointer, found %s", v.typ)
	}
	return value{typ: v.typ.element, place: v.place}
}

func (c *checker) atomic(e *expr) Address {
	v := c.pointee(e)
	v.mustBe(atomicType, e.line)
	at := v.place.Address
	at.Atomic, at.Line = true, e.line
	return at
}

func (c *checker) uniformLoad(e *expr) value {
	arity(e, 1)
	v := c.pointee(e.args[0])
	if v.place.Space != Workgroup {
		refuse(e.line, "workgroupUniformLoad reads workgroup memory")
	}
	c.emit(&Barrier{WorkgroupBarrier, e.line})
	v = c.load(v, e.line)
	c.emit(&Barrier{WorkgroupBarrier, e.line})
	return v
}

// acrossLanes emits an instruction for each component of v.
func (c *checker) acrossLanes(v value, instr func(dst, src Reg) Instr) value {
	regs := consecutive(c.allocate(len(v.regs)), len(v.regs))
	for i, dst := range regs {
		c.emit(instr(dst, v.regs[i]))
	}
	return value{typ: v.typ, regs: regs}
}

func (c *checker) reduce(e *expr, reduce Reduce) value {
	arity(e, 1)
	var v value
	if e.x.text == "subgroupAll" || e.x.text == "subgroupAny" {
		v = c.typed(e.args[0], boolType)
	} else {
		v = c.unsignedAlike(e.args)[0]
	}
	return c.acrossLanes(v, func(dst, src Reg) Instr { return &Reduce{reduce.Op, reduce.Span, dst, src} })
}

func (c *checker) shuffle(e *expr, route Route) value {
	arity(e, 2-int(truth(route == FromFirst)))
	v, operand := c.unsignedAlike(e.args[:1])[0], Zero
	if route != FromFirst {
		operand = c.scalar(e.args[1], u32Type)
	}
	return c.acrossLanes(v, func(dst, src Reg) Instr { return &Shuffle{route, dst, src, operand, e.line} })
}
