package wgsl

func subgroupBuiltins() map[string]builtin {
	table := map[string]builtin{
		"subgroupBallot": {1, lowerBallot}, "subgroupElect": {0, lowerElect}, "subgroupBarrier": {0, lowerSubgroupBarrier},

		"subgroupAll": reduction(bools, opAnd, AllLanes), "subgroupAny": reduction(bools, opOr, AllLanes),
		"subgroupAnd": reduction(integers, opAnd, AllLanes), "subgroupOr": reduction(integers, opOr, AllLanes),
		"subgroupXor": reduction(integers, opXor, AllLanes),
		"subgroupMin": reduction(numbers, opMin, AllLanes), "subgroupMax": reduction(numbers, opMax, AllLanes),
		"subgroupAdd": reduction(numbers, opAdd, AllLanes), "subgroupMul": reduction(numbers, opMul, AllLanes),

		"subgroupExclusiveAdd": reduction(numbers, opAdd, LanesBelow), "subgroupInclusiveAdd": reduction(numbers, opAdd, LanesUpTo),
		"subgroupExclusiveMul": reduction(numbers, opMul, LanesBelow), "subgroupInclusiveMul": reduction(numbers, opMul, LanesUpTo),

		"subgroupShuffle": shuffleBy(FromLane), "subgroupShuffleXor": shuffleBy(FromXor),
		"subgroupShuffleUp": shuffleBy(FromBelow), "subgroupShuffleDown": shuffleBy(FromAbove),
		"subgroupBroadcast": shuffleBy(FromUniform), "subgroupBroadcastFirst": fixedShuffle(FromFirst, 0),

		"quadBroadcast": shuffleBy(FromQuad),
		"quadSwapX":     fixedShuffle(FromXor, 1), "quadSwapY": fixedShuffle(FromXor, 2), "quadSwapDiagonal": fixedShuffle(FromXor, 3),
	}
	for name, b := range table {
		table[name] = builtin{b.arity, func(c *checker, call *expr, args []value) value {
			c.useSubgroups(call.line)
			return b.lower(c, call, args)
		}}
	}
	return table
}

func lowerBallot(c *checker, _ *expr, args []value) value {
	if args[0].typ != boolType {
		return value{}
	}
	dst := c.allocate(4)
	c.emit(&Ballot{dst, args[0].regs[0]})
	return value{typ: flat(U32, 4), regs: c.consecutive(dst, 4)}
}

// lowerSubgroupBarrier takes what only wgpu has. On Vulkan it orders no memory, so here it does nothing.
func lowerSubgroupBarrier(c *checker, call *expr, _ []value) value {
	c.noteHazard(call.line, "subgroupBarrier is not WGSL, and on Vulkan it does not order workgroup memory: use workgroupBarrier")
	return value{typ: voidType}
}

func lowerElect(c *checker, _ *expr, _ []value) value {
	below := c.allocate(1)
	c.emit(&Reduce{Op: Op{opAdd, U32}, Span: LanesBelow, Dst: below, Src: c.constant(1)})
	return single(boolType, c.on(U32).do(opEqual, below, Zero), runStage)
}

// acrossLanes emits an instruction for each component of v. It is given the scalar that registers hold.
func (c *checker) acrossLanes(v value, instr func(held alu, dst, src Reg) Instr) value {
	a, held := c.on(v.typ.Scalar), c.on(v.typ.Scalar)
	if a.scalar == F16 {
		held.scalar = F32
	}
	regs := make([]Reg, len(v.regs))
	for i, src := range v.regs {
		dst := c.allocate(1)
		c.emit(instr(held, dst, src))
		regs[i] = a.cast(dst, held.scalar)
	}
	return value{typ: v.typ, regs: regs}
}

func reduction(allowed scalarSet, code opcode, span Span) builtin {
	return builtin{1, func(c *checker, _ *expr, args []value) value {
		if !c.alike(allowed, runStage, args) || allowed == bools && args[0].typ != boolType {
			return value{}
		}
		return c.acrossLanes(args[0], func(held alu, dst, src Reg) Instr {
			identity, _ := c.known(held.whole(int64(truth(code == opMul))))
			return &Reduce{Op{code, held.scalar}, span, identity, dst, src}
		})
	}}
}

func (c *checker) shuffle(call *expr, route Route, args []value, operand Reg) value {
	if !c.alike(numbers, runStage, args[:1]) {
		return value{}
	}
	return c.acrossLanes(args[0], func(_ alu, dst, src Reg) Instr { return &Shuffle{route, dst, src, operand, call.line} })
}

func shuffleBy(route Route) builtin {
	return builtin{2, func(c *checker, call *expr, args []value) value {
		if args[1].typ.Kind != ScalarKind || !c.unify(concreteIntegers, runStage, args[1:]) {
			return value{}
		}
		return c.shuffle(call, route, args, args[1].regs[0])
	}}
}

func fixedShuffle(route Route, operand uint32) builtin {
	return builtin{1, func(c *checker, call *expr, args []value) value {
		return c.shuffle(call, route, args, c.constant(operand))
	}}
}
