package filter

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"

	"github.com/dtio/dtio/internal/errkind"
)

// scaleOffset is HDF5's filter that stores each element's excess over the least
// in a few bits. Floats are first multiplied by a power of ten, and rounded.
type scaleOffset struct {
	count                     uint32
	size                      int
	float, bigEndian, hasFill bool
	fill                      uint64
	// scale is the power of ten, rounded to the elements' precision.
	scale float64
}

// scaleOffsetHeaderSize covers the bits of a code, the size of the least
// element, and 16 bytes for that element.
const scaleOffsetHeaderSize = 21

func newScaleOffset(values []uint32) (Codec, error) {
	// The places of the parameters, and the values of the first.
	const (
		method, factor, count, class, size, order, hasFill, fill = 0, 1, 2, 3, 4, 6, 7, 8
		decimalScaling, exponentScaling, integers                = 0, 1, 2
	)
	if len(values) < fill+2 {
		return nil, errParameters("scaleoffset", values)
	}
	if values[method] == exponentScaling {
		return nil, errkind.Errorf(errkind.ErrUnsupported, "scaleoffset: scaling by exponent is not supported")
	}
	s := &scaleOffset{
		count: values[count], size: int(values[size]),
		float: values[class] == 1, bigEndian: values[order] == 1, hasFill: values[hasFill] == 1,
		fill: uint64(values[fill+1])<<32 | uint64(values[fill]),
	}
	wide := s.size == 4 || s.size == 8
	switch {
	case s.float && values[method] == decimalScaling && wide:
		// Parsing rounds as C's pow does, and its only error comes with the right infinity.
		s.scale, _ = strconv.ParseFloat(fmt.Sprint("1e", int32(values[factor])), 8*s.size)
	case values[class] != 0 || values[method] != integers || !wide && s.size != 1 && s.size != 2:
		return nil, errParameters("scaleoffset", values)
	case values[factor] == 8*values[size]:
		return verbatim("scaleoffset"), nil
	}
	return s, nil
}

func (*scaleOffset) MaxEncoded(n int) int { return grown(n, scaleOffsetHeaderSize+1) }

func (s *scaleOffset) Decode(dst, src []byte, _ Range) (int, error) {
	if uint64(s.count)*uint64(s.size) > uint64(len(dst)) {
		return 0, damaged("scaleoffset", ErrTooLong)
	}
	if len(src) < scaleOffsetHeaderSize {
		return 0, damaged("scaleoffset", errCut)
	}
	width, least := binary.LittleEndian.Uint32(src), littleEndianNumber(src[5:][:min(src[4], 8)])
	r := bitReader{src: src[scaleOffsetHeaderSize:]}
	if width > uint32(8*s.size) {
		return 0, damagedf("scaleoffset", "codes of %d bits are wider than the elements", width)
	}
	if uint64(s.count)*uint64(width) > 8*uint64(len(r.src)) {
		return 0, damaged("scaleoffset", errCut)
	}
	dst = dst[:int(s.count)*s.size]
	for start := 0; start < len(dst); start += s.size {
		var element uint64
		if int(width) == 8*s.size {
			// Nothing was saved, so the elements lie as they did in the writer's memory.
			element = littleEndianNumber(r.src[start : start+s.size])
		} else {
			element = s.element(r.read(int(width)), width, least)
		}
		putNumber(dst[start:start+s.size], element, s.bigEndian)
	}
	return len(dst), nil
}

// element returns the bits of what a code stands for.
func (s *scaleOffset) element(code uint64, width uint32, least uint64) uint64 {
	switch {
	case s.hasFill && code == 1<<width-1:
		return s.fill
	case !s.float:
		return code + least
	case s.size == 4:
		return uint64(math.Float32bits(float32(code)/float32(s.scale) + math.Float32frombits(uint32(least))))
	}
	return math.Float64bits(float64(code)/s.scale + math.Float64frombits(least))
}
