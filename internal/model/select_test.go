package model

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/value"
)

func columnNames(table *Table) (names []string) {
	for _, c := range table.Columns() {
		names = append(names, c.Name)
	}
	return names
}

func weather() *Dataset {
	time, lat := Dim{Name: "time", Len: 2}, Dim{Name: "lat", Len: 3}
	return datasetOf(
		withAttrs(stored("lat", counting(3)), "bounds", "edges"),
		stored("edges", counting(24), lat, Dim{Name: "n", Len: 8}),
		stored("long", counting(10), Dim{Name: "k", Len: 10}),
		withAttrs(stored("u", counting(6), time, lat), "units", "m/s"),
		withAttrs(stored("v", counting(6), time, lat), "coordinates", "height"),
		stored("height", counting(3), lat),
		stored("cov", counting(9), lat, lat),
		&Variable{Name: "odd", Refusal: errkind.Errorf(errkind.ErrUnsupported, "it is tile-compressed")},
	)
}

func TestColumnsOfASelection(t *testing.T) {
	for _, c := range []struct {
		Selection
		want []string
	}{
		{Selection{}, []string{"time", "lat", "height", "u", "v"}},
		{Selection{Vars: []string{"u"}, Slice: "0"}, []string{"time", "lat", "u"}},
		{Selection{Vars: []string{"lat", "v", "height", "v"}}, []string{"time", "lat", "height", "v"}},
		{Selection{Vars: []string{"v"}, IgnoreAttrs: []string{"coordinates"}}, []string{"time", "lat", "v"}},
		{Selection{Columns: []string{"u"}}, []string{"time", "lat", "u"}},
		{Selection{Vars: []string{"lat"}}, []string{"lat"}},
		{Selection{Vars: []string{"cov"}}, []string{"lat", "lat_2", "cov"}},
	} {
		assert.Equal(t, c.want, columnNames(selected(t, weather(), c.Selection)))
	}
}

func TestNotesOfASelection(t *testing.T) {
	assert.Equal(t, []string{"took u, v and left out edges, long, cov, odd; --var chooses"}, selected(t, weather(), Selection{}).Notes())
	assert.Equal(t, []string{`no chosen variable has the attribute "unit" to ignore; did you mean "units"?`},
		selected(t, weather(), Selection{Vars: []string{"u"}, IgnoreAttrs: []string{"unit", "units"}}).Notes())
}

func TestSelectionsThatFail(t *testing.T) {
	for _, c := range []struct {
		Selection
		kind error
		want string
	}{
		{Selection{Vars: []string{"u", "long"}}, errkind.ErrSelection, `"u" (time=2, lat=3) and "long" (k=10) do not share their dimensions`},
		{Selection{Vars: []string{"u", "height"}}, errkind.ErrSelection, "do not share"},
		{Selection{Vars: []string{"Height"}}, errkind.ErrNotFound, `(did you mean "height"?); the variables are lat, edges, long, u, v,`},
		{Selection{Vars: []string{"odd"}}, errkind.ErrUnsupported, `test.nc: variable "odd": it is tile-compressed`},
		{Selection{Vars: []string{"u"}, Columns: []string{"a"}}, errkind.ErrSelection, "an array, not a table"},
	} {
		_, err := weather().Select(t.Context(), c.Selection)
		assert.ErrorIs(t, err, c.kind)
		assert.ErrorContains(t, err, c.want)
	}
	_, err := datasetOf().Select(t.Context(), Selection{})
	assert.EqualError(t, err, "test.nc: the file holds no variables")
}

func TestNamesAliasesAndTables(t *testing.T) {
	image := func(x int8, aliases ...string) *Variable {
		v := stored("SCI", []int8{x}, Dim{Len: 1})
		v.Aliases = aliases
		return v
	}
	table := &Variable{Name: "CAT", Kind: value.Struct, Width: 2, Dims: []Dim{{Len: 2}}, Source: sourceOf([]byte{1, 2, 3, 4}),
		Fields: []*Variable{{Name: "a", Type: datatype.Int8}, {Name: "B", Offset: 1, Type: datatype.Int8}}}
	d := NewDataset(Header{Vars: []*Variable{image(1, "1", "SCI,1"), image(2, "2", "SCI,2"), table}, FoldCase: true})
	for _, c := range []struct {
		Selection
		names []string
		last  []any
	}{
		{Selection{Vars: []string{"sci"}}, []string{"dim_0", "SCI"}, []any{1.}},
		{Selection{Vars: []string{"SCI", "2"}}, []string{"dim_0", "SCI"}, []any{2.}},
		{Selection{Vars: []string{"1", "2"}}, []string{"dim_0", "SCI", "SCI_2"}, []any{2.}},
		{Selection{Columns: []string{"b", "a"}, Slice: "::-1"}, []string{"B", "a"}, []any{3., 1.}},
		{Selection{Sel: "a=3:"}, []string{"a", "B"}, []any{4.}},
	} {
		table := selected(t, d, c.Selection)
		assert.Equal(t, c.names, columnNames(table))
		assert.Equal(t, c.last, all(t, table.Columns()[len(c.names)-1].Array))
	}
}

func TestSlicingATableAgain(t *testing.T) {
	table, err := selected(t, weather(), Selection{Slice: "1"}).Slice("::2")
	require.NoError(t, err)
	assert.Equal(t, []int64{2}, table.Shape())
	assert.Equal(t, []any{0., 2.}, all(t, table.Axis(0).Array))
	assert.Equal(t, []any{3., 5.}, all(t, table.Values()[1].Array))
	assert.Equal(t, []any{0., 16.}, all(t, sliced(t, table.Companion("edges"), ":,0")))
}
