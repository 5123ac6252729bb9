//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// func streamRun(dst, src *[runBytes]byte)
TEXT ·streamRun(SB), NOSPLIT, $0-16
	MOVQ  dst+0(FP), DI
	MOVQ  src+8(FP), SI
	XORL  AX, AX
	TESTQ $15, DI
	JNZ   unaligned

line:
	MOVOU  0(SI)(AX*1), X0
	MOVOU  16(SI)(AX*1), X1
	MOVOU  32(SI)(AX*1), X2
	MOVOU  48(SI)(AX*1), X3
	MOVNTO X0, 0(DI)(AX*1)
	MOVNTO X1, 16(DI)(AX*1)
	MOVNTO X2, 32(DI)(AX*1)
	MOVNTO X3, 48(DI)(AX*1)
	ADDQ   $64, AX
	CMPQ   AX, $const_runBytes
	JB     line
	RET

// Words viewed at an odd offset of a mapped file would fault above.
unaligned:
	MOVOU (SI)(AX*1), X0
	MOVOU X0, (DI)(AX*1)
	ADDQ  $16, AX
	CMPQ  AX, $const_runBytes
	JB    unaligned
	RET

// func streamFence()
TEXT ·streamFence(SB), NOSPLIT, $0-0
	SFENCE
	RET
