package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These loops are scalar, and serve both instruction sets. Compiled Go took
// twice to four times as long on Zen 3, for want of unrolling and of BEXTR.

// unroll is simd.step. count and scatter take a multiple of it.
const unroll = 8

func sized(width int, r reg.GPVirtual) reg.Register {
	return byWidth(width, r.As16(), r.As32(), r.As64())
}

// loadWord returns a word from memory, with zeros above it.
func loadWord(width int, src operand.Mem) reg.GPVirtual {
	word := build.GP64()
	byWidth(width, build.MOVWLZX, build.MOVL, build.MOVQ)(src, sized(max(width, 32), word))
	return word
}

// moveWord copies a word from memory to memory.
func moveWord(width int, src, dst operand.Mem) {
	byWidth(width, build.MOVW, build.MOVL, build.MOVQ)(sized(width, loadWord(width, src)), dst)
}

// increment adds one to a counter and returns the sum.
func increment(counter operand.Mem) reg.GPVirtual {
	sum := build.GP64()
	build.MOVL(counter, sized(32, sum))
	build.INCQ(sum)
	build.MOVL(sized(32, sum), counter)
	return sum
}

// counter returns the address of the counter for the key at m, given BEXTR's control word.
func counter(width int, m operand.Mem, counters, field reg.GPVirtual) operand.Mem {
	if width == 16 { // which BEXTR cannot read
		digit := loadWord(width, m)
		build.BEXTRL(field.As32(), digit.As32(), digit.As32())
		return element(32, counters, digit)
	}
	digit := build.GP64()
	choose(width == 32, build.BEXTRL, build.BEXTRQ)(sized(width, field), m, sized(width, digit))
	return element(32, counters, digit)
}

// walker steps through arrays with one index, which rises from -n to zero.
type walker struct{ i reg.GPVirtual }

func newWalker() walker { return walker{argument("n")} }

// array returns the address of the current element of a parameter.
func (w walker) array(width int, name string) operand.Mem {
	return element(width, address(element(width, argument(name), w.i)), w.i)
}

func (w walker) loop(step int, body func()) {
	build.NEGQ(w.i)
	loopLabel("loop")
	body()
	build.ADDQ(operand.U8(step), w.i)
	build.JNZ(operand.LabelRef("loop"))
}

func count(width int) {
	routine{width: width, field: "count"}.begin("func(counters *uint32, keys *W, n int, field uint64)")
	w := newWalker()
	keys, counters, field := w.array(width, "keys"), argument("counters"), argument("field")
	w.loop(unroll, func() {
		var slots [unroll]operand.Mem
		for j := range slots {
			slots[j] = counter(width, keys.Offset(j*width/8), counters, field)
		}
		for _, slot := range slots {
			increment(slot)
		}
	})
	build.RET()
}

// scatter takes the width of the keys and, for pairs, that of the values. It
// claims a batch of places before it stores to any: once two keys have shared a
// counter, the processor holds each load of one back until the addresses of all
// earlier stores are known.
func scatter(widths ...int) {
	onRows("", "scatter", widths).begin("func(next *uint32, keys, keysOut *W, values, valuesOut *byte, n int, field uint64)")
	w := newWalker()
	var src []operand.Mem
	var dst []reg.Register
	for j, width := range widths {
		src, dst = append(src, w.array(width, columnName(j))), append(dst, argument(columnName(j)+"Out"))
	}
	next, field := argument("next"), argument("field")
	batch := unroll / len(widths) // as many as the registers allow
	w.loop(batch, func() {
		slots, places := make([]operand.Mem, batch), make([]reg.GPVirtual, batch)
		for j := range batch {
			slots[j] = counter(widths[0], src[0].Offset(j*widths[0]/8), next, field)
		}
		for j := range batch {
			places[j] = increment(slots[j])
		}
		for j, place := range places {
			for c, width := range widths {
				to := element(width, dst[c], place).Offset(-width / 8)
				moveWord(width, src[c].Offset(j*width/8), to)
				// Hardware follows few streams. Without this, 256 buckets beyond the
				// second-level cache took four times as long on Sapphire Rapids.
				build.PREFETCHT0(to.Offset(64))
			}
		}
	})
	build.RET()
}
