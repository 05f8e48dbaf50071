package netcdf

import (
	"bytes"
	"context"
	"math"
	"slices"

	"github.com/dtio/dtio/internal/format/cdf"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/rawbytes"
)

// wider has, for each type of at most 32 bits, a classic one with values to spare.
var wider = map[cdf.Type]cdf.Type{
	cdf.Byte: cdf.Short, cdf.UByte: cdf.Short, cdf.Short: cdf.Int, cdf.UShort: cdf.Int,
	cdf.Int: cdf.Double, cdf.UInt: cdf.Double, cdf.Float: cdf.Double,
}

func native[T any](values ...T) [][]byte {
	return slices.Collect(slices.Chunk(rawbytes.Of(values), len(rawbytes.Of(values[:1]))))
}

// fillCandidates lists each type's default fill, and then others that are rare.
var fillCandidates = map[cdf.Type][][]byte{
	cdf.Byte:   native[int8](-127, -128, 127, 126),
	cdf.UByte:  native[uint8](255, 254, 253, 0),
	cdf.Short:  native[int16](-32767, -32768, 32767, -32766),
	cdf.UShort: native[uint16](65535, 65534, 65533, 0),
	cdf.Int:    native[int32](-2147483647, math.MinInt32, math.MaxInt32, -2147483646),
	cdf.UInt:   native[uint32](math.MaxUint32, math.MaxUint32-1, math.MaxUint32-2, 0xFEEDFACE),
	cdf.Int64:  native[int64](-9223372036854775806, math.MinInt64, math.MaxInt64, -0x7EEDFACEFEEDFACE),
	cdf.UInt64: native[uint64](math.MaxUint64-1, math.MaxUint64, math.MaxUint64-2, 0xFEEDFACEFEEDFACE),
	cdf.Float:  native[float32](0x1.ep122, -0x1.ep122, -math.MaxFloat32, math.MaxFloat32),
	cdf.Double: native[float64](0x1.ep122, -0x1.ep122, -math.MaxFloat64, math.MaxFloat64),
}

// chooseFill finds a value that no element has, if one is needed: for nulls, or
// because readers would take an element that equals the default fill for one.
// netCDF4-python does so in 1-byte types too.
func (o *output) chooseFill(ctx context.Context) error {
	candidates := fillCandidates[o.typ]
	taken, nulls := make([]bool, len(candidates)), false
	var s scratch
	err := o.scan.EachOf(ctx, o.column, func(_ int64, v *model.Values) {
		nulls = nulls || v.Nulls > 0
		data := o.encode(&s, v)
		for i, candidate := range candidates {
			taken[i] = taken[i] || holds(data, candidate, v)
		}
	})
	if err != nil || !nulls && !taken[0] {
		return err
	}
	if free := slices.Index(taken, false); free >= 0 {
		o.fill = candidates[free]
		return nil
	}
	if wider[o.typ] == 0 || len(o.inner) > 0 {
		return o.array.Fail(model.ErrValue, "its values leave no fill value free for NetCDF")
	}
	o.typ, o.widened = wider[o.typ], true
	return o.chooseFill(ctx)
}

// holds reports whether data has a value equal to x that v does not mark null.
func holds(data, x []byte, v *model.Values) bool {
	if !model.Contains(data, x) {
		return false
	}
	size := len(data) / v.Len
	for at := 0; at < len(data); at += len(x) {
		if bytes.Equal(data[at:at+len(x)], x) && !v.IsNull(at/size) {
			return true
		}
	}
	return false
}

// putFills writes the fill value in place of v's nulls.
func (o *output) putFills(data []byte, v *model.Values) {
	if v.Nulls == 0 || o.fill == nil {
		return
	}
	size := len(data) / v.Len
	for at := 0; at < len(data); at += len(o.fill) {
		if v.IsNull(at / size) {
			copy(data[at:], o.fill)
		}
	}
}

// fillAttr returns the _FillValue attribute, if the output has chosen one.
func (o *output) fillAttr() []cdf.Attr {
	if o.fill == nil {
		return nil
	}
	data := slices.Clone(o.fill)
	if !rawbytes.BigEndian {
		slices.Reverse(data)
	}
	return []cdf.Attr{{Name: "_FillValue", Type: o.typ, Data: data}}
}
