//go:build !purego

#include "textflag.h"

// func prefetch(data []byte, offsets []uint32, reach int)
TEXT ·prefetch(SB), NOSPLIT, $0-56
	MOVD data_base+0(FP), R0
	MOVD offsets_base+24(FP), R1
	MOVD offsets_len+32(FP), R2
	MOVD reach+48(FP), R3
	LSR  $1, R3
	CBZ  R2, done

next:
	MOVWU.P 4(R1), R4
	ADD     R0, R4
	PRFM    (R4), PLDL1KEEP
	ADD     R3, R4
	PRFM    (R4), PLDL1KEEP
	ADD     R3, R4
	PRFM    (R4), PLDL1KEEP
	SUB     $1, R2
	CBNZ    R2, next

done:
	RET
