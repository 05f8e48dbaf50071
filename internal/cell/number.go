package cell

import (
	"bytes"
	"fmt"
	"math"
	"strconv"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/value"
)

var (
	singlePart = &value.Type{Number: datatype.Float32}
	doublePart = &value.Type{Number: datatype.Float64}
)

// complexPart returns the type of a complex number's parts, or nil.
func complexPart(t *value.Type) *value.Type {
	switch t.Number {
	case datatype.Complex64:
		return singlePart
	case datatype.Complex128:
		return doublePart
	}
	return nil
}

func appendNumber(dst []byte, t *value.Type, v *value.Values, i, digits int) []byte {
	switch t.Number {
	case datatype.Float32:
		return appendFloat(dst, float64(rawbytes.As[float32](v.Data)[i]), 32, digits)
	case datatype.Float64:
		return appendFloat(dst, rawbytes.As[float64](v.Data)[i], 64, 0)
	case datatype.Float16:
		one := value.Values{Len: 1, Data: v.Data[2*i : 2*i+2]}
		return appendFloat(dst, one.Float64s(t, nil)[0], 32, digits)
	case datatype.Bool:
		return strconv.AppendBool(dst, v.Data[i] != 0)
	case datatype.Int8:
		return strconv.AppendInt(dst, int64(int8(v.Data[i])), 10)
	case datatype.Int16:
		return strconv.AppendInt(dst, int64(rawbytes.As[int16](v.Data)[i]), 10)
	case datatype.Int32:
		return strconv.AppendInt(dst, int64(rawbytes.As[int32](v.Data)[i]), 10)
	case datatype.Int64:
		return strconv.AppendInt(dst, rawbytes.As[int64](v.Data)[i], 10)
	case datatype.Uint8:
		return strconv.AppendUint(dst, uint64(v.Data[i]), 10)
	case datatype.Uint16:
		return strconv.AppendUint(dst, uint64(rawbytes.As[uint16](v.Data)[i]), 10)
	case datatype.Uint32:
		return strconv.AppendUint(dst, uint64(rawbytes.As[uint32](v.Data)[i]), 10)
	case datatype.Uint64:
		return strconv.AppendUint(dst, rawbytes.As[uint64](v.Data)[i], 10)
	}
	return appendComplex(dst, complexPart(t), v, i, digits)
}

// appendComplex writes (1+2j), which Python's complex reads. The brackets keep
// a spreadsheet from taking -1+2j for a formula.
func appendComplex(dst []byte, part *value.Type, v *value.Values, i, digits int) []byte {
	dst = appendNumber(append(dst, '('), part, v, 2*i, digits)
	sign := len(dst)
	dst = appendNumber(append(dst, '+'), part, v, 2*i+1, digits)
	if dst[sign+1] == '-' {
		dst = append(dst[:sign], dst[sign+1:]...)
	}
	return append(dst, "j)"...)
}

// appendFloat writes a float of so many bits, with an exponent only outside
// 0.0001 to 1e16.
func appendFloat(dst []byte, f float64, bits, digits int) []byte {
	switch {
	case math.IsNaN(f):
		return append(dst, "NaN"...)
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	}
	if digits > 0 {
		f, _ = strconv.ParseFloat(strconv.FormatFloat(f, 'e', digits-1, 64), 64) // our own digits parse
		bits = 64
	}
	if size := math.Abs(f); size != 0 && (size < 1e-4 || size >= 1e16) {
		return strconv.AppendFloat(dst, f, 'e', -1, bits)
	}
	return strconv.AppendFloat(dst, f, 'f', -1, bits)
}

// appendSeconds writes the exact sum of seconds and nanos, which have the same sign.
func appendSeconds(dst []byte, seconds, nanos int64) []byte {
	if seconds == 0 && nanos < 0 {
		dst = append(dst, '-')
	}
	dst = strconv.AppendInt(dst, seconds, 10)
	if nanos == 0 {
		return dst
	}
	return bytes.TrimRight(fmt.Appendf(dst, ".%09d", max(nanos, -nanos)), "0")
}
