package pages

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// This file has DELTA_BINARY_PACKED (Encodings.md, "Delta Encoding"), for
// counters and clocks, whose plain form is slow to compress.

const deltaBlock, miniblocks = 128, 4

// hasSmallSteps reports whether the differences between neighbours lie within
// 16 bits of each other, and are small enough that no reader overflows.
func hasSmallSteps[T integer](values []T) bool {
	if len(values) < deltaBlock {
		return false
	}
	low, high := int64(math.MaxInt64), int64(math.MinInt64)
	for i := 1; i < len(values); i++ {
		a, b := signed(values[i-1]), signed(values[i])
		step := b - a
		if step >= low && step <= high && (step < 0) == (b < a) {
			continue
		}
		low, high = min(low, step), max(high, step)
		if (step < 0) != (b < a) || uint64(high-low) > math.MaxUint16 || signed(T(step)) != step {
			return false
		}
	}
	return true
}

// signed returns v as Parquet stores it: as a signed integer of its own width.
func signed[T integer](v T) int64 {
	var top T = 1
	if top<<31<<1 == 0 {
		return int64(int32(v))
	}
	return int64(v)
}

// appendDeltas appends values for which hasSmallSteps holds.
func appendDeltas[T integer](dst []byte, values []T) []byte {
	dst = binary.AppendUvarint(dst, deltaBlock)
	dst = binary.AppendUvarint(dst, miniblocks)
	dst = binary.AppendUvarint(dst, uint64(len(values)))
	if len(values) == 0 {
		return append(dst, 0)
	}
	dst = binary.AppendVarint(dst, signed(values[0]))
	for ; len(values) > 1; values = values[min(deltaBlock, len(values)-1):] {
		dst = appendDeltaBlock(dst, values[:min(deltaBlock+1, len(values))])
	}
	return dst
}

// appendDeltaBlock appends the steps between values, up to deltaBlock of them.
func appendDeltaBlock[T integer](dst []byte, values []T) []byte {
	const miniblock = deltaBlock / miniblocks
	low, high := int64(math.MaxInt64), int64(math.MinInt64)
	for i := 1; i < len(values); i++ {
		step := signed(values[i] - values[i-1])
		low, high = min(low, step), max(high, step)
	}
	width := bits.Len64(uint64(high - low))
	dst = binary.AppendVarint(dst, low)
	used := (len(values) - 1 + miniblock - 1) / miniblock
	for i := range miniblocks {
		dst = append(dst, byte(width*min(max(used-i, 0), 1)))
	}
	if width == 0 {
		return dst
	}
	var steps [deltaBlock]uint16
	for i := 1; i < len(values); i++ {
		steps[i-1] = uint16(signed(values[i]-values[i-1]) - low)
	}
	return appendPacked(dst, steps[:used*miniblock], 0, width)
}
