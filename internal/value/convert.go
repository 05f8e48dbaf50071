package value

import (
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/rawbytes"
)

// Convert puts v's numbers, of the type from, into dst as another type, and its
// nulls as NaN. It stops at a number that the other type cannot hold, and returns
// that and its position, which is else -1.
func (v *Values) Convert(dst []byte, to, from *datatype.Type) (bad any, at int) {
	out, outType := dst, to
	parts, marks := 1, v
	if IsComplex(from) {
		from, parts, marks = partOf[from], 2, &Values{}
	}
	if IsComplex(to) {
		outType = partOf[to]
		out = dst[:len(dst)/2*parts]
	}
	if bad, at := realOf(from).convert(marks, out, outType, v.Data); at >= 0 {
		return bad, at / parts
	}
	switch {
	case len(out) == len(dst):
	case outType == datatype.Float32:
		addImaginary(rawbytes.As[float32](dst))
	default:
		addImaginary(rawbytes.As[float64](dst))
	}
	own := v.Data
	v.Data = dst
	v.CoverNulls(&Type{Number: to})
	v.Data = own
	return nil, -1
}

// addImaginary spreads the real numbers in the first half of parts into complex ones.
func addImaginary[F float32 | float64](parts []F) {
	for i := len(parts)/2 - 1; i >= 0; i-- {
		parts[2*i], parts[2*i+1] = parts[i], 0
	}
}
