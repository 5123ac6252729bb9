package main

import (
	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// tables are the constants that routines share.
type tables struct {
	// counting is 0, 1, 2... in 32-bit lanes.
	counting operand.Mem
	// padding is zeros, and all ones before it for half the largest network.
	padding operand.Mem
	// pack32 maps 8 bits to the numbers of the set ones, a nibble each. At 1 KiB
	// it leaves the first-level cache to the keys; whole vectors would take 8.
	pack32 operand.Mem
	// nibbles is 0, 4, 8..., the shifts that unpack an entry of pack32.
	nibbles operand.Mem
	// pack64 maps 4 bits to the VPERMD operand that packs the set 64-bit lanes.
	pack64 operand.Mem
}

func newTables() tables {
	ones := avx512.largestNetwork(64)
	return tables{
		counting: table("counting", avx512.step(), func(i int) int { return i }),
		padding:  table("padding", ones+avx512.step(), func(i int) int { return choose(i < ones, -1, 0) }).Offset(4 * ones),
		pack32: table("pack32", 256, func(bits int) (entry int) {
			for i := range 8 {
				entry |= nthSet(bits, i) << (4 * i)
			}
			return entry
		}),
		nibbles: table("nibbles", 8, func(i int) int { return 4 * i }),
		pack64:  table("pack64", 16*8, func(i int) int { return 2*nthSet(i/8, i%8/2) + i%2 }),
	}
}

// table declares an even number of 32-bit words.
func table(name string, words int, word func(i int) int) operand.Mem {
	m := build.GLOBL(name, attr.RODATA|attr.NOPTR)
	for i := 0; i < words; i += 2 {
		build.DATA(4*i, operand.U64(uint64(uint32(word(i)))|uint64(word(i+1))<<32))
	}
	return m
}

// nthSet returns the position of the nth set bit, or 0 if there are too few.
func nthSet(bits, n int) int {
	for i := range 8 {
		if n -= bits >> i & 1; n < 0 {
			return i
		}
	}
	return 0
}
