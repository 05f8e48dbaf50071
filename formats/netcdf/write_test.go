package netcdf

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/format/cdf"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/testkit/shared"
	"github.com/dtio/dtio/internal/value"
)

func write(t *testing.T, w io.Writer, ds *model.Dataset, s model.Selection) error {
	table, err := ds.Select(t.Context(), s)
	require.NoError(t, err)
	return Write(t.Context(), w, (*formats.Table)(table))
}

func written(t *testing.T, ds *model.Dataset, s model.Selection) []byte {
	var out bytes.Buffer
	require.NoError(t, write(t, &out, ds, s))
	h, err := cdf.Parse(bytes.NewReader(out.Bytes()), int64(out.Len()))
	require.NoError(t, err)
	require.EqualValues(t, h.FileSize(), out.Len())
	return out.Bytes()
}

func rewrite(t *testing.T, ds *model.Dataset, s model.Selection) *model.Dataset {
	return open(t, written(t, ds, s))
}

func TestSliceKeepsPackingCoordinatesAndCompanions(t *testing.T) {
	source := open(t, station(t))
	ds := rewrite(t, source, model.Selection{Slice: "x=::-2"})
	assert.Equal(t, "CDF-1", ds.Header().Detail)
	assert.Equal(t, source.Header().Attrs, ds.Header().Attrs)
	assert.Equal(t, source.Header().Dims[0], ds.Header().Dims[0])
	assert.Equal(t, []string{"time", "x", "name", "t", "edges", "crs"}, ds.Names())
	assert.Equal(t, array(t, source, "t").Attrs(), array(t, ds, "t").Attrs())
	assert.Equal(t, "int16 [2 2] 2 0 5 3", show(t, array(t, ds, "t").Raw()))
	assert.Equal(t, "float32 [2] 30 10", show(t, array(t, ds, "x")))
	assert.Equal(t, "int8 [2 2] 25 35 5 15", show(t, array(t, ds, "edges")))
	assert.Equal(t, `string [2] "éc" "a"`, show(t, array(t, ds, "name")))
}

func TestEveryGridMappingComesAlong(t *testing.T) {
	ds := rewrite(t, open(t, file(t, cdf.Header{
		Dims: []cdf.Dim{{Name: "x", Len: 2}},
		Vars: []cdf.Var{
			{Name: "osgb", Type: cdf.Byte}, {Name: "wgs84", Type: cdf.Byte}, {Name: "lat", Type: cdf.Byte, Dims: []int{0}},
			{Name: "v", Type: cdf.Byte, Dims: []int{0}, Attrs: []cdf.Attr{cdf.Text("grid_mapping", "osgb: x wgs84: lat")}},
		},
	}, []int8{0}, []int8{0}, []int8{50, 51}, []int8{1, 2})), model.Selection{Vars: []string{"v"}, Slice: "1:"})
	assert.Equal(t, []string{"v", "osgb", "wgs84", "lat"}, ds.Names())
	assert.Equal(t, "int8 [1] 51", show(t, array(t, ds, "lat")))
}

func TestTheTermsOfAVerticalCoordinateComeAlong(t *testing.T) {
	ds := rewrite(t, open(t, file(t, cdf.Header{
		Dims: []cdf.Dim{{Name: "lev", Len: 2}},
		Vars: []cdf.Var{
			{Name: "lev", Type: cdf.Byte, Dims: []int{0}, Attrs: []cdf.Attr{cdf.Text("formula_terms", "a: hyam p0: P0")}},
			{Name: "hyam", Type: cdf.Byte, Dims: []int{0}}, {Name: "P0", Type: cdf.Byte}, {Name: "v", Type: cdf.Byte, Dims: []int{0}},
		},
	}, []int8{1, 2}, []int8{50, 51}, []int8{9}, []int8{3, 4})), model.Selection{Vars: []string{"v"}, Slice: "1:"})
	assert.Equal(t, "int8 [1] 51", show(t, array(t, ds, "hyam")))
	assert.Contains(t, ds.Names(), "P0")
}

func TestDroppedDimensionLeavesAScalarCoordinate(t *testing.T) {
	table, err := rewrite(t, open(t, station(t)), model.Selection{Slice: "1", IgnoreAttrs: []string{"_FillValue"}}).Select(t.Context(), model.Selection{})
	require.NoError(t, err)
	time, err := table.Column("time")
	require.NoError(t, err)
	assert.Equal(t, "timestamp[us] [] 2000-01-02T00:00:00", show(t, time.Array))
	assert.Equal(t, "float32 [3] 1.5 -0.5 2.5", show(t, table.Values()[0].Array))
}

func TestEachSideOfAMatrixKeepsItsOwnCoordinates(t *testing.T) {
	ds := rewrite(t, open(t, file(t, cdf.Header{
		Dims: []cdf.Dim{{Name: "x", Len: 3}},
		Vars: []cdf.Var{{Name: "x", Type: cdf.Byte, Dims: []int{0}}, {Name: "cov", Type: cdf.Byte, Dims: []int{0, 0}}},
	}, []int8{10, 20, 30}, []int8{0, 1, 2, 3, 4, 5, 6, 7, 8})), model.Selection{Slice: ":2,1:"})
	cov := array(t, ds, "cov")
	assert.Equal(t, "int8 [2 2] 1 2 4 5", show(t, cov))
	columns, err := cov.Coordinate(cov.Dims()[1].Name)
	require.NoError(t, err)
	assert.Equal(t, "int8 [2] 20 30", show(t, columns))
}

func TestEmptySelections(t *testing.T) {
	source := open(t, station(t))
	assert.Equal(t, "float32 [0 3]", show(t, array(t, rewrite(t, source, model.Selection{Slice: ":0"}), "t")))
	assert.Equal(t, "float32 [0]", show(t, array(t, rewrite(t, source, model.Selection{Slice: "0,:0"}), "t")))
	err := write(t, io.Discard, source, model.Selection{Slice: ":,:0"})
	assert.ErrorIs(t, err, formats.ErrValue)
	assert.ErrorContains(t, err, `dimension "x" is empty`)
}

func TestRecordsOfAnySizeComeOutAsTheyWentIn(t *testing.T) {
	for _, c := range []struct{ records, length, vars int64 }{{3, 5, 1}, {3, 5, 2}, {500_000, 1, 2}, {2, batchBytes + 1, 1}, {2, batchBytes + 1, 2}} {
		h := cdf.Header{Records: c.records, Dims: []cdf.Dim{{Name: "t"}, {Name: "x", Len: c.length}}}
		var values []any
		for i := range c.vars {
			h.Vars = append(h.Vars, cdf.Var{Name: "ab"[i : i+1], Type: cdf.Byte, Dims: []int{0, 1}})
			values = append(values, shared.Pattern(c.records*c.length + i)[i:])
		}
		source := file(t, h, values...)
		assert.True(t, bytes.Equal(source, written(t, open(t, source), model.Selection{})), "%+v", c)
	}
}

// foreign returns a variable of some other format.
func foreign[T any](values []T, coding value.Coding) *model.Variable {
	basic, _ := datatype.Of[T]()
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return &model.Variable{
		Name: "v", Dims: []model.Dim{{Len: int64(len(values))}}, Type: basic, Rep: datatype.LittleEndian,
		Source: storage.NewSource(bytes.NewReader(data), int64(len(data))), Coding: func(value.Attrs) value.Coding { return coding },
	}
}

func changed(v *model.Variable, change func(*model.Variable)) *model.Variable {
	change(v)
	return v
}

func datasetOf(v *model.Variable) *model.Dataset {
	return model.NewDataset(model.Header{Name: "in.npy", Format: "npy", Vars: []*model.Variable{v}})
}

type conversion struct {
	v       *model.Variable
	version string
	want    string
}

func conversions() map[string]conversion {
	plain, nine := value.Coding{}, value.Coding{Missing: []any{int64(9)}}
	seconds, _ := value.NumpyTime("s", false)
	days, _ := value.NumpyTime("D", false)
	return map[string]conversion{
		"int64":            {foreign([]int64{1}, plain), "CDF-5", "int64 [1] 1"},
		"bool":             {foreign([]bool{true, false}, plain), "CDF-1", "int8 [2] 1 0"},
		"nulls":            {foreign([]int32{9, 1}, nine), "CDF-1", "int32 [2] _ 1"},
		"null bytes":       {foreign([]uint8{9, 255}, nine), "CDF-5", "uint8 [2] _ 255"},
		"null and NaN":     {foreign([]float32{9, float32(math.NaN())}, nine), "CDF-1", "float32 [2] _ NaN"},
		"the default fill": {foreign([]uint16{65535, 1}, plain), "CDF-5", "uint16 [2] 65535 1"},
		"default of bytes": {foreign([]int8{-127, 1}, plain), "CDF-1", "int8 [2] -127 1"},
		"saturated bytes":  {foreign([]uint8{255, 254, 253, 0}, plain), "CDF-1", "int16 [4] 255 254 253 0"},
		"no fill is free":  {foreign([]uint16{65535, 65534, 65533, 0, 9}, nine), "CDF-1", "int32 [5] 65535 65534 65533 0 _"},
		"times":            {foreign([]int64{-1, math.MinInt64}, seconds), "CDF-5", "timestamp[us] [2] 1969-12-31T23:59:59 _"},
		"dates":            {foreign([]int64{-200_000}, days), "CDF-1", "timestamp[us] [1] 1422-06-03T00:00:00"},
		"complex":          {foreign([]complex64{1 + 2i}, plain), "CDF-1", "float32 [1 2] 1 2"},
		"float16": {
			changed(foreign([]uint16{0xC100}, plain), func(v *model.Variable) { v.Type = datatype.Float16 }), "CDF-1", "float32 [1] -2.5",
		},
		"bits": {
			changed(foreign([]uint8{0xA0}, plain), func(v *model.Variable) { v.Kind, v.Width = value.Bits, 3 }), "CDF-1", "int8 [1 3] 1 0 1",
		},
		"text": {
			changed(foreign([]uint32{'東', 0}, plain), func(v *model.Variable) { v.Kind, v.Width = value.Text, 1 }), "CDF-1", `string [2] "東" ""`,
		},
		"attributes that decode": {
			changed(foreign([]int16{2}, plain), func(v *model.Variable) { v.Attrs = attrs("scale_factor", []float64{3}, "NAXIS", []int64{1}) }),
			"CDF-1", "int16 [1] 2",
		},
	}
}

func TestValuesOfOtherFormatsReadBackTheSame(t *testing.T) {
	for name, c := range conversions() {
		ds := rewrite(t, datasetOf(c.v), model.Selection{})
		assert.Equal(t, c.version, ds.Header().Detail, name)
		assert.Equal(t, c.want, show(t, array(t, ds, "v")), name)
	}
}

func TestAnotherFormatsPackingIsKeptUnderOtherNames(t *testing.T) {
	packed := foreign([]int16{2}, value.Coding{})
	packed.Attrs = attrs("scale_factor", "0.01", "_FillValue", "-999")
	v := array(t, rewrite(t, datasetOf(packed), model.Selection{}), "v")
	assert.Equal(t, attrs("source_scale_factor", "0.01", "source_FillValue", "-999"), v.Attrs())
}

func TestDurationsNameTheirNumpyType(t *testing.T) {
	coding, _ := value.NumpyTime("ms", true)
	v := array(t, rewrite(t, datasetOf(foreign([]int64{1, math.MinInt64}, coding)), model.Selection{}), "v")
	dtype, _ := v.Attrs().Text("dtype")
	assert.Equal(t, "timedelta64[ms]", dtype)
	assert.Equal(t, "int64 [2] 1 _", show(t, v))
}

func TestTableBecomesAVariableForEachColumn(t *testing.T) {
	table := foreign([]int8{1, 2, 3, 4, 5, 6, 7, 8}, value.Coding{})
	table.Kind, table.Width, table.Dims = value.Struct, 4, []model.Dim{{Name: "row", Len: 2}}
	table.Attrs = attrs("HISTORY", "one", "A/B", []bool{true}, "HISTORY", "two")
	table.Fields = []*model.Variable{
		{Name: "a/b", Type: datatype.Int8, Unit: "m", Dims: []model.Dim{{Len: 3}}},
		{Name: "a", Offset: 3, Kind: value.Struct, Width: 1, Fields: []*model.Variable{{Name: "b", Type: datatype.Int8}}},
	}
	ds := rewrite(t, datasetOf(table), model.Selection{})
	assert.Equal(t, attrs("HISTORY", "one\ntwo", "A_B", "true"), ds.Header().Attrs)
	assert.Equal(t, []string{"a_b", "a_b_2"}, ds.Names())
	assert.Equal(t, "m", array(t, ds, "a_b").Units())
	assert.Equal(t, "int8 [2 3] 1 2 3 5 6 7", show(t, array(t, ds, "a_b")))
	assert.Equal(t, "int8 [2] 4 8", show(t, array(t, ds, "a_b_2")))
}

func TestNothingIsWrittenOfWhatCannotBe(t *testing.T) {
	lists := changed(foreign([]int32{0, 0}, value.Coding{}), func(v *model.Variable) {
		v.Kind, v.Item, v.Dims = value.List, &model.Variable{Type: datatype.Int8}, nil
	})
	var out strings.Builder
	assert.ErrorIs(t, write(t, &out, datasetOf(lists), model.Selection{}), formats.ErrValue)
	whole := station(t)
	assert.ErrorIs(t, write(t, &out, open(t, slices.Clip(whole[:len(whole)-4])), model.Selection{}), formats.ErrTruncated)
	assert.Zero(t, out.Len())
}
