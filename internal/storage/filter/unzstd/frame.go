// Package unzstd decodes Zstandard frames (RFC 8878) that lie whole in memory,
// into a buffer that holds the whole result.
//
// Arrays of numbers compress into very many short matches, which the kernels
// here decode without a branch that depends on the data. Without the kernels the
// package is right but slow: see [Accelerated].
package unzstd

import (
	"encoding/binary"
	"errors"
	"math"
	"sync"

	"github.com/cespare/xxhash/v2"
)

//go:generate go run -C ../_generate . -pkg unzstd -out ../unzstd/kernels_amd64.s -stubs ../unzstd/kernels_amd64.go

var (
	// ErrFull says that the result is longer than the room for it.
	ErrFull = errors.New("the result does not fit")
	// ErrDictionary says that a frame cannot be decoded by itself.
	ErrDictionary = errors.New("the frame needs a dictionary, which is not supported")

	errCut       = errors.New("the data ends too soon")
	errFrame     = errors.New("the header is wrong")
	errBlock     = errors.New("a block's header is damaged")
	errLiterals  = errors.New("a block's literals are damaged")
	errSequences = errors.New("a block's sequences are damaged")
	errDistance  = errors.New("a damaged match starts before the data does")
	errSize      = errors.New("the stated size does not match")
	errChecksum  = errors.New("the checksum does not match")
)

const (
	frameMagic = 0xfd2fb528
	// The magic of a skippable frame may have any four lowest bits.
	skippableMagic = 0x184d2a50
	maxBlock       = 128 << 10
)

// A decoder holds what the blocks of a frame pass on to each other.
type decoder struct {
	sequencer sequencer
	huffman   huffman
	// literals has room for the excess of the kernel's copies.
	literals [maxBlock + copyMargin]byte
	// useKernels is false where only the portable loops may run.
	useKernels bool
}

func newDecoder(useKernels bool) *decoder {
	d := &decoder{useKernels: useKernels}
	d.sequencer.setConstants()
	return d
}

var decoders = sync.Pool{New: func() any { return newDecoder(accelerated) }}

// Accelerated reports whether this processor runs the kernels.
func Accelerated() bool { return accelerated }

// Decode writes what the frames of src hold at the start of dst, and returns its
// length. It may change the rest of dst too. Bytes after the first needed ones may
// be left wrong, where a frame states its size and has no checksum to test.
func Decode(dst, src []byte, needed int) (int, error) {
	d := decoders.Get().(*decoder)
	defer decoders.Put(d)
	return d.decode(dst, src, needed)
}

func (d *decoder) decode(dst, src []byte, needed int) (int, error) {
	for total := 0; ; {
		n, rest, err := d.frame(dst[total:], src, needed-total)
		if err != nil {
			return 0, err
		}
		total, src = total+n, rest
		if len(src) == 0 {
			return total, nil
		}
	}
}

type frameHeader struct {
	size                 uint64
	hasSize, hasChecksum bool
}

// readFrameHeader reads what follows the magic (section 3.1.1.1). It ignores the
// size of the window, since all that has been decoded stays at hand.
func readFrameHeader(src []byte) (h frameHeader, rest []byte, err error) {
	const singleSegment, reserved, hasChecksum = 0x20, 0x08, 0x04
	flags := src[0]
	if flags&reserved != 0 {
		return h, nil, errFrame
	}
	windowBytes, dictionaryBytes, sizeBytes := 1, [...]int{0, 1, 2, 4}[flags&3], [...]int{0, 2, 4, 8}[flags>>6]
	if flags&singleSegment != 0 {
		windowBytes, sizeBytes = 0, max(sizeBytes, 1)
	}
	if len(src) < 1+windowBytes+dictionaryBytes+sizeBytes {
		return h, nil, errCut
	}
	dictionary, rest := src[1+windowBytes:][:dictionaryBytes], src[1+windowBytes+dictionaryBytes:]
	if firstWord(dictionary) != 0 {
		return h, nil, ErrDictionary
	}
	h = frameHeader{firstWord(rest[:sizeBytes]), sizeBytes > 0, flags&hasChecksum != 0}
	if sizeBytes == 2 {
		h.size += 256
	}
	return h, rest[sizeBytes:], nil
}

// frame decodes the first frame of src, and returns its length and what follows it.
func (d *decoder) frame(dst, src []byte, needed int) (n int, rest []byte, err error) {
	const shortest = 8
	if len(src) < shortest {
		return 0, nil, errCut
	}
	switch magic := binary.LittleEndian.Uint32(src); {
	case magic&^15 == skippableMagic:
		end := shortest + uint64(binary.LittleEndian.Uint32(src[4:]))
		if end > uint64(len(src)) {
			return 0, nil, errCut
		}
		return 0, src[end:], nil
	case magic != frameMagic:
		return 0, nil, errFrame
	}
	h, src, err := readFrameHeader(src[4:])
	if err != nil {
		return 0, nil, err
	}
	n, rest, err = d.content(h, dst, src, needed)
	switch {
	case err != nil || !h.hasChecksum:
		return n, rest, err
	case len(rest) < 4:
		return 0, nil, errCut
	case binary.LittleEndian.Uint32(rest) != uint32(xxhash.Sum64(dst[:n])):
		return 0, nil, errChecksum
	}
	return n, rest[4:], nil
}

// content decodes a frame's blocks, and holds them to the size that it states.
func (d *decoder) content(h frameHeader, dst, src []byte, needed int) (n int, rest []byte, err error) {
	const all = math.MaxInt
	if !h.hasSize {
		return d.blocks(dst, src, all)
	}
	if h.size > uint64(len(dst)) {
		return 0, nil, ErrFull
	}
	if h.hasChecksum || needed >= int(h.size) {
		needed = all
	}
	n, rest, err = d.blocks(dst[:h.size], src, needed)
	if errors.Is(err, ErrFull) || err == nil && n < min(int(h.size), needed) {
		err = errSize
	}
	return int(h.size), rest, err
}

// blocks decodes blocks until it has the needed bytes, and only skips the others.
func (d *decoder) blocks(dst, src []byte, needed int) (out int, rest []byte, err error) {
	d.sequencer.reset()
	d.huffman.indexBits = 0
	for last := false; !last; {
		var b block
		b, src, err = cutBlock(src)
		if err == nil && out < needed {
			out, err = d.block(b, dst, out)
		}
		if err != nil {
			return 0, nil, err
		}
		last = b.last
	}
	return out, src, nil
}
