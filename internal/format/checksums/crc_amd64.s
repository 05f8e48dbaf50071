//go:build !purego

#include "textflag.h"

// Sixteen bytes move D bits further on if their first eight are multiplied by
// x^(D+31), and their last eight by x^(D-33), modulo the CRC's polynomial. These are
// the two factors, with reflected bits, for D = 2048 and then for D = 512.
DATA factors<>+0(SB)/8, $0xdcb17aa4
DATA factors<>+8(SB)/8, $0xb9e02b86
DATA factors<>+16(SB)/8, $0x740eef02
DATA factors<>+24(SB)/8, $0x9e4addf8
GLOBL factors<>(SB), RODATA|NOPTR, $32

// FOLD moves sum on by the factors in Z4, and adds next to it.
#define FOLD(sum, next) \
	VPCLMULQDQ $0x00, Z4, sum, Z5; \
	VPCLMULQDQ $0x11, Z4, sum, sum; \
	VPTERNLOGQ $0x96, next, Z5, sum

// FEED passes sixteen bytes of Z0 through the register in AX.
#define FEED(lane) \
	VEXTRACTI32X4 $lane, Z0, X1; \
	VMOVQ         X1, DX; \
	CRC32Q        DX, AX; \
	VPEXTRQ       $1, X1, DX; \
	CRC32Q        DX, AX

// func foldBlocks(register uint32, blocks []byte) uint32
TEXT ·foldBlocks(SB), NOSPLIT, $0-36
	MOVL            register+0(FP), AX
	MOVQ            blocks_base+8(FP), SI
	MOVQ            blocks_len+16(FP), CX
	VMOVD           AX, X0
	VPXORQ          (SI), Z0, Z0
	VMOVDQU64       64(SI), Z1
	VMOVDQU64       128(SI), Z2
	VMOVDQU64       192(SI), Z3
	VBROADCASTI32X4 factors<>+0(SB), Z4

next:
	ADDQ $256, SI
	SUBQ $256, CX
	JZ   finish
	FOLD(Z0, (SI))
	FOLD(Z1, 64(SI))
	FOLD(Z2, 128(SI))
	FOLD(Z3, 192(SI))
	JMP  next

finish:
	VBROADCASTI32X4 factors<>+16(SB), Z4
	FOLD(Z0, Z1)
	FOLD(Z0, Z2)
	FOLD(Z0, Z3)
	XORL AX, AX
	FEED(0)
	FEED(1)
	FEED(2)
	FEED(3)
	VZEROUPPER
	MOVL AX, ret+32(FP)
	RET
