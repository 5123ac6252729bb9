//go:build !purego

#include "textflag.h"

// func streamLines(dst, src *uint32, lines int)
TEXT ·streamLines(SB), NOSPLIT, $0-24
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ lines+16(FP), CX

line:
	PREFETCHT1 4096(SI) // the hardware's own prefetch stops at the end of a page
	VMOVDQU    (SI), Y0
	VMOVDQU    32(SI), Y1
	VMOVNTDQ   Y0, (DI)
	VMOVNTDQ   Y1, 32(DI)
	ADDQ       $64, SI
	ADDQ       $64, DI
	DECQ       CX
	JNZ        line

	SFENCE // so that whoever hears of the copy sees it
	VZEROUPPER
	RET
