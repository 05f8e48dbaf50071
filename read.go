package dtio

import (
	"context"
	"math"
	"reflect"
	"time"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/errkind"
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
	values, err := allocateAll[T]((*model.Array)(a))
	if err == nil {
		err = readInto(ctx, (*model.Array)(a), values, nil)
	}
	if err != nil {
		return nil, err
	}
	return values, nil
}

// ReadMasked is [Read] that also says of each value whether it is missing. That
// tells a fill value from a stored NaN, and lets integers have missing values: such
// an integer, bool or duration is zero.
func ReadMasked[T Element](ctx context.Context, a *Array) (values []T, missing []bool, err error) {
	values, err = allocateAll[T]((*model.Array)(a))
	if err != nil {
		return nil, nil, err
	}
	missing = make([]bool, len(values))
	if err := readInto(ctx, (*model.Array)(a), values, rawbytes.Of(missing)); err != nil {
		return nil, nil, err
	}
	return values, missing, nil
}

// ReadInto is [Read] into the caller's slice, whose length must be a.Len().
// After an error its contents are undefined.
//
// Large reads use every core. The first read of an Array plans the copy, and
// later ones of numbers reuse the plan.
func ReadInto[T Element](ctx context.Context, a *Array, values []T) error {
	return readInto(ctx, (*model.Array)(a), values, nil)
}

func readInto[T Element](ctx context.Context, a *model.Array, values []T, missing []byte) error {
	if a == nil {
		return checked.NotNil("array", a)
	}
	if n := a.Count(); int64(len(values)) != n {
		return a.Fail(errkind.ErrSelection, "it has %d values, but the slice to read them into has %d", n, len(values))
	}
	if objects, ok := objectsOf(values); ok {
		return a.ReadObjects(ctx, objects, missing)
	}
	return a.ReadNumbers(ctx, rawbytes.Of(values), numberType[T](), missing)
}

// checkReadable returns the error that reading an array as T would meet, as far
// as that is known without reading.
func checkReadable[T Element](a *model.Array) error {
	if a == nil {
		return checked.NotNil("array", a)
	}
	if objects, ok := objectsOf[T](nil); ok {
		return a.CheckObjects(objects)
	}
	return a.CheckNumbers(numberType[T]())
}

// allocateAll makes room for an array's values. A header can claim any size, so
// it makes none that the file cannot fill.
func allocateAll[T Element](a *model.Array) ([]T, error) {
	if err := checkReadable[T](a); err != nil {
		return nil, err
	}
	return allocate[T](a, a.Count())
}

func allocate[T Element](a *model.Array, n int64) ([]T, error) {
	if n > min(math.MaxInt, 1<<46)/int64(reflect.TypeFor[T]().Size()) {
		return nil, a.Fail(errkind.ErrUnsupported, "its %d values exceed this machine's address space: read it in slices", n)
	}
	return make([]T, n), nil
}

// objectsOf reports whether T is no number, and then returns the slice for the model.
func objectsOf[T Element](values []T) (model.Objects, bool) {
	if values == nil {
		values = []T{}
	}
	switch values := any(&values).(type) {
	case *[]string:
		return model.Objects{Strings: *values}, true
	case *[]time.Time:
		return model.Objects{Times: *values}, true
	case *[]time.Duration:
		return model.Objects{Durations: *values}, true
	}
	return model.Objects{}, false
}

func numberType[T Element]() *datatype.Type { return basicTypes[reflect.TypeFor[T]().Kind()] }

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
