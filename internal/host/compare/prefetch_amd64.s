//go:build !purego

#include "textflag.h"

// func prefetchThrough(first unsafe.Pointer, stride, n int)
TEXT ·prefetchThrough(SB), NOSPLIT, $0-24
	MOVQ first+0(FP), SI
	MOVQ stride+8(FP), DX
	MOVQ n+16(FP), CX

next:
	// A prefetch of nil would walk the page tables each time.
	MOVQ       (SI), AX
	TESTQ      AX, AX
	CMOVQEQ    SI, AX
	PREFETCHT0 (AX)
	ADDQ       DX, SI
	DECQ       CX
	JNZ        next
	RET
