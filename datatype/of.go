package datatype

import (
	"fmt"
	"reflect"
	"strconv"
	"sync"
)

// goTypes holds the type made for each reflect.Type.
var goTypes sync.Map

var goBasics = map[reflect.Kind]*Type{
	reflect.Bool: Bool, reflect.Int8: Int8, reflect.Int16: Int16, reflect.Int32: Int32, reflect.Int64: Int64,
	reflect.Uint8: Uint8, reflect.Uint16: Uint16, reflect.Uint32: Uint32, reflect.Uint64: Uint64,
	reflect.Float32: Float32, reflect.Float64: Float64, reflect.Complex64: Complex64, reflect.Complex128: Complex128,
	reflect.Int: [...]*Type{Int32, Int64}[strconv.IntSize/64], reflect.Uint: [...]*Type{Uint32, Uint64}[strconv.IntSize/64],
}

// Of returns the layout of the Go type T: a number, a bool, or an array or
// struct of such types, nested in any way. A struct becomes a record with Go's
// own names, offsets and size; its unexported fields are data too, and its
// blank (_) fields are holes. A type that holds a pointer, string, slice, map,
// interface, channel or function is refused, since its data lies elsewhere.
//
// Go's byte is [Uint8], and its int has the host's size.
func Of[T any]() (*Type, error) {
	goType := reflect.TypeFor[T]()
	return fromGo(goType, goType.String())
}

// fromGo converts the Go type that lies at path.
func fromGo(goType reflect.Type, path string) (*Type, error) {
	if t, ok := goTypes.Load(goType); ok {
		return t.(*Type), nil
	}
	t, err := convertGo(goType, path)
	if err != nil {
		return nil, err
	}
	stored, _ := goTypes.LoadOrStore(goType, t)
	return stored.(*Type), nil
}

func convertGo(goType reflect.Type, path string) (*Type, error) {
	switch kind := goType.Kind(); kind {
	case reflect.Struct:
		return fromGoStruct(goType, path)
	case reflect.Array:
		item, err := fromGo(goType.Elem(), path+"[i]")
		if err != nil {
			return nil, err
		}
		return Contiguous(int64(goType.Len()), item)
	default:
		return goBasic(kind, path)
	}
}

func goBasic(kind reflect.Kind, path string) (*Type, error) {
	if t := goBasics[kind]; t != nil {
		return t, nil
	}
	what := kind.String()
	if kind == reflect.Pointer {
		what = "pointer"
	}
	return nil, fmt.Errorf("%w: %s is of kind %s, which only refers to its data: use numbers, arrays and structs", ErrInvalid, path, what)
}

func fromGoStruct(goType reflect.Type, path string) (*Type, error) {
	var r record
	for i := range goType.NumField() {
		f := goType.Field(i)
		t, err := fromGo(f.Type, path+"."+f.Name)
		if err != nil {
			return nil, err
		}
		if f.Name != "_" {
			r.fields, r.offsets = append(r.fields, Field{f.Name, t}), append(r.offsets, int64(f.Offset))
		}
	}
	r.offsets = append(r.offsets, int64(goType.Size()))
	if asInC, err := Record(r.fields...); err != nil || asInC.liesAt(r.offsets) {
		return asInC, err
	}
	return newRecord(&r)
}

// liesAt reports whether a record has these native offsets, followed by this extent.
func (t *Type) liesAt(offsets []int64) bool {
	for i, m := range t.Members(Native) {
		if m.Offset != offsets[i] {
			return false
		}
	}
	lb, extent := t.Extent()
	return lb == 0 && extent == offsets[len(offsets)-1]
}
