//go:build arm64 && !purego

#include "textflag.h"

// func swapNEON(dst, src unsafe.Pointer, size int, mask *[16]byte)
TEXT ·swapNEON(SB), NOSPLIT|NOFRAME, $0-32
	MOVD dst+0(FP), R0
	MOVD src+8(FP), R1
	MOVD size+16(FP), R2
	MOVD mask+24(FP), R3
	VLD1 (R3), [V4.B16]

four:
	CMP    $64, R2
	BLT    one
	VLD1.P 64(R1), [V0.B16, V1.B16, V2.B16, V3.B16]
	VTBL   V4.B16, [V0.B16], V0.B16
	VTBL   V4.B16, [V1.B16], V1.B16
	VTBL   V4.B16, [V2.B16], V2.B16
	VTBL   V4.B16, [V3.B16], V3.B16
	VST1.P [V0.B16, V1.B16, V2.B16, V3.B16], 64(R0)
	SUB    $64, R2
	B      four

one:
	CBZ  R2, done
	SUBS $16, R2
	BGE  vector

	// Fewer than 16 bytes are left: step back, so that the last vector ends with the block.
	ADD  R2, R0
	ADD  R2, R1
	MOVD ZR, R2

vector:
	VLD1.P 16(R1), [V0.B16]
	VTBL   V4.B16, [V0.B16], V0.B16
	VST1.P [V0.B16], 16(R0)
	B      one

done:
	RET
