package wgsl

func memoryBuiltins() map[string]builtin {
	table := map[string]builtin{
		"arrayLength": {1, lowerArrayLength}, "workgroupUniformLoad": {1, lowerUniformLoad},
		"workgroupBarrier": barrier(WorkgroupBarrier), "storageBarrier": barrier(StorageBarrier),
		"textureBarrier": barrier(TextureBarrier),

		"atomicLoad": onAtomic(1, func(c *checker, _ *expr, at Address, t *Type, _ []value) value { return c.loadAtomic(at, t) }),
		"atomicStore": onAtomic(2, func(c *checker, _ *expr, at Address, _ *Type, operands []value) value {
			c.emit(&Store{at, operands[0].regs[0]})
			return value{typ: voidType}
		}),
		"atomicCompareExchangeWeak": onAtomic(3, func(c *checker, call *expr, at Address, t *Type, operands []value) value {
			dst := c.allocate(2)
			c.emit(&CompareExchange{At: at, Dst: dst, Expected: operands[0].regs[0], Src: operands[1].regs[0]})
			return c.pair(call.x.text, "old_value", single(t, dst, runStage), "exchanged", single(boolType, dst+1, runStage))
		}),
	}
	for name, code := range map[string]opcode{
		"atomicAdd": opAdd, "atomicSub": opSub, "atomicMin": opMin, "atomicMax": opMax,
		"atomicAnd": opAnd, "atomicOr": opOr, "atomicXor": opXor, "atomicExchange": opSecond,
	} {
		table[name] = onAtomic(2, func(c *checker, _ *expr, at Address, t *Type, operands []value) value {
			dst := c.allocate(1)
			c.emit(&Update{Op: Op{code, t.Scalar}, At: at, Dst: dst, Src: operands[0].regs[0]})
			return single(t, dst, runStage)
		})
	}
	return table
}

func (v value) pointsTo(kind Kind) bool {
	return v.typ.Kind == PointerKind && v.typ.Element.Kind == kind
}

func lowerArrayLength(c *checker, _ *expr, args []value) value {
	if p := args[0]; p.pointsTo(ArrayKind) && p.typ.Element.Length == 0 && p.typ.space == Storage {
		return single(u32Type, c.length(p.pointee()), runStage)
	}
	return value{}
}

func barrier(scope BarrierScope) builtin {
	return builtin{0, func(c *checker, call *expr, _ []value) value {
		c.effects++
		c.emit(&Barrier{scope, call.line})
		return value{typ: voidType}
	}}
}

// onAtomic makes a builtin of a function on an atomic of type t, and the arguments that follow it.
func onAtomic(arity int, lower func(c *checker, call *expr, at Address, t *Type, operands []value) value) builtin {
	return builtin{arity, func(c *checker, call *expr, args []value) value {
		if !args[0].pointsTo(AtomicKind) || !args[0].typ.space.InMemory() {
			return value{}
		}
		t := flat(args[0].typ.Element.Scalar, 1)
		if !c.takes(args[1:], []*Type{t, t}[:arity-1]...) {
			return value{}
		}
		c.effects += arity - 1
		return lower(c, call, c.atomicAddress(args[0].place, call.line), t, args[1:])
	}}
}

func (c *checker) atomicAddress(p *place, line int) Address {
	c.checkIndices(p)
	at := p.Address
	at.Atomic, at.Line = true, line
	return at
}

func (c *checker) loadAtomic(at Address, t *Type) value {
	dst := c.allocate(1)
	c.emit(&Load{dst, at})
	return single(t, dst, runStage)
}

func lowerUniformLoad(c *checker, call *expr, args []value) (v value) {
	p := args[0]
	if p.typ.Kind != PointerKind || p.typ.space != Workgroup {
		return value{}
	}
	c.effects++
	c.emit(&Barrier{WorkgroupBarrier, call.line})
	if p.pointsTo(AtomicKind) {
		v = c.loadAtomic(c.atomicAddress(p.place, call.line), flat(p.typ.Element.Scalar, 1))
	} else {
		v = c.load(p.pointee(), call.line)
	}
	c.emit(&Barrier{WorkgroupBarrier, call.line})
	return v
}
