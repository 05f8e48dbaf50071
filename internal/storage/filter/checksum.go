package filter

import (
	"encoding/binary"
	"hash/crc32"
	"math/bits"
)

const checksumSize = 4

// CRC32C is the Castagnoli checksum that Zarr puts after the data, little-endian.
type CRC32C struct{}

func castagnoli(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }

// Decode implements [Codec].
func (c CRC32C) Decode(dst, src []byte, _ Range) (int, error) {
	return copyStripped("crc32c", c, dst, src)
}

// MaxEncoded implements [Codec].
func (CRC32C) MaxEncoded(n int) int { return grown(n, checksumSize) }

// Encode implements [Encoder].
func (CRC32C) Encode(dst, src []byte) ([]byte, error) {
	return binary.LittleEndian.AppendUint32(append(dst, src...), castagnoli(src)), nil
}

func (CRC32C) strip(src []byte) ([]byte, error) {
	end := len(src) - checksumSize
	if end < 0 {
		return nil, damaged("crc32c", errCut)
	}
	if castagnoli(src[:end]) != binary.LittleEndian.Uint32(src[end:]) {
		return nil, damaged("crc32c", errChecksum)
	}
	return src[:end], nil
}

// Fletcher32 is the checksum that HDF5 puts after the data.
type Fletcher32 struct{}

// Decode implements [Codec].
func (f Fletcher32) Decode(dst, src []byte, _ Range) (int, error) {
	return copyStripped("fletcher32", f, dst, src)
}

// MaxEncoded implements [Codec].
func (Fletcher32) MaxEncoded(n int) int { return grown(n, checksumSize) }

func (Fletcher32) strip(src []byte) ([]byte, error) {
	end := len(src) - checksumSize
	if end < 0 {
		return nil, damaged("fletcher32", errCut)
	}
	sum, stored := fletcher32(src[:end]), binary.LittleEndian.Uint32(src[end:])
	// Before version 1.6.3, HDF5 swapped the bytes of each half on little-endian machines.
	swapped := bits.RotateLeft32(bits.ReverseBytes32(sum), 16)
	if stored != sum && stored != swapped {
		return nil, damaged("fletcher32", errChecksum)
	}
	return src[:end], nil
}

// fletcher32 sums big-endian words, of which an odd last byte is the high half.
func fletcher32(data []byte) uint32 {
	const run = 1 << 20 // The sums of so many bytes fit in 64 bits.
	var low, high uint64
	for len(data) > 0 {
		part := data[:min(len(data), run)]
		data = data[len(part):]
		for ; len(part) >= 8; part = part[8:] {
			words := binary.BigEndian.Uint64(part)
			a, b, c, d := words>>48, words>>32&0xffff, words>>16&0xffff, words&0xffff
			high += 4*(low+a) + 3*b + 2*c + d
			low += a + b + c + d
		}
		for i := 0; i < len(part); i += 2 {
			low += uint64(part[i]) << 8
			if i+1 < len(part) {
				low += uint64(part[i+1])
			}
			high += low
		}
		low, high = foldCarries(low), foldCarries(high)
	}
	return uint32(high<<16 | low)
}

// foldCarries is the remainder by 65535, except that only 0 gives 0.
func foldCarries(sum uint64) uint64 {
	for sum > 0xffff {
		sum = sum&0xffff + sum>>16
	}
	return sum
}

func copyStripped(codec string, t trailer, dst, src []byte) (int, error) {
	data, err := t.strip(src)
	if err != nil {
		return 0, err
	}
	return copyAll(codec, dst, data)
}
