//go:build !purego

#include "textflag.h"

// func prefetchThrough(first unsafe.Pointer, stride, n int)
TEXT ·prefetchThrough(SB), NOSPLIT, $0-24
	MOVD first+0(FP), R0
	MOVD stride+8(FP), R1
	MOVD n+16(FP), R2

next:
	// A prefetch of nil would walk the page tables each time.
	MOVD (R0), R3
	CMP  $0, R3
	CSEL EQ, R0, R3, R3
	PRFM (R3), PLDL1KEEP
	ADD  R1, R0
	SUB  $1, R2
	CBNZ R2, next
	RET
