package dtio

import (
	"context"
	"math"
	"reflect"
	"time"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/rawbytes"
)

// Element is the types that values can be read as.
type Element interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 |
		~float32 | ~float64 | ~complex64 | ~complex128 | ~bool | string | time.Time
}

// Read returns all of an array's values, decoded, in C order.
//
// Numbers convert to T where that is exact, and to the nearest value between
// floats. A missing value becomes NaN, or the zero [time.Time]. A value that is
// missing or does not fit is otherwise an error of the kind formats.ErrValue.
//
// Text is read as string, timestamps and dates as time.Time, and durations as
// [time.Duration]. Read as numbers, times count the units of their type,
// timestamps and dates from 1970 on.
func Read[T Element](ctx context.Context, a *Array) ([]T, error) {
	m := (*model.Array)(a)
	// A header can claim any size, so make no room that the file cannot fill.
	if err := m.Check(); err != nil {
		return nil, err
	}
	if a.Len() > min(math.MaxInt, 1<<46)/int64(reflect.TypeFor[T]().Size()) {
		return nil, m.Fail(model.ErrUnsupported, "its %d values exceed this machine's address space: read it in slices", a.Len())
	}
	values := make([]T, a.Len())
	if err := ReadInto(ctx, a, values); err != nil {
		return nil, err
	}
	return values, nil
}

// ReadInto is [Read] into the caller's slice, whose length must be a.Len().
// After an error its contents are undefined.
//
// Large reads use every core. The first read of an Array plans the copy, and
// later ones of numbers reuse the plan.
func ReadInto[T Element](ctx context.Context, a *Array, values []T) error {
	m := (*model.Array)(a)
	if n := m.Count(); int64(len(values)) != n {
		return m.Fail(model.ErrSelection, "it has %d values, but the slice to read them into has %d", n, len(values))
	}
	switch values := any(&values).(type) {
	case *[]string:
		return m.ReadStrings(ctx, *values)
	case *[]time.Time:
		return m.ReadTimes(ctx, *values)
	case *[]time.Duration:
		return m.ReadDurations(ctx, *values)
	}
	return m.ReadNumbers(ctx, rawbytes.Of(values), basicTypes[reflect.TypeFor[T]().Kind()])
}

var basicTypes = [...]*datatype.Type{
	reflect.Bool: datatype.Bool,
	reflect.Int8: datatype.Int8, reflect.Int16: datatype.Int16, reflect.Int32: datatype.Int32, reflect.Int64: datatype.Int64,
	reflect.Uint8: datatype.Uint8, reflect.Uint16: datatype.Uint16, reflect.Uint32: datatype.Uint32, reflect.Uint64: datatype.Uint64,
	reflect.Int: byWordSize(datatype.Int32, datatype.Int64), reflect.Uint: byWordSize(datatype.Uint32, datatype.Uint64),
	reflect.Float32: datatype.Float32, reflect.Float64: datatype.Float64,
	reflect.Complex64: datatype.Complex64, reflect.Complex128: datatype.Complex128,
}

func byWordSize(narrow, wide *datatype.Type) *datatype.Type {
	if math.MaxInt == math.MaxInt32 {
		return narrow
	}
	return wide
}
