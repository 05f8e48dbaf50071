package netcdf

import (
	"cmp"
	"encoding/binary"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/dtio/dtio/internal/format/cdf"
)

// oneVariable returns a file with the variable v.
func oneVariable(t testing.TB, typ cdf.Type, values any, pairs ...any) []byte {
	return file(t, cdf.Header{
		Dims: []cdf.Dim{{Name: "n", Len: int64(binary.Size(values)) / typ.Size()}},
		Vars: []cdf.Var{{Name: "v", Type: typ, Dims: []int{0}, Attrs: encodeAttrs(attrs(pairs...), false)}},
	}, values)
}

func TestConventions(t *testing.T) {
	shorts := []int16{-32767, -1, 2}
	for name, c := range map[string]struct {
		attrs []any
		want  string
	}{
		"default fill":              {nil, "int16 [3] _ -1 2"},
		"a fill replaces it":        {[]any{"_FillValue", []int16{2}}, "int16 [3] -32767 -1 _"},
		"a missing value does not":  {[]any{"missing_value", []int16{2}}, "int16 [3] _ -1 _"},
		"a fill in text":            {[]any{"_FillValue", "2"}, "int16 [3] -32767 -1 _"},
		"a fill in words":           {[]any{"_FillValue", "none"}, "int16 [3] _ -1 2"},
		"unsigned by its range":     {[]any{"valid_range", []int32{0, 65534}}, "uint16 [3] 32769 _ 2"},
		"unsigned by its ends":      {[]any{"valid_min", []int32{3}, "valid_max", []int32{65535}}, "uint16 [3] 32769 65535 _"},
		"a wide range below zero":   {[]any{"valid_range", []int32{-1, 65535}}, "int16 [3] _ -1 2"},
		"no unsigned default fill":  {[]any{"_Unsigned", "TRUE"}, "uint16 [3] 32769 65535 2"},
		"unsigned fill":             {[]any{"_Unsigned", "true", "_FillValue", []int16{-1}}, "uint16 [3] 32769 _ 2"},
		"signed fill of other type": {[]any{"_Unsigned", "true", "_FillValue", []int32{-1}}, "uint16 [3] 32769 65535 2"},
		"not unsigned":              {[]any{"_Unsigned", "false"}, "int16 [3] _ -1 2"},
		"offset alone":              {[]any{"add_offset", []float32{0.5}}, "float32 [3] _ -0.5 2.5"},
		"mixed precision":           {[]any{"add_offset", []float32{1}, "scale_factor", []float64{2}}, "float64 [3] _ -1 5"},
		"integer scale":             {[]any{"scale_factor", []int16{-3}}, "float64 [3] _ 3 -6"},
		"scale in text":             {[]any{"scale_factor", " 2.5e0"}, "float64 [3] _ -2.5 5"},
		"scale of NaN":              {[]any{"scale_factor", []float64{math.NaN()}}, "int16 [3] _ -1 2"},
		"range of one":              {[]any{"valid_range", []int16{0}, "valid_max", []int16{0}}, "int16 [3] _ -1 _"},
		"range beats maximum":       {[]any{"valid_range", []int16{0, 9}, "valid_max", []int16{0}}, "int16 [3] _ _ 2"},
		"float range, not packed":   {[]any{"valid_min", []float32{-0.5}}, "int16 [3] _ _ 2"},
		"integer range, packed":     {[]any{"valid_max", []int32{2}, "scale_factor", []float32{10}}, "float32 [3] _ -10 20"},
		"float range, packed":       {[]any{"valid_max", []float32{2}, "scale_factor", []float32{10}}, "float32 [3] _ -10 _"},
		"a bound of each kind": {
			[]any{"valid_min", []int16{-1}, "valid_max", []float32{15}, "scale_factor", []float32{10}}, "float32 [3] _ -10 _",
		},
		"packed time": {
			[]any{"units", "h since 2000-01-01", "scale_factor", []float32{0.5}}, "timestamp[us] [3] _ 1999-12-31T23:30:00 2000-01-01T01:00:00",
		},
		"nanoseconds": {
			[]any{"units", "nanoseconds since 2000-01-01"}, "timestamp[ns] [3] _ 1999-12-31T23:59:59.999999999 2000-01-01T00:00:00.000000002",
		},
		"nanoseconds long ago": {[]any{"units", "ns since 1000-01-01"}, "int16 [3] _ -1 2"},
	} {
		assert.Equal(t, c.want, show(t, array(t, open(t, oneVariable(t, cdf.Short, shorts, c.attrs...)), "v")), name)
	}
}

func TestOneAttributeCanBeSetAside(t *testing.T) {
	a := array(t, open(t, oneVariable(t, cdf.Short, []int16{-9, 4, 400},
		"scale_factor", []float32{0.5}, "_FillValue", []int16{-9}, "valid_range", []int16{0, 100})), "v")
	assert.Equal(t, "float32 [3] _ 2 _", show(t, a))
	assert.Equal(t, "float32 [3] _ 2 200", show(t, a.WithoutAttrs("valid_range")))
	assert.Equal(t, "int16 [3] -9 4 400", show(t, a.Raw()))
}

func TestMalformedMarksOfMissingValuesAreNoted(t *testing.T) {
	a := array(t, open(t, oneVariable(t, cdf.Short, []int16{-999},
		"missing_value", "-999 or so", "valid_range", []int16{0}, "valid_max", []int16{9})), "v")
	assert.Equal(t, []string{
		`variable "v": missing_value is not a number, so it is ignored`,
		`variable "v": valid_range is not two numbers, so it is ignored`,
	}, a.Notes())
}

func TestBoundsTakeTheirCoordinatesCalendar(t *testing.T) {
	const units = "days since 0001-01-01"
	for calendar, want := range map[string]string{
		"noleap": "int32 [1] 59", "proleptic_gregorian": "timestamp[us] [1] 0001-03-01T00:00:00",
	} {
		ds := open(t, file(t, cdf.Header{
			Dims: []cdf.Dim{{Name: "time", Len: 1}},
			Vars: []cdf.Var{
				{Name: "edges", Type: cdf.Int, Dims: []int{0}, Attrs: encodeAttrs(attrs("units", units), false)},
				{Name: "time", Type: cdf.Int, Dims: []int{0}, Attrs: encodeAttrs(attrs("units", units, "calendar", calendar, "bounds", "edges"), false)},
			},
		}, []int32{59}, []int32{60}))
		assert.Equal(t, want, show(t, array(t, ds, "edges")))
	}
}

func TestARangeThatLeavesNothingIsNoted(t *testing.T) {
	a := array(t, open(t, oneVariable(t, cdf.Byte, []int8{5}, "valid_range", []int8{0, -1})), "v")
	assert.Equal(t, "int8 [1] _", show(t, a))
	assert.Contains(t, a.Notes()[0], "valid_range runs backwards, from 0 to -1")
	a = array(t, open(t, oneVariable(t, cdf.Byte, []int8{5}, "valid_range", []int8{0, -1}, "_Unsigned", "true")), "v")
	assert.Empty(t, a.Notes())
}

func TestTheLeastInt64IsAMissingTime(t *testing.T) {
	for units, want := range map[string]string{
		"days since 2020-01-01":        "timestamp[us] [2] _ 2020-01-01T00:00:00",
		"nanoseconds since 1970-01-01": "timestamp[ns] [2] _ 1970-01-01T00:00:00",
		"m":                            "int64 [2] -9.223372036854776e+18 0",
	} {
		ds := open(t, oneVariable(t, cdf.Int64, []int64{math.MinInt64, 0}, "units", units))
		assert.Equal(t, want, show(t, array(t, ds, "v")), units)
	}
}

func TestBoundsWithoutUnitsReportTheirCoordinates(t *testing.T) {
	for _, c := range []struct{ own, coordinate, want string }{
		{"", "days since 2000-01-01", "int32 [1] 2"},
		{"hours since 2000-01-01", "days since 2000-01-01", "timestamp[us] [1] 2000-01-01T02:00:00"},
		{"", "degrees_north", "int32 [1] 2"},
	} {
		edges := cdf.Var{Name: "edges", Type: cdf.Int, Dims: []int{0}}
		if c.own != "" {
			edges.Attrs = encodeAttrs(attrs("units", c.own), false)
		}
		x := cdf.Var{Name: "x", Type: cdf.Int, Dims: []int{0}, Attrs: encodeAttrs(attrs("units", c.coordinate, "bounds", "edges"), false)}
		ds := open(t, file(t, cdf.Header{Dims: []cdf.Dim{{Name: "x", Len: 1}}, Vars: []cdf.Var{edges, x}}, []int32{2}, []int32{3}))
		assert.Equal(t, c.want, show(t, array(t, ds, "edges")))
		assert.Equal(t, cmp.Or(c.own, c.coordinate), array(t, ds, "edges").Units())
	}
}

func TestRoundingLeavesTheEndsOfAnUnpackedRangeValid(t *testing.T) {
	for _, c := range []struct {
		stored               []int16 // the ends, between their neighbours
		scale, offset, valid any
	}{
		{[]int16{-30267, -30266, -20266, -20265}, []float32{0.01}, []float32{302.66}, []float32{0, 100}},
		{[]int16{-181, -180, 3700, 3701}, []float64{0.01}, []float64{273.15}, []float32{271.35, 310.15}},
		{[]int16{-1, 0, 3, 4}, []float64{0.1}, []float64{0}, []float64{0, 0.3}},
		{[]int16{1, 0, -9, -10}, []float32{-0.1}, []float32{0}, []float32{0, 0.9}},
		{[]int16{-1, 0, 0, 1}, []float64{1e-6}, []float64{1000}, []float64{1000, 1000}},
	} {
		ds := open(t, oneVariable(t, cdf.Short, c.stored, "scale_factor", c.scale, "add_offset", c.offset, "valid_range", c.valid))
		assert.Regexp(t, `\] _ [^_ ]+ [^_ ]+ _$`, show(t, array(t, ds, "v")), c.valid)
	}
}
