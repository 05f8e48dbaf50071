package reduce_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/cf"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/query/reduce"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/testkit/formattest"
	"github.com/dtio/dtio/internal/value"
)

func along(v *model.Variable, attrs value.Attrs, dims ...model.Dim) *model.Variable {
	v.Dims, v.Attrs, v.Coding = dims, attrs, cf.Variable{Type: v.Type}.Coding
	return v
}

// reduced reduces the first of some variables.
func reduced(t *testing.T, o reduce.Options, vars ...*model.Variable) (*model.Table, error) {
	ds := model.NewDataset(model.Header{Name: "test", Coordinates: true, Vars: vars})
	table, err := ds.Select(t.Context(), model.Selection{Vars: []string{vars[0].Name}})
	require.NoError(t, err)
	tables, err := reduce.Apply(t.Context(), []*model.Table{table}, o)
	if err != nil {
		return nil, err
	}
	return tables[0], nil
}

func floatsOf(t *testing.T, a *model.Array) (all []float64) {
	require.NoError(t, a.Scan(t.Context(), func(_ int64, v *value.Values) { all = append(all, v.Float64s(a.Type(), nil)...) }))
	return all
}

// plainly reduces the positions 0, 1, 2 … of an array, each of which cellOf sends to a cell.
func plainly(method reduce.Method, n int64, cells int, cellOf func(position int64) (cell int, weight float64)) []float64 {
	result, weights := make([]float64, cells), make([]float64, cells)
	for position := range n {
		cell, weight := cellOf(position)
		switch x := float64(position); {
		case method == reduce.Max, method == reduce.Min && weights[cell] == 0:
			result[cell] = x
		case method != reduce.Min:
			result[cell] += weight * x
		}
		weights[cell] += weight
	}
	for cell := range result {
		if method == reduce.Mean {
			result[cell] /= weights[cell]
		}
	}
	return result
}

func TestAnyReductionMatchesPlainLoopsAndDecodesOnce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for round := range 400 {
		shape, chunk := make([]int64, 1+r.IntN(4)), []int64{}
		for dim := range shape {
			shape[dim] = 1 + r.Int64N(7)
			if round%20 == 0 && len(shape) < 4 {
				shape[dim] += 70
			}
			chunk = append(chunk, 1+r.Int64N(shape[dim]))
		}
		counted := formattest.NewCounted(shape, chunk)
		v, o := counted.Variable("v"), reduce.Options{Method: []reduce.Method{reduce.Mean, reduce.Sum, reduce.Min, reduce.Max}[round%4]}
		vars, kept := []*model.Variable{v}, slices.Clone(shape)
		dims := r.Perm(len(shape))[:1+r.IntN(len(shape))]
		for _, dim := range dims {
			o.Dims, kept[dim] = append(o.Dims, v.Dims[dim].Name), 1
		}
		weighted := -1
		if r.IntN(2) == 0 { // by steps of 130 days, the months come round every 36
			grouped := dims[0]
			o.By = "month"
			days := make([]float64, shape[grouped])
			for i := range days {
				days[i] = float64(i % 3 * 130)
			}
			attrs := value.Attrs{{Name: "units", Value: "days since 2000-01-01"}, {Name: "calendar", Value: "360_day"}}
			vars, kept[grouped] = append(vars, along(formattest.Numbers(o.Dims[0], datatype.Float64, days), attrs, v.Dims[grouped])), min(shape[grouped], 3)
		}
		if round%4 < 2 && r.IntN(2) == 0 {
			weighted, o.Weight = r.IntN(len(shape)), "w"
			weights := make([]int16, shape[weighted])
			for i := range weights {
				weights[i] = int16(i + 1)
			}
			vars = append(vars, along(formattest.Numbers("w", datatype.Int16, weights), nil, v.Dims[weighted]))
		}
		table, err := reduced(t, o, vars...)
		require.NoError(t, err)

		strides := grid.DenseStrides(shape, 1)
		want := plainly(o.Method, grid.Whole(shape...).Len(), int(grid.Whole(kept...).Len()), func(position int64) (cell int, weight float64) {
			weight = 1
			for dim := range shape {
				index := position / strides[dim] % shape[dim]
				cell = cell*int(kept[dim]) + int(index%kept[dim])
				if dim == weighted {
					weight = float64(index + 1)
				}
			}
			return cell, weight
		})
		require.Equal(t, want, floatsOf(t, table.Values()[0].Array), "round %d: %v in %v, %+v", round, shape, chunk, o)
		_, most := counted.Decodes()
		require.Equal(t, 1, most, "round %d: %v in %v, %+v", round, shape, chunk, o)
	}
}

func TestTheResultDependsOnNeitherCoresNorTheRequest(t *testing.T) {
	r, values := rand.New(rand.NewPCG(3, 4)), make([]float64, 1200*1000)
	for i := range values {
		values[i] = math.Exp(30 * r.Float64())
	}
	v := along(formattest.Numbers("v", datatype.Float64, values), nil, model.Dim{Name: "a", Len: 1200}, model.Dim{Name: "b", Len: 1000})
	v.Storage = formattest.Shaped(v.Storage, 1200, 1000)
	sums := func(cores int, slice string) []float64 {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		table, err := reduced(t, reduce.Options{Method: reduce.Sum, Dims: []string{"a"}}, v)
		require.NoError(t, err)
		a, err := table.Values()[0].Array.Slice(slice)
		require.NoError(t, err)
		return floatsOf(t, a)
	}
	all := sums(1, ":")
	assert.Equal(t, all, sums(7, ":"))
	assert.Equal(t, all[5:6], sums(2, "5"))
}

func TestTypesAndMissingValues(t *testing.T) {
	nan := float32(math.NaN())
	for want, c := range map[string]struct {
		method reduce.Method
		v      *model.Variable
	}{
		"float32 2":                   {reduce.Mean, formattest.Numbers("v", datatype.Float32, []float32{1, nan, 3, 100}, 3)},
		"float32 null":                {reduce.Mean, formattest.Numbers("v", datatype.Float32, []float32{nan, 1}, 1)},
		"float64 16777217":            {reduce.Sum, formattest.Numbers("v", datatype.Float32, []float32{1 << 24, 1})},
		"float32 -inf":                {reduce.Min, formattest.Numbers("v", datatype.Float32, []float32{nan, 1, float32(math.Inf(-1))})},
		"int64 9007199254740993":      {reduce.Sum, formattest.Numbers("v", datatype.Int64, []int64{math.MaxInt64, 1 << 53, 1, -math.MaxInt64})},
		"int64 null":                  {reduce.Sum, formattest.Numbers("v", datatype.Int8, []int8{1}, 0)},
		"int64 2":                     {reduce.Sum, formattest.Numbers("v", datatype.Bool, []bool{true, false, true})},
		"float64 9.2233720368547758e": {reduce.Mean, formattest.Numbers("v", datatype.Int64, []int64{math.MaxInt64, math.MaxInt64})},
		"float64 1.5":                 {reduce.Mean, formattest.Numbers("v", datatype.Uint8, []uint8{1, 2, 255}, 2)},
		"uint64 18446744073709551615": {reduce.Max, formattest.Numbers("v", datatype.Uint64, []uint64{1, math.MaxUint64})},
		"int16 -7":                    {reduce.Max, formattest.Numbers("v", datatype.Int16, []int16{-9, -7, 0}, 2)},
		"float64 null":                {reduce.Mean, formattest.Numbers("v", datatype.Float64, []float64{})},
	} {
		table, err := reduced(t, reduce.Options{Method: c.method, Dims: []string{"n"}}, c.v)
		require.NoError(t, err)
		words, err := formattest.Words(table.Values()[0].Array)
		require.NoError(t, err)
		got := fmt.Sprint(table.Values()[0].Type, " ", strings.Join(words, " "))
		assert.Equal(t, want, strings.TrimSuffix(got, "+18"))
	}

	table, err := reduced(t, reduce.Options{Method: reduce.Sum, Dims: []string{"n"}}, formattest.Numbers("v", datatype.Int64, []int64{math.MaxInt64, 1}))
	require.NoError(t, err)
	_, err = formattest.Words(table.Values()[0].Array)
	assert.ErrorIs(t, err, errkind.ErrValue)
}

func TestPeriodsAreLabelledInTheirCalendar(t *testing.T) {
	dim := model.Dim{Name: "time", Len: 6}
	for calendar, want := range map[string]map[string]string{
		"standard": {"year": "2000 2001", "month": "1 2 3 12", "year-month": "2000-01-01T00:00:00 2000-02-01T00:00:00 2000-03-01T00:00:00 2000-12-01T00:00:00 2001-01-01T00:00:00"},
		"360_day":  {"year": "2000 2001", "month": "1 2 3", "year-month": "0 30 60 360", "day": "0 59 60 360 366"},
	} {
		attrs := value.Attrs{{Name: "units", Value: "days since 2000-01-01"}, {Name: "calendar", Value: calendar}}
		time := along(formattest.Numbers("time", datatype.Float32, []float32{366.5, 0.5, 59.5, 60, 360, 1}, 5), attrs, dim)
		for by, labels := range want {
			table, err := reduced(t, reduce.Options{Method: reduce.Sum, Dims: []string{"time"}, By: by}, along(formattest.Numbers("v", datatype.Int8, []int8{1, 1, 1, 1, 1, 1}), nil, dim), time)
			require.NoError(t, err)
			words, err := formattest.Words(table.Columns()[0].Array)
			require.NoError(t, err)
			assert.Equal(t, labels, strings.Join(words, " "), "%s by %s", calendar, by)
			total := 0.0
			for _, x := range floatsOf(t, table.Values()[0].Array) {
				total += x
			}
			assert.Equal(t, 5.0, total, "a value without a time is in no period")
			methods, _ := table.Values()[0].Attrs.Text("cell_methods")
			assert.Equal(t, "time: sum (by "+by+")", methods)
		}
	}
}

func TestMonthsBefore1582AreJulian(t *testing.T) {
	dim, attrs := model.Dim{Name: "time", Len: 3}, value.Attrs{{Name: "units", Value: "days since 0850-01-01"}}
	table, err := reduced(t, reduce.Options{Method: reduce.Sum, Dims: []string{"time"}, By: "year-month"},
		along(formattest.Numbers("v", datatype.Int8, []int8{1, 2, 4}), nil, dim),
		along(formattest.Numbers("time", datatype.Float64, []float64{0, 30, 31}), attrs, dim))
	require.NoError(t, err)
	assert.Equal(t, []float64{3, 4}, floatsOf(t, table.Values()[0].Array))
	starts, err := table.Values()[0].Array.Coordinate("time")
	require.NoError(t, err)
	assert.Equal(t, []float64{0, 31}, floatsOf(t, starts.Raw()))
}

func TestManyPeriodsTakeOnePass(t *testing.T) {
	const days, n = 50, 300_000
	times, ones := make([]int32, n), make([]int8, n)
	for i := range times {
		times[i], ones[i] = int32(i%days), 1
	}
	dim := model.Dim{Name: "time", Len: n}
	v := along(formattest.Numbers("v", datatype.Int8, ones), nil, dim)
	counted := &countedReads{Array: v.Storage}
	v.Storage = counted
	table, err := reduced(t, reduce.Options{Method: reduce.Sum, Dims: []string{"time"}, By: "day"}, v,
		along(formattest.Numbers("time", datatype.Int32, times), value.Attrs{{Name: "units", Value: "days since 2000-01-01"}}, dim))
	require.NoError(t, err)
	assert.Equal(t, slices.Repeat([]float64{n / days}, days), floatsOf(t, table.Values()[0].Array))
	assert.EqualValues(t, n, counted.elements.Load())
}

type countedReads struct {
	storage.Array
	elements atomic.Int64
}

func (c *countedReads) Read(ctx context.Context, r storage.Request) error {
	c.elements.Add(r.Region.Len())
	return c.Array.Read(ctx, r)
}

func TestRefusals(t *testing.T) {
	for cause, o := range map[string]reduce.Options{
		`no dimension "x"`:     {Method: reduce.Mean, Dims: []string{"x"}},
		"needs times":          {Method: reduce.Mean, Dims: []string{"n"}, By: "year"},
		"is no period":         {Method: reduce.Mean, Dims: []string{"n"}, By: "week"},
		"need latitudes":       {Method: reduce.Mean, Dims: []string{"n"}, Weight: reduce.ByArea},
		`no variable "w"`:      {Method: reduce.Mean, Dims: []string{"n"}, Weight: "w"},
		"would not change a":   {Method: reduce.Max, Dims: []string{"n"}, Weight: reduce.ByArea},
		"needs a reduction":    {By: "year"},
		"need a mean or a sum": {Weight: reduce.ByArea},
	} {
		_, err := reduced(t, o, formattest.Numbers("v", datatype.Int8, []int8{1}))
		assert.ErrorContains(t, err, cause)
	}
	_, err := reduced(t, reduce.Options{Method: reduce.Mean, Dims: []string{"n"}}, formattest.Numbers("v", datatype.Complex64, []complex64{1}))
	assert.ErrorContains(t, err, "values of type complex64 have no mean")
}
