package stats

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

func tableOf[T any](t require.TestingT, values []T, coding value.Coding) *model.Table {
	typ, err := datatype.Of[T]()
	require.NoError(t, err)
	data := rawbytes.Of(values)
	v := &model.Variable{
		Name: "v", Dims: []model.Dim{{Len: int64(len(values))}}, Type: typ,
		Source: storage.NewSource(bytes.NewReader(data), int64(len(data))), Coding: func(value.Attrs) value.Coding { return coding },
	}
	table, err := model.NewDataset(model.Header{Vars: []*model.Variable{v}}).Select(context.Background(), model.Selection{})
	require.NoError(t, err)
	return table
}

func summaryOf[T any](t require.TestingT, values []T, coding value.Coding) Summary {
	summaries, err := summariesOf(context.Background(), tableOf(t, values, coding), func(float64) {})
	require.NoError(t, err)
	return summaries[0]
}

func TestSummaries(t *testing.T) {
	var plain value.Coding
	nan, inf := math.NaN(), math.Inf(1)
	days, err := value.NumpyTime("D", false)
	require.NoError(t, err)
	millis, err := value.NumpyTime("ms", true)
	require.NoError(t, err)
	for want, s := range map[string]Summary{
		`0 0 0 [null,null,null,null]`:                             summaryOf(t, []int8{}, plain),
		`1 1 1 [null,null,null,null]`:                             summaryOf(t, []float64{nan, 9}, value.Coding{Missing: []any{9.0}}),
		`2 1 0 [-128,127,-0.5,-1]`:                                summaryOf(t, []int8{-128, 5, 127}, value.Coding{Missing: []any{int64(5)}}),
		`3 0 0 [0,1,0.6666666666666666,2]`:                        summaryOf(t, []bool{true, false, true}, plain),
		`2 0 1 [0.1,0.1,0.10000000149011612,0.10000000149011612]`: summaryOf(t, []float32{0.1, float32(nan)}, plain),
		`4 0 0 [-1e+100,1e+100,0.5,2]`:                            summaryOf(t, []float64{1, 1e100, 1, -1e100}, plain),
		`2 0 0 [1e+308,1e+308,1e+308,"Infinity"]`:                 summaryOf(t, []float64{1e308, 1e308}, plain),
		`4 0 0 [-1e+308,1e+308,2.5e+307,1e+308]`:                  summaryOf(t, []float64{1e308, 1e308, -1e308, 1e-300}, plain),
		`2 0 0 [1,"Infinity","Infinity","Infinity"]`:              summaryOf(t, []float64{1, inf}, plain),
		`2 0 0 ["-Infinity","Infinity","NaN","NaN"]`:              summaryOf(t, []float64{-inf, inf}, plain),
		`2 0 1 [null,null,null,null]`:                             summaryOf(t, []complex128{1, complex(0, nan)}, plain),
		`2 0 0 [-0.001,2.5,1.2495,2.499]`:                         summaryOf(t, []int64{-1, 2500}, millis),
		`2 0 0 ["1969-12-29","1970-01-01","1969-12-30",null]`:     summaryOf(t, []int64{-3, 0}, days),
		`2 0 0 [18446744073709551614,18446744073709551615,18446744073709552000,36893488147419103229]`: summaryOf(t, []uint64{math.MaxUint64, math.MaxUint64 - 1}, plain),
	} {
		figures, err := json.Marshal([]any{s.Min, s.Max, s.Mean, s.Sum})
		require.NoError(t, err)
		assert.Equal(t, want, fmt.Sprint(s.Count, s.Nulls, s.NaNs, " ", string(figures)))
	}
}

func TestIntegerSumsAreExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values, want := rapid.SliceOfN(rapid.Int64(), 1, -1).Draw(t, "values"), new(big.Int)
		for _, v := range values {
			want.Add(want, big.NewInt(v))
		}
		s := summaryOf(t, values, value.Coding{})
		assert.Equal(t, fmt.Sprint(slices.Min(values), slices.Max(values), want), fmt.Sprint(s.Min, s.Max, s.Sum))
	})
}

func TestALongSumLosesNothingAcrossBatches(t *testing.T) {
	values := slices.Repeat([]float64{0.1}, 1_000_000)
	values[0], values[len(values)-1] = 1e15, -1e15
	var last float64
	summaries, err := summariesOf(t.Context(), tableOf(t, values, value.Coding{}), func(f float64) { last = f })
	require.NoError(t, err)
	assert.InDelta(t, 99999.8, summaries[0].Sum, 1e-7) // a plain sum gives 124999.75
	assert.Equal(t, 1.0, last)
}

func BenchmarkScan(b *testing.B) {
	table := tableOf(b, slices.Repeat([]float32{1.5, -2, 7, 0.25}, 1<<22), value.Coding{})
	b.SetBytes(4 * table.Rows())
	for b.Loop() {
		_, err := summariesOf(b.Context(), table, func(float64) {})
		require.NoError(b, err)
	}
}

func summariesOf(ctx context.Context, t *model.Table, progress func(float64)) ([]Summary, error) {
	var all Totals
	err := all.Add(ctx, []*model.Table{t}, progress)
	return all.Summaries(), err
}
