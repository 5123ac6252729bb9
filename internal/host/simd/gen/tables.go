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
	// pack8 maps 8 bits to the order of packer.bothSides, a nibble for each lane. At 1 KiB
	// it leaves the first-level cache to the keys; whole vectors would take 8.
	pack8 operand.Mem
	// nibbles is 0, 4, 8..., the shifts that unpack an entry of pack8.
	nibbles operand.Mem
	// pack4 maps 4 bits to that order of 64-bit lanes, as an operand of VPERMD.
	pack4 operand.Mem
	// backward is 7, 6, 5...
	backward operand.Mem
	// lowBits holds, in 16 bits each, the masks of the first 0 to 16 lanes.
	lowBits operand.Mem
}

func newTables() tables {
	ones := avx512.largestNetwork(64)
	return tables{
		counting: table("counting", avx512.step(), func(i int) int { return i }),
		padding:  table("padding", ones+avx512.step(), func(i int) int { return choose(i < ones, -1, 0) }).Offset(4 * ones),
		pack8: table("pack8", 256, func(bits int) (entry int) {
			for i, lane := range bySide(bits, 8) {
				entry |= lane << (4 * i)
			}
			return entry
		}),
		nibbles:  table("nibbles", 8, func(i int) int { return 4 * i }),
		pack4:    table("pack4", 16*8, func(i int) int { return 2*bySide(i/8, 4)[i%8/2] + i%2 }),
		backward: table("backward", 8, func(i int) int { return 7 - i }),
		lowBits:  table("lowBits", 10, func(i int) int { return (1<<(2*i)-1)&0xFFFF | (1<<(2*i+1)-1)<<16 }),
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

// bySide returns the lanes with a clear bit, and then backwards those with a set one.
func bySide(bits, lanes int) []int {
	var left, right []int
	for lane := range lanes {
		if bits>>lane&1 == 0 {
			left = append(left, lane)
		} else {
			right = append([]int{lane}, right...)
		}
	}
	return append(left, right...)
}
