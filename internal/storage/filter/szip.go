package filter

import (
	"encoding/binary"
	"errors"
)

// szip is the adaptive Rice coding of CCSDS 121.0-B, as HDF5 applies it. Each
// scanline is padded to whole blocks, and is coded on its own.
type szip struct {
	compressor
	// bits is the width of a sample, and size its bytes once it is decoded.
	bits, size int
	// planes is 4 or 8 if the samples are the shuffled bytes of wider elements.
	planes int
	// block and line are counts of samples.
	block, line int
	// predicted says that samples are coded by their difference from the one before.
	bigEndian, predicted bool
}

const (
	szipMaxBlock = 64
	// szipSegment is the blocks of a segment, which no run of zeros crosses.
	szipSegment = 64
)

var errSzipSample = errors.New("a sample is out of range")

// newSzip reads a mask of options, the samples in a block, their bits, and the
// samples in a scanline.
func newSzip(values []uint32) (Codec, error) {
	const mostSignificantFirst, nearestNeighbor, maxLine = 16, 32, 4096 * szipMaxBlock
	if len(values) < 4 {
		return nil, errParameters("szip", values)
	}
	options, block, width, line := values[0], values[1], values[2], values[3]
	if block == 0 || block%2 != 0 || block > szipMaxBlock || width == 0 || width > 32 && width != 64 || line == 0 || line > maxLine {
		return nil, errParameters("szip", values)
	}
	s := &szip{
		bits: int(width), size: 1, block: int(block), line: int(line),
		bigEndian: options&mostSignificantFirst != 0, predicted: options&nearestNeighbor != 0,
	}
	switch {
	case width >= 32:
		s.bits, s.planes = 8, s.bits/8
	case width > 16:
		s.size = 4
	case width > 8:
		s.size = 2
	}
	return s, nil
}

func (s *szip) Decode(dst, src []byte, want Range) (int, error) {
	if len(src) < 4 {
		return 0, damaged("szip", errCut)
	}
	size := binary.LittleEndian.Uint32(src)
	if uint64(size) > uint64(len(dst)) {
		return 0, damaged("szip", ErrTooLong)
	}
	samples := dst[:size]
	if len(samples)%max(s.size, s.planes) != 0 {
		return 0, damagedf("szip", "%d bytes are not whole samples", size)
	}
	if s.planes > 0 {
		work := borrow(len(samples))
		defer work.release()
		samples = work.bytes
	}
	r := bitReader{src: src[4:]}
	for rest := samples; len(rest) > 0; {
		line := rest[:min(len(rest), s.line*s.size)]
		rest = rest[len(line):]
		err := s.decodeLine(line, &r)
		if r.cut() {
			err = errCut
		}
		if err != nil {
			return 0, damaged("szip", err)
		}
	}
	if s.planes > 0 {
		return Shuffle{s.planes}.Decode(dst, samples, want)
	}
	return len(samples), nil
}

func (s *szip) decodeLine(dst []byte, r *bitReader) error {
	var buffer [szipMaxBlock]uint64
	codes := buffer[:s.block]
	greatest := uint64(1)<<s.bits - 1
	var previous uint64
	zeroBlocks := 0
	for number := 0; len(dst) > 0; number++ {
		reference := s.predicted && number == 0
		if zeroBlocks > 0 {
			clear(codes)
			zeroBlocks--
		} else {
			var err error
			zeroBlocks, err = s.readBlock(codes, r, number, reference)
			if err != nil {
				return err
			}
		}
		for i, sample := range codes[:min(len(codes), len(dst)/s.size)] {
			if sample > greatest {
				return errSzipSample
			}
			if s.predicted && (i > 0 || !reference) {
				sample = unpredict(sample, previous, greatest)
			}
			putNumber(dst[:s.size], sample, s.bigEndian)
			dst, previous = dst[s.size:], sample
		}
	}
	return nil
}

// unpredict undoes the mapping of section 4.4. Codes alternate below and above
// the previous sample until one side runs out, and then go on along the other.
func unpredict(code, previous, greatest uint64) uint64 {
	switch {
	case code > 2*min(previous, greatest-previous):
		if previous <= greatest/2 {
			return code
		}
		return greatest - code
	case code%2 == 0:
		return previous + code/2
	}
	return previous - (code+1)/2
}

// readBlock reads the codes of the block with the given number in its line, of
// which the first may be a plain reference sample. It returns how many more
// blocks of zeros follow.
func (s *szip) readBlock(codes []uint64, r *bitReader, number int, reference bool) (int, error) {
	optionBits := 3 + s.size/2
	option := int(r.read(optionBits))
	paired := option == 0 && r.read(1) == 1
	if reference {
		codes[0] = r.read(s.bits)
		codes = codes[1:]
	}
	switch {
	case paired:
		readPairs(codes, r)
	case option == 0:
		clear(codes)
		return s.readZeroRun(r, number)
	case option == 1<<optionBits-1:
		for i := range codes {
			codes[i] = r.read(s.bits)
		}
	default:
		low := option - 1
		for i := range codes {
			codes[i] = min(r.unary(), 1<<32) << low
		}
		for i := range codes {
			codes[i] |= r.read(low)
		}
	}
	return 0, nil
}

// readPairs reads the "second extension", in which one number gives two codes.
// After a reference sample, the first pair gives only its second.
func readPairs(codes []uint64, r *bitReader) {
	for i := -(len(codes) % 2); i < len(codes); i += 2 {
		sum, second := uint64(0), r.unary()
		for second > sum {
			sum++
			second -= sum
		}
		if i >= 0 {
			codes[i] = sum - second
		}
		codes[i+1] = second
	}
}

// readZeroRun returns how many blocks of zeros follow the one with the given number.
func (s *szip) readZeroRun(r *bitReader, number int) (int, error) {
	const restOfSegment = 4
	left := (s.line+s.block-1)/s.block - number
	more := r.unary()
	switch {
	case more == restOfSegment:
		return min(left, szipSegment-number%szipSegment) - 1, nil
	case more > restOfSegment:
		more--
	}
	if more >= uint64(left) {
		return 0, errors.New("a run of zeros is longer than its scanline")
	}
	return int(more), nil
}
