package parquetread

import (
	"encoding/binary"

	"github.com/dtio/dtio/formats/arrowio/internal/columnar"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/rawbytes"
)

// convert turns plain values of one width into the leaf's, in native form.
func (r *reader) convert(dst, plain []byte) error {
	field, width := r.column.Leaf(), r.leaf.width()
	switch {
	case field.Kind == columnar.Decimal:
		return r.convertDecimals(dst, plain)
	case r.leaf.physical == typeInt96:
		return convertInt96s(dst, plain, r.int96Unit())
	case r.size < width:
		return narrow(dst, plain, r.size, r.leaf.logical.signed)
	}
	copy(dst, plain)
	if rawbytes.BigEndian && field.Kind != columnar.FixedBytes {
		columnar.Reverse(dst, width)
	}
	return nil
}

func (r *reader) convertDecimals(dst, plain []byte) error {
	var reversed [8]byte
	width := r.leaf.width()
	for i := range len(plain) / width {
		digits := plain[i*width:][:width]
		if r.leaf.physical != typeFixedArray { // only an array is big-endian
			digits = append(reversed[:0], digits...)
			columnar.Reverse(digits, width)
		}
		if err := columnar.PutDecimal(dst[8*i:], digits, r.column.Leaf().Scale); err != nil {
			return err
		}
	}
	return nil
}

// narrow turns the int32s that store 8- and 16-bit integers into those.
func narrow(dst, plain []byte, size int, signed bool) error {
	low, count := int32(0), uint32(1)<<(8*size)
	if signed {
		low = -int32(count / 2)
	}
	for i := range len(plain) / 4 {
		x := int32(binary.LittleEndian.Uint32(plain[4*i:]))
		switch {
		case uint32(x-low) >= count:
			return errkind.Errorf(errkind.ErrMalformed, "the value %d does not fit its type of %d bits", x, 8*size)
		case size == 1:
			dst[i] = byte(x)
		default:
			binary.NativeEndian.PutUint16(dst[2*i:], uint16(x))
		}
	}
	return nil
}

// readNumbers fills dst with the next n values of a page without a dictionary.
func (r *reader) readNumbers(dst []byte, v *values, n int, s *scratch) error {
	if v.width > 0 {
		plain, err := v.fixed(n, s)
		if err != nil {
			return err
		}
		return r.convert(dst, plain)
	}
	decimals := s.arrays[:n]
	err := v.arrays(decimals, s)
	for i := 0; i < n && err == nil; i++ {
		err = columnar.PutDecimal(dst[8*i:], decimals[i], r.column.Leaf().Scale)
	}
	return err
}
