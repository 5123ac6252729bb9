package wgsl

import "slices"

// maxInlined is the most instructions of a function that is lowered again at each call.
const maxInlined = 40

// isArithmetic reports whether f is short, and only computes its result. To call such
// a function would take longer than its body does.
func (f *function) isArithmetic() bool {
	end := len(f.Body) - 1 - f.result().scalars // of all but the return statement
	if f.Result == nil || end < 0 || len(f.Body) > maxInlined || f.Body[len(f.Body)-1] != Instr(Return) {
		return false
	}
	for i, instr := range f.Body[end : len(f.Body)-1] {
		if store, ok := instr.(*Store); !ok || store.To != (Address{Offset: uint32(f.first) + uint32(i), Index: Zero}) {
			return false
		}
	}
	return !slices.ContainsFunc(f.Body[:end], func(instr Instr) bool {
		switch instr.(type) {
		case *Compute, *Select, *Copy, *Inlined:
			return false
		}
		return true
	})
}

// inline emits the body of an arithmetic function, and returns the registers of its result.
func (e *emitter) inline(f *function, args []Reg) (result []Reg) {
	renamed := map[Reg]Reg{}
	for i, arg := range args {
		renamed[f.first+Reg(f.Result.scalars+i)] = arg
	}
	rename := func(r Reg) Reg {
		if r < 0 {
			return r
		}
		if _, ok := renamed[r]; !ok {
			renamed[r] = e.duplicate(r) // a private variable, which may change while the result is in use
		}
		return renamed[r]
	}
	e.emit(&Inlined{&f.Function})
	for _, instr := range f.Body {
		switch in := instr.(type) {
		case *Inlined:
			e.emit(in)
		case *Compute:
			renamed[in.Dst] = e.compute(in.Op, rename(in.A), rename(in.B))
		case *Select:
			renamed[in.Dst] = e.choose(rename(in.False), rename(in.True), rename(in.Condition))
		case *Copy:
			renamed[in.Dst] = rename(in.Src)
		case *Store:
			result = append(result, rename(in.Src))
		}
	}
	return result
}
