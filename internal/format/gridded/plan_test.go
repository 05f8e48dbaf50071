package gridded

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/cf"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

var (
	plain = Format{Name: "plain", SafeName: strings.Clone}
	rich  = Format{Name: "rich", SafeName: strings.Clone, Rich: true}
)

// variable returns one that follows CF. Pairs are the names and values of attributes.
func variable[T any](name string, values []T, dims []model.Dim, pairs ...any) *model.Variable {
	number, _ := datatype.Of[T]()
	memory := &storage.Memory{Block: storage.Block{Data: rawbytes.Of(values)}, Size: number.Size()}
	for _, d := range dims {
		memory.Shape = append(memory.Shape, d.Len)
	}
	v := &model.Variable{Name: name, Dims: dims, Type: number, Storage: memory, Coding: cf.Variable{Type: number}.Coding}
	for pair := range slices.Chunk(pairs, 2) {
		v.Attrs = append(v.Attrs, value.Attr{Name: pair[0].(string), Value: pair[1]})
	}
	return v
}

func along(name string, n int64) []model.Dim { return []model.Dim{{Name: name, Len: n}} }

func dataset(vars ...*model.Variable) *model.Dataset {
	return model.NewDataset(model.Header{Name: "in", Coordinates: true, Vars: vars, Attrs: value.Attrs{{Name: "external_variables", Value: "areacella"}}})
}

// planned describes each variable of a plan by its type, attributes and written values.
func planned(t *testing.T, format Format, ds *model.Dataset, s model.Selection) map[string]string {
	tables, err := ds.SelectAll(t.Context(), s)
	require.NoError(t, err)
	plan, err := NewPlan(t.Context(), format, tables...)
	require.NoError(t, err)
	described := map[string]string{}
	for _, v := range plan.Vars {
		var values value.Values
		require.NoError(t, v.Array.Read(t.Context(), &values, 0, v.Array.Len()))
		written := value.Values{Len: values.Len, Data: v.Encode(new(Scratch), &values)}
		text := fmt.Sprint(v.Type, written.Float64s(&value.Type{Number: v.Type}, nil))
		for _, a := range v.Attrs {
			text += fmt.Sprintf(" %s=%v", a.Name, a.Value)
		}
		described[v.Name] = text
	}
	return described
}

func TestLongitudesRunOnWithTheirBounds(t *testing.T) {
	lon := along("lon", 4)
	ds := dataset(
		variable("lon", []uint16{0, 90, 180, 270}, lon, "valid_range", []uint16{0, 360}, "actual_range", []uint16{0, 270}, "bounds", "edges"),
		variable("edges", []float32{315, 45, 45, 135, 135, 225, 225, 315}, append(lon, along("two", 2)...)),
		variable("v", []int8{1, 2, 3, 4}, lon),
	)
	assert.Equal(t, map[string]string{
		"lon": "float64 [-90 0] bounds=edges", "edges": "float32 [-135 -45 -45 45]", "v": "int8 [4 1]",
	}, planned(t, plain, ds, model.Selection{Sel: "lon=-90:0"}))
	assert.Equal(t, "float64 [-180 -90 0 90] bounds=edges", planned(t, plain, ds, model.Selection{Sel: "lon=-180:179"})["lon"])
	assert.Equal(t, "uint16 [0 270] valid_range=[0 360] bounds=edges", planned(t, plain, ds, model.Selection{Slice: "::3"})["lon"])
	assert.Contains(t, planned(t, plain, ds, model.Selection{})["lon"], "actual_range")
}

func TestAttributesNameOnlyWhatIsWritten(t *testing.T) {
	x := along("x", 2)
	ds := dataset(
		variable("v", []int8{1, 2}, x, "cell_measures", "area: areacella volume: gone", "ancillary_variables", "flag lost", "bounds", "none"),
		variable("flag", []int8{0, 1}, x, "ancillary_variables", "v error"),
		variable("error", []int8{5, 6, 7, 8}, append(x, along("kind", 2)...)),
		variable("kind", []int8{3, 4}, along("kind", 2)),
	)
	assert.Equal(t, map[string]string{
		"v": "int8 [2] cell_measures=area: areacella ancillary_variables=flag", "flag": "int8 [1] ancillary_variables=v error",
		"error": "int8 [7 8]", "kind": "int8 [3 4]",
	}, planned(t, plain, ds, model.Selection{Vars: []string{"v"}, Slice: "1:"}))
}

func TestMissingValuesKeepTheirMeaningInEitherFormat(t *testing.T) {
	x := along("x", 2)
	coded := func(v *model.Variable, coding func(value.Attrs) value.Coding) *model.Variable {
		v.Coding = coding
		return v
	}
	byDefault := cf.Variable{Type: datatype.Int16, DefaultFill: true}.Coding
	for name, c := range map[string]struct {
		v           *model.Variable
		plain, rich string
	}{
		"a default fill": {
			coded(variable("v", []int16{-32767, 1}, x), byDefault), "int16 [-32767 1]", "int16 [-32767 1]",
		},
		"an unused default fill": {coded(variable("v", []int16{0, 1}, x), byDefault), "int16 [0 1]", "int16 [0 1]"},
		"a value that looks like it": {
			variable("v", []int16{-32767, 1}, x, "scale_factor", []float64{2}),
			"int16 [-32767 1] scale_factor=[2] _FillValue=[-32768]", "int16 [-32767 1] scale_factor=[2]",
		},
		"a fill of another type": {
			variable("v", []int16{9, 1}, x, "_FillValue", []float64{9}), "int16 [9 1] _FillValue=[9]", "int16 [9 1] _FillValue=[9]",
		},
		"a fill that matches nothing": {
			variable("v", []int16{9, 1}, x, "_FillValue", []int32{65536 + 9}), "int16 [9 1]", "int16 [9 1]",
		},
		"a fill that is no attribute": {
			coded(variable("v", []int16{9, 1}, x), func(value.Attrs) value.Coding { return value.Coding{Missing: []any{int64(9)}} }),
			"int16 [9 1] _FillValue=[9]", "int16 [9 1] _FillValue=[9]",
		},
		"a scale that is no attribute": {
			coded(variable("v", []int16{9, 1}, x), func(value.Attrs) value.Coding { return value.Coding{Scaled: true, Scale: 2} }),
			"float64 [18 2]", "float64 [18 2]",
		},
		"NaN as the fill": {
			variable("v", []float32{float32(math.NaN()), 1}, x, "_FillValue", []float64{math.NaN()}),
			"float32 [NaN 1] _FillValue=[NaN]", "float32 [NaN 1] _FillValue=[NaN]",
		},
	} {
		assert.Equal(t, c.plain, planned(t, plain, dataset(c.v), model.Selection{})["v"], name)
		assert.Equal(t, c.rich, planned(t, rich, dataset(c.v), model.Selection{})["v"], name)
	}
}

func TestTablesMustAgreeOnTheirCoordinates(t *testing.T) {
	x := along("x", 2)
	ds := dataset(variable("x", []int8{1, 2}, x), variable("a", []int8{3, 4}, x), variable("b", []int8{5, 6}, x))
	var tables []*model.Table
	for name, slice := range map[string]string{"a": ":1", "b": "1:"} {
		table, err := ds.Select(t.Context(), model.Selection{Vars: []string{name}, Slice: slice})
		require.NoError(t, err)
		tables = append(tables, table)
	}
	_, err := NewPlan(t.Context(), plain, tables...)
	assert.ErrorIs(t, err, errkind.ErrSelection)
	_, err = NewPlan(t.Context(), plain)
	assert.Error(t, err)
}

func TestAScalarCoordinateStaysWithItsOwnVariable(t *testing.T) {
	x := along("x", 2)
	ds := dataset(
		variable("x", []int8{5, 6}, x), variable("height", []int8{2}, nil),
		variable("tas", []int8{1, 2}, x, "coordinates", "height"), variable("pr", []int8{3, 4}, x),
	)
	got := planned(t, plain, ds, model.Selection{Slice: "1"})
	assert.Equal(t, "int8 [2] coordinates=height x", got["tas"])
	assert.Equal(t, "int8 [4] coordinates=x", got["pr"])
}

func TestNamesThatAreCutStayUnique(t *testing.T) {
	x := along("x", 1)
	short := Format{SafeName: func(name string) string { return name[:min(len(name), 4)] }}
	ds := dataset(variable("longer", []int8{1}, x), variable("longest", []int8{2}, x), variable("longing", []int8{3}, x))
	assert.Equal(t, map[string]string{"long": "int8 [1]", "lo": "int8 [2]", "lo_2": "int8 [3]"}, planned(t, short, ds, model.Selection{}))
}
