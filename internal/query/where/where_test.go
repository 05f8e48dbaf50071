package where_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/cf"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/query/where"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/testkit/formattest"
	"github.com/dtio/dtio/internal/value"
)

func field[T any](name string, t *datatype.Type, values []T, nulls ...int) *model.Variable {
	v := formattest.Numbers(name, t, values, nulls...)
	v.Dims = nil
	return v
}

func dated(v *model.Variable, calendar string) *model.Variable {
	v.Attrs = value.Attrs{{Name: "units", Value: "days since 2001-02-28"}, {Name: "calendar", Value: calendar}}
	v.Coding = cf.Variable{Type: v.Type}.Coding
	return v
}

// fiveRows has a column of every kind.
func fiveRows(t testing.TB) *model.Table {
	memory := func(data []byte, size int64, shape ...int64) *storage.Memory {
		return &storage.Memory{Block: storage.Block{Data: data}, Shape: shape, Size: size}
	}
	lists := memory(rawbytes.Of([]int64{2, 0, 0, 0, 1, 2, 3, 0, 1, 1}), storage.ReferenceSize, 5)
	lists.Block.Items, lists.Block.ItemSize = &storage.Block{Data: []byte{7, 8, 9}}, 1
	wait := field("wait", datatype.Int64, []int64{500, 1000, 1500, 2000, 2500})
	wait.Coding = func(value.Attrs) value.Coding {
		return value.Coding{Clock: &value.Clock{Kind: value.Duration, Unit: time.Millisecond, Step: 1}}
	}
	table, err := (*model.Dataset)(formattest.Dataset(&model.Variable{Name: "t", Kind: value.Struct, Dims: []model.Dim{{Name: "row", Len: 5}}, Fields: []*model.Variable{
		field("id", datatype.Int8, []int8{0, 1, 2, 3, 4}),
		field("n", datatype.Int64, []int64{-1, 0, 1<<53 + 1, math.MaxInt64, 0}, 4),
		field("u", datatype.Uint64, []uint64{0, 1, 1 << 63, math.MaxUint64, 4}),
		field("x", datatype.Float64, []float64{0.1, math.NaN(), math.Inf(1), -2, 0}, 4),
		field("odd name", datatype.Float32, []float32{0.1, 0.2, -0.1, 16777216, 0}),
		field("flag", datatype.Bool, []bool{true, false, true, false, false}, 4),
		field("z", datatype.Complex64, make([]complex64, 5)),
		dated(field("time", datatype.Float64, []float64{0, 0.5, 1, 2, 3}), "standard"),
		dated(field("model", datatype.Float32, []float32{0, 0.5, 1, 2, 3}), "360_day"),
		wait,
		{Name: "CLASS", Kind: value.Text, Type: datatype.Char, Width: 4, Storage: memory([]byte("bll\x00fsrqit's\x00\x00\x00\x00bll\x00"), 4, 5)},
		{Name: "flux", Type: datatype.Uint8, Dims: []model.Dim{{Len: 2}}, Storage: memory([]byte{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, 1, 5, 2)},
		{Name: "list", Kind: value.List, Item: &model.Variable{Type: datatype.Uint8}, Storage: lists},
		{Name: "pos", Kind: value.Struct, Fields: []*model.Variable{field("ra", datatype.Int16, []int16{5, 4, 3, 2, 1})}},
	}})).Select(t.Context(), model.Selection{Columns: []string{"id"}})
	require.NoError(t, err)
	return table
}

// kept returns the ids of the rows for which a condition holds.
func kept(t testing.TB, table *model.Table, condition string) (string, error) {
	c, err := where.Parse(condition)
	if err != nil {
		return "", err
	}
	if table, err = c.Apply(table); err != nil {
		return "", err
	}
	scan := table.Scan(table.Values(), model.ScanOptions{})
	defer scan.Close()
	var b model.Batch
	if err := scan.ReadBatch(t.Context(), &b, 0, table.Rows()); err != nil {
		return "", err
	}
	return strings.Trim(fmt.Sprint(b.Values[0].Int64s(table.Values()[0].Type, nil)), "[]"), nil
}

func TestConditions(t *testing.T) {
	table := fiveRows(t)
	for condition, want := range map[string]string{
		"id > 2": "3 4", "2 < id": "3 4", "id<>2 AND id!=3 && ID == id": "0 1 4", "!(id >= 1) || id = 4": "0 4", "true": "0 1 2 3 4", "null": "",
		"id = 0 or id = 1 and id = 2": "0", "not id = 0 and id < 2": "1", "\uFEFFid\u00a0=\n1\r\n": "1", "row = 3": "3",
		// Nulls follow SQL.
		"n = 0": "1", "not n = 0": "0 2 3", "n is null": "4", "n is not null and id > 2": "3", "n = null": "", "n = 0 or id = 4": "1 4",
		"not (n = 0 and id = 0)": "0 1 2 3 4", "not (n = 0 or id = 0)": "2 3", "n in (0, null)": "1", "n not in (0, null)": "", "n + 0 is null": "4",
		// NaNs follow IEEE 754.
		"x != x": "1", "x > 0": "0 2", "not x > 0": "1 3", "x = x": "0 2 3", "x != 1": "0 1 2 3", "id / 0 > 1e308": "1 2 3 4", "id < x": "0 2",
		// Integers are compared exactly.
		"n = 9007199254740993": "2", "n = 9007199254740992.0": "", "n > 9007199254740992.0": "2 3", "n < 9223372036854775808": "0 1 2 3",
		"u > 9223372036854775807": "2 3", "u = 18446744073709551615": "3", "u > n": "0 1 2 3", "u > -1": "0 1 2 3 4", "id < 1.5": "0 1", "n > -1.5": "0 1 2 3",
		"n > -9223372036854775808": "0 1 2 3", "u < 1e30": "0 1 2 3 4",
		// A number is rounded to a float32 column's type.
		`"odd name" = 0.1`: "0", `abs("odd name") <= 0.1`: "0 2 4", `-"odd name" = 0.1`: "2", `"odd name" = 16777217`: "3", `"odd name" < 1e39`: "0 1 2 3 4",
		`"odd name" in (0.1, 0.2, 5, 6, 7)`: "0 1", `"odd name" = x`: "",
		"id / 2 = 1.5": "3", "id - 1 - 1 = 2": "4", "1 + id * 2 = 5": "2", "(1 + id) * 2 = 4": "1", "abs(id - 3) = 1": "2 4", "- -id = +2": "2", "id*.5e1=10.": "2",
		"id between 1 and 3": "1 2 3", "id not between 1 and 3 and id > 0": "4", "id in (4, 0,)": "0 4", "id in (1, 2.0, 2.5, 7, 8, n * -1 - 1)": "0 1 2",
		"flag": "0 2", "not flag": "1 3", "flag = true": "0 2", "flag = 0": "1 3", "flag + 1 = 2": "0 2",
		"class = 'bll'": "0 4", "CLASS = 'it''s'": "2", "CLASS = ''": "3", "CLASS > 'c'": "1 2", "CLASS in ('a', 'b', 'c', 'd', 'fsrq')": "1",
		"time >= '2001-03-01'": "2 3 4", "time = '2001-02-28T12:00'": "1", "'2001-03' > time": "0 1", "time != '2001-03'": "0 1 3 4", "time <= time": "0 1 2 3 4",
		"time between '2001-02-28 06:00' and '2001-03-02'": "1 2 3", "model = '2001-02-30'": "3", "model >= '2001-03'": "4", "model < 1": "0 1",
		"wait > 1.5":  "3 4",
		"flux[0] = 4": "2", "flux[-1] - flux[0] = 1": "0 1 2 3 4", "list[0] = 7": "0 3", "list[1] is null": "1 2 4", "list[-1] = 9": "2 3", "pos.ra < 3": "3 4",
	} {
		got, err := kept(t, table, condition)
		require.NoError(t, err, condition)
		assert.Equal(t, want, got, condition)
	}
}

func TestFaultsArePointedAt(t *testing.T) {
	table := fiveRows(t)
	for marked, cause := range map[string]string{
		"id > ^> 1": `but found ">"`, "id > ^": "expected a column", "(id > 1^": `expected ")"`, "id > 1 ^id": "expected an operator", "1 < id ^< 3": "do not chain",
		"id > 1 ^& id < 3": "write and", "CLASS = ^‘bll’": "write '", "CLASS = ^'bll": "never closed", "CLASS = ^bll": "single quotes", "^fluxx[0] > 1": `did you mean "flux"`,
		"^2MASS > 1": "double quotes", "^sqrt(x) > 1": "only one is abs", "^id": "where a condition is needed", "flag and ^id + 1": "where a condition is needed",
		"CLASS ^= 1": "text cannot be compared with a number", "time > ^2001": "single quotes", "time > ^'yesterday'": "not a date", "time > ^'2001-02-30'": "2001-02-30",
		"time ^+ 1 > 0": "needs numbers", "^flux > 1": "flux[0]", "flux[^2] > 1": "out of range", "flux[^0.5] > 1": "whole number", "^list = 1": "list[0]",
		"^pos = 1": "fields ra", "pos.^dec = 1": `no field "dec"`, "id[^0] = 1": "no such part", "^z = 1": "no order", "x < ^1e999": "beyond the range", "id not ^like 1": `"between" or "in"`,
	} {
		before, after, _ := strings.Cut(marked, "^")
		_, err := kept(t, table, before+after)
		fault, ok := errors.AsType[*where.Error](err)
		require.True(t, ok, "%s: %v", marked, err)
		assert.ErrorIs(t, err, errkind.ErrSelection)
		assert.ErrorContains(t, err, cause, marked)
		assert.Equal(t, []string{before + after, strings.Repeat(" ", len([]rune(before))) + "^"}, fault.Pointer())
		assert.ErrorContains(t, where.ListColumns(err, table), "the columns are id, n, u, x, odd name", marked)
	}
}

func TestAnIntegerThatOverflowsIsAnError(t *testing.T) {
	for _, condition := range []string{"n + 1 > 0", "n * n > 0", "u + 0 > 0", "abs(-9223372036854775808) > id"} {
		_, err := kept(t, fiveRows(t), condition)
		assert.ErrorIs(t, err, errkind.ErrValue, condition)
	}
}

func TestLimits(t *testing.T) {
	for name, condition := range map[string]string{
		"length":      "id = 1" + strings.Repeat(" ", where.MaxLength),
		"parentheses": strings.Repeat("(", 20_000),
		"negations":   strings.Repeat("!", 20_000) + "flag",
		"sum":         strings.Repeat("id + ", where.MaxDepth+1) + "1 > 0",
		"doubling":    strings.Repeat("(", 40) + "flag" + strings.Repeat(" between 0 and 1)", 40),
	} {
		_, err := where.Parse(condition)
		assert.ErrorContains(t, err, "limit", name)
	}
	got, err := kept(t, fiveRows(t), strings.Repeat("id = 9 or ", 3000)+"id in ("+strings.Repeat("7, ", 5000)+"2)")
	require.NoError(t, err)
	assert.Equal(t, "2", got)
}

func TestEveryStripOfABatchIsTested(t *testing.T) {
	table, err := (*model.Dataset)(formattest.Dataset(formattest.NewCounted([]int64{50, 70}, []int64{9, 9}).Variable("v"))).Select(t.Context(), model.Selection{})
	require.NoError(t, err)
	got, err := kept(t, table, "v in (0, 1023, 1024, 3499) or d0 = 30 and d1 = 2")
	require.NoError(t, err)
	assert.Equal(t, "0 1023 1024 2102 3499", got)
}

func FuzzCondition(f *testing.F) {
	for _, seed := range []string{`not (n + 1 > abs(x) / 2 or CLASS in ('a', null)) and "odd name" is null`, "time between '2001' and '2002-02' || list[0] = pos.ra * -flux[1]"} {
		f.Add(seed)
	}
	table := fiveRows(f)
	f.Fuzz(func(t *testing.T, condition string) {
		_, err := kept(t, table, condition)
		formattest.RequireKind(t, err)
		if fault, ok := errors.AsType[*where.Error](err); ok {
			require.Len(t, fault.Pointer(), 2)
		}
	})
}
