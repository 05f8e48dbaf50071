package pages

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// This file has Parquet's hybrid of run lengths and bit packing (Encodings.md,
// "RLE = 3"), which holds levels and dictionary indices.

// minRun is the shortest run that is worth ending a packed stretch for.
const minRun = 16

// appendHybrid appends values less base, in width bits each.
func appendHybrid(dst []byte, values []uint16, base uint16, width int) []byte {
	start := 0
	for i := 0; i+minRun <= len(values); {
		v := values[i]
		if v != values[i+minRun-1] || v != values[i+minRun/2] {
			i += 8
			continue
		}
		end := i + 1
		for end < len(values) && values[end] == v {
			end++
		}
		if end-i < minRun {
			i += 8
			continue
		}
		dst = appendRun(appendStretch(dst, values[start:i], base, width), end-i, v-base, width)
		start, i = end, end
	}
	return appendStretch(dst, values[start:], base, width)
}

func appendRun(dst []byte, n int, value uint16, width int) []byte {
	dst = append(binary.AppendUvarint(dst, uint64(n)<<1), byte(value))
	if width > 8 {
		dst = append(dst, byte(value>>8))
	}
	return dst
}

// appendStretch packs values in groups of eight. Only the last stretch of a
// page may be padded.
func appendStretch(dst []byte, values []uint16, base uint16, width int) []byte {
	if len(values) == 0 {
		return dst
	}
	whole := len(values) &^ 7
	dst = binary.AppendUvarint(dst, uint64((len(values)+7)/8)<<1|1)
	dst = appendPacked(dst, values[:whole], base, width)
	if whole < len(values) {
		last := [8]uint16{base, base, base, base, base, base, base, base}
		copy(last[:], values[whole:])
		dst = appendPacked(dst, last[:], base, width)
	}
	return dst
}

// appendPacked packs groups of eight values, less base, lowest bit first.
func appendPacked(dst []byte, values []uint16, base uint16, width int) []byte {
	at, end := len(dst), len(dst)+len(values)/8*width
	dst = slices.Grow(dst, end-at+16)[:end+16] // each group stores 16 bytes and keeps width
	bases, w := uint64(base)*0x0001_0001_0001_0001, uint(width)
	for ; len(values) >= 8; values, at = values[8:], at+width {
		low, high := packFour(values[:4], bases, w), packFour(values[4:8], bases, w)
		group := dst[at : at+16]
		binary.LittleEndian.PutUint64(group, low|high<<(4*w))
		binary.LittleEndian.PutUint64(group[8:], high>>(64-4*w))
	}
	return dst[:end]
}

func packFour(v []uint16, bases uint64, w uint) uint64 {
	const even = 0x0000_ffff_0000_ffff
	x := (uint64(v[0]) | uint64(v[1])<<16 | uint64(v[2])<<32 | uint64(v[3])<<48) - bases
	x = x&even | (x>>16&even)<<(w&63)
	return x&0xffff_ffff | x>>32<<(2*w&63)
}

// appendBitmap appends the bits from..to as values of width 1.
func appendBitmap(dst, bitmap []byte, from, to int) []byte {
	start := from
	flush := func(end int) {
		if end > start {
			dst = binary.AppendUvarint(dst, uint64((end-start+7)/8)<<1|1)
		}
		for ; start < end; start += 8 {
			dst = append(dst, byte(window(bitmap, start)))
		}
	}
	for i := from; i < to; {
		n := runLength(bitmap, i, to)
		if n < minRun {
			i += 8
			continue
		}
		flush(i)
		dst = appendRun(dst, n, uint16(window(bitmap, i)&1), 1)
		i += n
		start = i
	}
	flush(to)
	return dst
}

// windowBits is how many bits window is sure to return.
const windowBits = 56

// window returns the bits from i on, with zeros past the end.
func window(bitmap []byte, i int) uint64 {
	rest := bitmap[i>>3:]
	if len(rest) < 8 {
		var padded [8]byte
		copy(padded[:], rest)
		return binary.LittleEndian.Uint64(padded[:]) >> (i & 7)
	}
	return binary.LittleEndian.Uint64(rest) >> (i & 7)
}

// runLength counts the bits from..to that equal the first, up to one that differs.
func runLength(bitmap []byte, from, to int) int {
	flip := -(window(bitmap, from) & 1)
	for i := from; i < to; i += windowBits {
		if n := bits.TrailingZeros64(window(bitmap, i) ^ flip); n < windowBits {
			return min(i+n, to) - from
		}
	}
	return to - from
}
