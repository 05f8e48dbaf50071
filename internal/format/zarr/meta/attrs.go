package meta

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dtio/dtio/internal/format/zarr/pyjson"
	"github.com/dtio/dtio/internal/value"
)

// JSONComment marks an attribute whose value is neither text nor a list of one
// kind, and so is given as its JSON text.
const JSONComment = "JSON"

// DefaultFillAttr lists the arrays of a group in which NetCDF's default fill is missing.
// xarray hides a group's attributes that start with "_nc", but in version 3 not an array's.
const DefaultFillAttr = "_nc_default_fill"

// Attributes converts an object of attributes, less those that only say how a
// writer laid out the store.
func Attributes(object pyjson.Value) value.Attrs {
	var attrs value.Attrs
	places := map[string]int{}
	for name, v := range object.Members() {
		if name == "_ARRAY_DIMENSIONS" || name == "_NCProperties" || name == DefaultFillAttr || strings.HasPrefix(strings.ToLower(name), "_nczarr_") {
			continue
		}
		attr := value.Attr{Name: name, Value: attrValue(v)}
		if attr.Value == nil && !v.IsNull() {
			attr.Value, attr.Comment = v.Compact(), JSONComment
		}
		if at, seen := places[name]; seen {
			attrs[at] = attr
			continue
		}
		places[name] = len(attrs)
		attrs = append(attrs, attr)
	}
	return attrs
}

// attrValue returns text, or a slice of the first type that holds all of v's items.
func attrValue(v pyjson.Value) any {
	if text, ok := v.Text(); ok {
		return text
	}
	items := v.Items()
	if len(items) == 0 {
		items = []pyjson.Value{v}
	}
	if ints, ok := all(items, pyjson.Value.Int); ok {
		return ints
	}
	if uints, ok := all(items, pyjson.Value.Uint); ok {
		return uints
	}
	if floats, ok := all(items, pyjson.Value.Float); ok {
		return floats
	}
	if texts, ok := all(items, pyjson.Value.Text); ok {
		return texts
	}
	if bools, ok := all(items, func(v pyjson.Value) (bool, bool) { return v == "true", v == "true" || v == "false" }); ok {
		return bools
	}
	return nil
}

// all converts every item, or reports that one cannot be.
func all[From, To any](items []From, convert func(From) (To, bool)) ([]To, bool) {
	converted := make([]To, len(items))
	for i, item := range items {
		var ok bool
		converted[i], ok = convert(item)
		if !ok {
			return nil, false
		}
	}
	return converted, true
}

var (
	missingAttrs = []string{"_FillValue", "missing_value"}
	rangeAttrs   = []string{"valid_range", "valid_min", "valid_max"}
)

// Attributes returns the array's attributes as a NetCDF file would have them.
// JSON has no types, so those that hold stored values take the array's.
func (a *Array) Attributes() value.Attrs {
	attrs := Attributes(a.Attrs)
	// This is xarray's convention, and only its arrays are sure to follow it.
	fillIsAttr := a.Version == 2 && a.Fill != nil && a.DimNames != nil
	if text := bytes.TrimRight(a.Fill, "\x00"); fillIsAttr && a.Type.Kind == 'S' && len(text) > 0 {
		return append(attrs.Without("_FillValue"), value.Attr{Name: "_FillValue", Value: value.UTF8(text)})
	}
	if !a.Type.IsReal() {
		return attrs
	}
	members := a.Attrs.Object()
	for i, attr := range attrs {
		if x, ok := parseSingle(members[attr.Name]); ok && IsPacking(attr.Name) {
			attrs[i].Value = []float32{x}
		}
		isMissing := slices.Contains(missingAttrs, attr.Name)
		if !isMissing && !slices.Contains(rangeAttrs, attr.Name) {
			continue
		}
		items := members[attr.Name].Items()
		if items == nil {
			items = []pyjson.Value{members[attr.Name]}
		}
		if numbers, ok := all(items, attrNumber); ok {
			attrs[i] = value.Attr{Name: attr.Name, Value: a.Type.Typed(numbers, isMissing)}
		}
	}
	if fillIsAttr {
		fill := value.Attr{Name: "_FillValue", Value: a.Type.Typed([]any{a.Type.Value(a.Fill)}, true)}
		attrs = append(attrs.Without(fill.Name), fill)
	}
	return attrs
}

// attrNumber reads an int64, a uint64 or a float64. It may be in quotes, or in
// xarray's base64 of a little-endian float64.
func attrNumber(v pyjson.Value) (any, bool) {
	text := unquoted(v)
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n, true
	}
	if n, err := strconv.ParseUint(text, 10, 64); err == nil {
		return n, true
	}
	if x, err := strconv.ParseFloat(text, 64); err == nil {
		return x, true
	}
	if bits, err := base64.StdEncoding.DecodeString(text); err == nil && len(bits) == 8 {
		return math.Float64frombits(binary.LittleEndian.Uint64(bits)), true
	}
	return nil, false
}

// Typed returns numbers as a slice of t if that holds them all, and else of a
// 64-bit type. A float becomes an integer only if wholeFloats allows, since a
// range of floats on packed integers limits the unpacked values.
func (t *Type) Typed(numbers []any, wholeFloats bool) any {
	floats, _ := all(numbers, func(number any) (float64, bool) {
		return convertNumber[float64](number), true
	})
	switch {
	case t.Kind == 'f' && t.Size == 8:
		return floats
	case t.Kind == 'f':
		singles, _ := all(floats, func(x float64) (float32, bool) { return float32(RoundFloat(x, t.Size)), true })
		return singles
	case !wholeFloats && slices.ContainsFunc(numbers, func(number any) bool { _, ok := number.(float64); return ok }):
		return floats
	}
	for _, convert := range []func([]any) (any, bool){integerSlices[integerKey{t.Kind, t.Size}], integers[int64], integers[uint64]} {
		if slice, ok := convert(numbers); ok {
			return slice
		}
	}
	return floats
}

type integerKey struct {
	kind byte
	size int64
}

var integerSlices = map[integerKey]func([]any) (any, bool){
	{'i', 1}: integers[int8], {'i', 2}: integers[int16], {'i', 4}: integers[int32], {'i', 8}: integers[int64],
	{'u', 1}: integers[uint8], {'u', 2}: integers[uint16], {'u', 4}: integers[uint32], {'u', 8}: integers[uint64],
}

type integer interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

// integers returns numbers as a []T, if T holds each exactly.
func integers[T integer](numbers []any) (any, bool) {
	return all(numbers, func(number any) (T, bool) {
		n := convertNumber[T](number)
		switch x := number.(type) {
		case int64:
			return n, int64(n) == x && (n < 0) == (x < 0)
		case uint64:
			return n, uint64(n) == x && n >= 0
		}
		x := convertNumber[float64](number)
		return n, float64(n) == x && math.Abs(x) <= 1<<53
	})
}

func convertNumber[T integer | float64](number any) T {
	switch x := number.(type) {
	case int64:
		return T(x)
	case uint64:
		return T(x)
	}
	x, _ := number.(float64)
	return T(x)
}
