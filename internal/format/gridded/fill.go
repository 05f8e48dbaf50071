package gridded

import (
	"bytes"
	"encoding/binary"
	"math"
	"reflect"
	"slices"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/value"
)

const fillAttr = "_FillValue"

// wider has, for each type of at most 32 bits, a classic one with values to spare.
var wider = map[*datatype.Type]*datatype.Type{
	datatype.Int8: datatype.Int16, datatype.Uint8: datatype.Int16, datatype.Int16: datatype.Int32, datatype.Uint16: datatype.Int32,
	datatype.Int32: datatype.Float64, datatype.Uint32: datatype.Float64, datatype.Float32: datatype.Float64,
}

// fillCandidates lists each type's default fill in NetCDF, and then others that are rare.
var fillCandidates = map[*datatype.Type]any{
	datatype.Int8:    []int8{-127, -128, 127, 126},
	datatype.Uint8:   []uint8{255, 254, 253, 0},
	datatype.Int16:   []int16{-32767, -32768, 32767, -32766},
	datatype.Uint16:  []uint16{65535, 65534, 65533, 0},
	datatype.Int32:   []int32{-2147483647, math.MinInt32, math.MaxInt32, -2147483646},
	datatype.Uint32:  []uint32{math.MaxUint32, math.MaxUint32 - 1, math.MaxUint32 - 2, 0xFEEDFACE},
	datatype.Int64:   []int64{-9223372036854775806, math.MinInt64, math.MaxInt64, -0x7EEDFACEFEEDFACE},
	datatype.Uint64:  []uint64{math.MaxUint64 - 1, math.MaxUint64, math.MaxUint64 - 2, 0xFEEDFACEFEEDFACE},
	datatype.Float32: []float32{0x1.ep122, -0x1.ep122, -math.MaxFloat32, math.MaxFloat32},
	datatype.Float64: []float64{0x1.ep122, -0x1.ep122, -math.MaxFloat64, math.MaxFloat64},
}

// native returns the bytes of a slice of numbers.
func native(numbers any) []byte {
	data, _ := binary.Append(nil, binary.NativeEndian, numbers) // numbers have a fixed size
	return data
}

// typed converts a number as Go does, and returns it as the value of an attribute of a type.
func typed(number any, t *datatype.Type) any {
	slice := reflect.MakeSlice(reflect.TypeOf(fillCandidates[t]), 1, 1)
	slice.Index(0).Set(reflect.ValueOf(number).Convert(slice.Type().Elem()))
	return slice.Interface()
}

// setFill makes a number the variable's fill value.
func (v *Var) setFill(number any) {
	attr := typed(number, v.Type)
	v.Fill = native(attr)
	v.setAttr(fillAttr, attr)
}

// candidate returns one of the fillCandidates of the variable's type.
func (v *Var) candidate(i int) any {
	return reflect.ValueOf(fillCandidates[v.Type]).Index(i).Interface()
}

// planFill has the survey find a value that no element has, if one is needed: for
// nulls, or because readers of NetCDF would take an element that equals the
// default fill for one. netCDF4-python does so in 1-byte types too.
func (v *Var) planFill(format Format) {
	v.survey = func(each func(func(*value.Values)) error) error {
		taken, nulls, err := v.findCandidates(each)
		if err != nil || !nulls && (format.Rich || !taken[0]) {
			return err
		}
		if free := slices.Index(taken, false); free >= 0 {
			v.setFill(v.candidate(free))
			return nil
		}
		if wider[v.Type] == nil || len(v.inner) > 0 {
			return v.Array.Fail(errkind.ErrValue, "its values leave no fill value free for %s", format.Name)
		}
		v.Type, v.widened = wider[v.Type], true
		return v.survey(each)
	}
}

// findCandidates reports which of the fillCandidates are among the values, and whether any is null.
func (v *Var) findCandidates(each func(func(*value.Values)) error) (taken []bool, nulls bool, err error) {
	candidates := slices.Collect(slices.Chunk(native(fillCandidates[v.Type]), int(v.Type.Size())))
	taken = make([]bool, len(candidates))
	var s Scratch
	err = each(func(values *value.Values) {
		nulls = nulls || values.Nulls > 0
		data := v.numbers(&s, values)
		for i, candidate := range candidates {
			taken[i] = taken[i] || holds(data, candidate, values)
		}
	})
	return taken, nulls, err
}

// holds reports whether data has a value equal to x that values does not mark null.
func holds(data, x []byte, values *value.Values) bool {
	if !value.Contains(data, x) {
		return false
	}
	size := len(data) / values.Len
	for at := 0; at < len(data); at += len(x) {
		if bytes.Equal(data[at:at+len(x)], x) && !values.IsNull(at/size) {
			return true
		}
	}
	return false
}

// putFills writes the fill value in place of the nulls.
func (v *Var) putFills(data []byte, values *value.Values) {
	if values.Nulls == 0 || v.Fill == nil {
		return
	}
	size := len(data) / values.Len
	for at := 0; at < len(data); at += len(v.Fill) {
		if values.IsNull(at / size) {
			copy(data[at:], v.Fill)
		}
	}
}
