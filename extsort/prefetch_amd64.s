//go:build !purego

#include "textflag.h"

// func prefetch(data []byte, offsets []uint32, reach int)
TEXT ·prefetch(SB), NOSPLIT, $0-56
	MOVQ  data_base+0(FP), AX
	MOVQ  offsets_base+24(FP), SI
	MOVQ  offsets_len+32(FP), CX
	MOVQ  reach+48(FP), DX
	SHRQ  $1, DX
	TESTQ CX, CX
	JZ    done

next:
	MOVL       (SI), BX
	ADDQ       AX, BX
	PREFETCHT0 (BX)
	PREFETCHT0 (BX)(DX*1)
	PREFETCHT0 (BX)(DX*2)
	ADDQ       $4, SI
	DECQ       CX
	JNZ        next

done:
	RET
