package query_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/cf"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/query"
	"github.com/dtio/dtio/internal/query/reduce"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/testkit/formattest"
	"github.com/dtio/dtio/internal/value"
)

// variable has dimensions of length 2, and pairs of attributes.
func variable(name, dims string, values []float64, attrs ...string) *model.Variable {
	v := formattest.Numbers(name, datatype.Float64, values)
	v.Dims, v.Coding = nil, cf.Variable{Type: datatype.Float64}.Coding
	for dim := range strings.FieldsSeq(dims) {
		v.Dims = append(v.Dims, model.Dim{Name: dim, Len: 2})
	}
	for pair := range slices.Chunk(attrs, 2) {
		v.Attrs = append(v.Attrs, value.Attr{Name: pair[0], Value: pair[1]})
	}
	v.Storage = formattest.Shaped(v.Storage, slices.Repeat([]int64{2}, len(v.Dims))...)
	return v
}

type files map[string][]*model.Variable

// answer spells the values and the linked arrays of the tables, with the dropped rows as nulls.
func answer(t *testing.T, q query.Query, f files) (arrays, notes []string) {
	w := query.Walk{Query: q, Note: func(text string) { notes = append(notes, text) }}
	w.Inputs = model.Inputs{Names: slices.Sorted(maps.Keys(f)), Open: func(_ context.Context, name string) (*model.Dataset, error) {
		return model.NewDataset(model.Header{Name: name, Coordinates: true, Vars: f[name]}), nil
	}}
	require.NoError(t, w.Together(t.Context(), func(tables []*model.Table, _, _ int) error {
		for _, table := range tables {
			masked, err := table.Masked()
			require.NoError(t, err)
			all := masked.Linked()
			for _, c := range masked.Values() {
				all = append(all, c.Array)
			}
			for _, a := range all {
				words, err := formattest.Words(a)
				require.NoError(t, err)
				arrays = append(arrays, fmt.Sprint(a.Name(), words))
			}
		}
		return nil
	}))
	slices.Sort(arrays)
	return slices.Compact(arrays), notes
}

func snapshot(day float64) []*model.Variable {
	return []*model.Variable{
		variable("time", "", []float64{day}, "units", "days since 2000-01-01", "bounds", "edges"),
		variable("edges", "nv", []float64{day, day + 1}),
		variable("map", "y x", []float64{day, 2, 3, 4}, "coordinates", "time"),
		variable("zonal", "y", []float64{day, 6}),
	}
}

func everything() query.Query {
	return query.Query{Selection: model.Selection{Vars: []string{"*"}}, Gridded: true}
}

func TestSnapshotsAreJoinedInTimeWithTheirBounds(t *testing.T) {
	got, _ := answer(t, everything(), files{"a": snapshot(9), "b": snapshot(7)})
	assert.Equal(t, []string{"edges[7 8 9 10]", "map[7 2 3 4 9 2 3 4]", "zonal[7 6 9 6]"}, got)
}

func TestWhatAConditionOrWeightsPassOverIsNoted(t *testing.T) {
	q := everything()
	q.Where = "map > 2"
	got, notes := answer(t, q, files{"a": snapshot(1)})
	assert.Subset(t, got, []string{"map[null null 3 4]", "zonal[1 6]"})
	assert.Equal(t, []string{"the condition does not apply to zonal, since its columns lie along other dimensions"}, notes)

	q = everything()
	q.Reduce = reduce.Options{Method: reduce.Sum, Dims: []string{"y"}, Weight: "map"}
	got, notes = answer(t, q, files{"a": snapshot(1)})
	assert.Subset(t, got, []string{"map[10 20]", "zonal[7]"})
	assert.Equal(t, []string{"the sum of zonal is not weighted, since the weights lie along other dimensions"}, notes)
}

func TestADateMeansWhatTheOutputShows(t *testing.T) {
	f := files{"a": {variable("v", "time", []float64{1, 2}), variable("time", "time", []float64{30, 31}, "units", "days since 0850-01-01")}}
	for want, s := range map[string]model.Selection{"v[1 2]": {}, "v[null 2]": {Times: value.TimesText}, "v[null 2] raw": {Raw: true}} {
		got, _ := answer(t, query.Query{Selection: s, Where: "time >= '0850-02-01'"}, f)
		assert.Equal(t, []string{strings.TrimSuffix(want, " raw")}, got, want)
	}
}

func TestANullRecordStaysNullInAJoin(t *testing.T) {
	points := func(valid ...byte) []*model.Variable {
		x := variable("x", "row", []float64{1, 2})
		nulls := &storage.Memory{Block: storage.Block{Valid: valid}, Shape: []int64{2}}
		point := &model.Variable{Name: "point", Kind: value.Struct, Storage: nulls, Fields: []*model.Variable{x}}
		table := &model.Variable{Name: "data", Kind: value.Struct, Dims: x.Dims, Fields: []*model.Variable{point, variable("id", "row", []float64{3, 4})}}
		x.Dims, table.Fields[1].Dims = nil, nil
		return []*model.Variable{table}
	}
	q := query.Query{Selection: model.Selection{Columns: []string{"id"}}, Where: "point is null"}
	got, _ := answer(t, q, files{"a": points(1, 0), "b": points(0, 1)})
	assert.Equal(t, []string{"id[null 4 3 null]"}, got)
}

func TestSpectraAreJoinedAndChosenByTheirOtherColumns(t *testing.T) {
	spectra := func(id float64) []*model.Variable {
		fields := []*model.Variable{
			variable("id", "row", []float64{id, id + 1}),
			variable("wave", "row bin", []float64{5, 6, 5, 6}), variable("flux", "row bin", []float64{id, 2, 3, 4}),
		}
		table := &model.Variable{Name: "data", Kind: value.Struct, Dims: fields[0].Dims, Fields: fields}
		for _, f := range fields {
			f.Dims = f.Dims[1:]
		}
		return []*model.Variable{table}
	}
	q := query.Query{Selection: model.Selection{Coords: []string{"wave"}}, Where: "id > 10"}
	q.Reduce = reduce.Options{Method: reduce.Sum, Dims: []string{"row"}}
	got, _ := answer(t, q, files{"a": spectra(10), "b": spectra(20)})
	assert.Equal(t, []string{"flux[26 10]"}, got)
}
