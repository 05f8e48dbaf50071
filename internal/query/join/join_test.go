package join_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/cf"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/query/join"
	"github.com/dtio/dtio/internal/testkit/formattest"
	"github.com/dtio/dtio/internal/value"
)

// variable has the given dimensions, as "time=2,x=3", and pairs of attributes.
func variable[T any](name, dims string, values []T, attrs ...any) *model.Variable {
	number, _ := datatype.Of[T]()
	v := formattest.Numbers(name, number, values)
	v.Dims, v.Coding = nil, cf.Variable{Type: number}.Coding
	var shape []int64
	for text := range strings.FieldsFuncSeq(dims, func(r rune) bool { return r == ',' }) {
		var d model.Dim
		_, _ = fmt.Sscan(strings.Replace(text, "=", " ", 1), &d.Name, &d.Len)
		v.Dims, shape = append(v.Dims, d), append(shape, d.Len)
	}
	for pair := range slices.Chunk(attrs, 2) {
		v.Attrs = append(v.Attrs, value.Attr{Name: pair[0].(string), Value: pair[1]})
	}
	v.Storage = formattest.Shaped(v.Storage, shape...)
	return v
}

func days(epoch, calendar string, values ...float64) *model.Variable {
	return variable("time", fmt.Sprint("time=", len(values)), values, "units", "days since "+epoch, "calendar", calendar)
}

// files are datasets in memory, whose first variable is "v".
type files struct {
	vars              map[string][]*model.Variable
	opens, open, most atomic.Int64
}

func (f *files) Close() error { f.open.Add(-1); return nil }

func (f *files) inputs(inputs model.Inputs) model.Inputs {
	inputs.Names = slices.Sorted(maps.Keys(f.vars))
	inputs.Open = func(_ context.Context, name string) (*model.Dataset, error) {
		ds := model.NewDataset(model.Header{Name: name, Coordinates: true, Vars: f.vars[name]})
		ds.OnClose(f)
		f.opens.Add(1)
		f.most.Store(max(f.most.Load(), f.open.Add(1)))
		return ds, nil
	}
	return inputs
}

func (f *files) join(t *testing.T, inputs model.Inputs, s model.Selection) (*model.Table, error) {
	s.Vars = []string{"v"}
	tables, err := join.Join(t.Context(), f.inputs(inputs), join.Request{Selection: s})
	t.Cleanup(func() { assert.Zero(t, f.open.Load(), "files are left open") })
	if err != nil {
		return nil, err
	}
	t.Cleanup(func() { assert.NoError(t, tables[0].Dataset().Close()) })
	return tables[0], nil
}

// joined spells each column's own values, as "time: 1 2; v: 3 4".
func joined(t *testing.T, vars map[string][]*model.Variable, inputs model.Inputs, s model.Selection) (string, []string) {
	table, err := (&files{vars: vars}).join(t, inputs, s)
	if err != nil {
		return err.Error(), nil
	}
	var columns []string
	for _, c := range table.Columns() {
		words, err := formattest.Words(c.Array)
		require.NoError(t, err)
		columns = append(columns, c.Name+": "+strings.ReplaceAll(strings.Join(words, " "), "T00:00:00", ""))
	}
	return strings.Join(columns, "; "), table.Notes()
}

func months() map[string][]*model.Variable {
	return map[string][]*model.Variable{
		"feb": {
			variable("v", "time=2,x=3", []int16{2, 4, 6, 8, -9, 12}, "scale_factor", []float32{0.5}, "_FillValue", []int16{-9}),
			days("2000-02-01", "standard", 0, 14), variable("x", "x=3", []float32{10, 20, 30}),
		},
		"jan": {
			variable("v", "time=2,x=4", []float64{0, 7, 8, 9, 0, 10, 11, 12}),
			days("2000-01-01", "standard", 0, 14), variable("x", "x=4", []float64{0, 10, 20, 30}),
		},
	}
}

func TestEachInputIsSelectedAndDecodedOnItsOwn(t *testing.T) {
	for sel, want := range map[string]string{
		"x=10:30":                     "time: 2000-01-01 2000-01-15 2000-02-01 2000-02-15; x: 10 20 30; v: 7 8 9 10 11 12 1 2 3 4 null 6",
		"x=20":                        "time: 2000-01-01 2000-01-15 2000-02-01 2000-02-15; x: 20; v: 8 11 2 null",
		"x=30,time=2000-01-10:2000-2": "time: 2000-01-15 2000-02-01 2000-02-15; x: 30; v: 12 3 6",
		"time=2000-01-30":             "time: 2000-02-01; x: 10 20 30; v: 1 2 3",
		"time=2000-01:2000-01":        "time: 2000-01-01 2000-01-15; x: 0 10 20 30; v: 0 7 8 9 0 10 11 12",
		"x=0:5":                       "time: 2000-01-01 2000-01-15; x: 0; v: 0 0",
		"":                            `feb does not match jan: "x" has the dimensions [x=3], not [x=4]`,
	} {
		got, _ := joined(t, months(), model.Inputs{}, model.Selection{Sel: sel})
		assert.Equal(t, want, got, sel)
	}
	for _, sel := range []string{"x=100:200", "time=2001:2002"} {
		_, err := (&files{vars: months()}).join(t, model.Inputs{}, model.Selection{Sel: sel})
		assert.ErrorIs(t, err, errkind.ErrEmpty, sel)
	}
}

func TestOrders(t *testing.T) {
	got, notes := joined(t, months(), model.Inputs{Sort: model.SortName}, model.Selection{Sel: "x=30", Slice: "time=0"})
	assert.Equal(t, "time: 2000-02-01 2000-01-01; x: 30; v: 3 9", got)
	assert.Equal(t, []string{"time runs backwards at 2000-01-01T00:00:00Z, from feb to jan"}, notes)

	along := func(values ...int8) []*model.Variable {
		dims := fmt.Sprint("z=", len(values))
		return []*model.Variable{variable("v", dims, values), variable("z", dims, values)}
	}
	got, notes = joined(t, map[string][]*model.Variable{"a": along(2, 4, 5), "b": along(1, 3, 5), "c": along()}, model.Inputs{}, model.Selection{})
	assert.Equal(t, "z: 1 2 3 4 5 5; v: 1 2 3 4 5 5", got)
	assert.Equal(t, []string{"a and b both have z 5, and both are kept"}, notes)

	got, notes = joined(t, map[string][]*model.Variable{"a": along(2, 1), "b": along(5, 4), "c": along(3)}, model.Inputs{Dim: "z"}, model.Selection{})
	assert.Equal(t, "z: 5 4 3 2 1; v: 5 4 3 2 1", got)
	assert.Empty(t, notes)
}

func TestModelTimesAreCountedFromOneEpoch(t *testing.T) {
	vars := map[string][]*model.Variable{
		"a": {variable("v", "time=1", []int8{1}), days("2000-01-01", "360_day", 59)},
		"b": {variable("v", "time=1", []uint8{200}), days("2001-01-01", "360_day", 0)},
	}
	got, _ := joined(t, vars, model.Inputs{}, model.Selection{})
	assert.Equal(t, "time: 59 360; v: 1 200", got)
	got, _ = joined(t, vars, model.Inputs{}, model.Selection{Times: value.TimesText})
	assert.Equal(t, "time: '2000-02-30' '2001-01-01'; v: 1 200", got)
}

func TestTimestampsKeepTheFirstInputsUnitsAndCalendar(t *testing.T) {
	vars := map[string][]*model.Variable{
		"a": {variable("v", "time=1", []int8{2}), days("0850-03-01", "standard", 0.5)},
		"b": {variable("v", "time=1", []int8{1}), days("0850-02-01", "standard", 1)},
	}
	got, _ := joined(t, vars, model.Inputs{}, model.Selection{Times: value.TimesText})
	assert.Equal(t, "time: '0850-02-02' '0850-03-01T12:00:00'; v: 1 2", got)
	table, err := (&files{vars: vars}).join(t, model.Inputs{}, model.Selection{})
	require.NoError(t, err)
	stored, err := formattest.Words(table.Axis(0).Array.Raw())
	require.NoError(t, err)
	assert.Equal(t, []string{"1", "28.5"}, stored)
	assert.Equal(t, "days since 0850-02-01", table.Axis(0).Units)
}

func TestOnlyTheFirstInputsEpochIsNoted(t *testing.T) {
	_, notes := joined(t, map[string][]*model.Variable{
		"a": {variable("v", "time=1", []int8{1}), days("2000-01-01", "360_day", 0)},
		"b": {variable("v", "time=1", []int8{2}), days("2001-01-01", "360_day", 0)},
	}, model.Inputs{}, model.Selection{})
	require.Len(t, notes, 1)
	assert.Contains(t, notes[0], "2000-01-01")
}

func TestProfilesAreStackedInTime(t *testing.T) {
	profile := func(day float64, values ...int8) []*model.Variable {
		return []*model.Variable{
			variable("v", "z=2", values, "coordinates", "time"), variable("z", "z=2", []int8{5, 10}),
			variable("time", "", []float64{day}, "units", "days since 2000-01-01"),
		}
	}
	got, _ := joined(t, map[string][]*model.Variable{"a": profile(0, 1, 2), "b": profile(1, 3, 4)}, model.Inputs{}, model.Selection{})
	assert.Equal(t, "time: 2000-01-01 2000-01-02; z: 5 10; v: 1 2 3 4", got)
}

func TestANewDimensionStacksTheInputs(t *testing.T) {
	member := func(day, height float64, values ...int8) []*model.Variable {
		return []*model.Variable{
			variable("v", "y=1,x=2", values, "coordinates", "time height"),
			variable("time", "", []float64{day}, "units", "days since 2000-01-01"), variable("height", "", []float64{height}),
		}
	}
	vars := map[string][]*model.Variable{"a": member(1, 2, 1, 2), "b": member(0, 2, 3, 4)}
	got, _ := joined(t, vars, model.Inputs{Dim: "member"}, model.Selection{})
	assert.Equal(t, "member: 0 1; y: 0; x: 0 1; time: 2000-01-02 2000-01-01; height: 2; v: 1 2 3 4", got)
	got, _ = joined(t, vars, model.Inputs{}, model.Selection{Slice: "0,::-1"})
	assert.Equal(t, "time: 2000-01-01 2000-01-02; y: 0; x: 1 0; height: 2; v: 4 3 2 1", got)
	got, _ = joined(t, vars, model.Inputs{Dim: "x"}, model.Selection{})
	assert.Equal(t, "y: 0; x: 0 1 2 3; time: 2000-01-02 2000-01-02 2000-01-01 2000-01-01; height: 2; v: 1 2 3 4", got)
}

func TestInputsThatDoNotFitAreNamed(t *testing.T) {
	time, x := days("2000-01-01", "noleap", 0), variable("x", "x=1", []float32{1})
	first := []*model.Variable{variable("v", "time=1,x=1", []float32{1}, "units", "K"), time, x}
	for cause, other := range map[string][]*model.Variable{
		`"v" has the units "degC", not "K"`:          {variable("v", "time=1,x=1", []float32{1}, "units", "degC"), time, x},
		`"v" is bool, not float32`:                   {variable("v", "time=1,x=1", []bool{true}, "units", "K"), time, x},
		`"v" has the dimensions [x=1 time]`:          {variable("v", "x=1,time=1", []float32{1}, "units", "K"), time, x},
		`the coordinates "x" differ`:                 {first[0], time, variable("x", "x=1", []float32{2})},
		`"x" is missing`:                             {first[0], time},
		`"time" has the calendar 360_day, not nolea`: {first[0], days("2000-01-01", "360_day", 1), x},
		`b has no dimension "time"`:                  {variable("v", "x=1", []float32{1}), x},
	} {
		_, err := (&files{vars: map[string][]*model.Variable{"a": first, "b": other}}).join(t, model.Inputs{}, model.Selection{})
		assert.ErrorIs(t, err, errkind.ErrMismatch)
		assert.ErrorContains(t, err, cause)
	}
}

func TestManyInputsAreOpenedFewAtOnceAndDecodedOnce(t *testing.T) {
	const inputs = 500
	f, counted := &files{vars: map[string][]*model.Variable{}}, make([]*formattest.Counted, inputs)
	for i := range counted {
		counted[i] = formattest.NewCounted([]int64{3, 4}, []int64{2, 2})
		v := counted[i].Variable("v")
		v.Dims[0].Name = "time"
		f.vars[fmt.Sprint(i)] = []*model.Variable{v, days("2000-01-01", "standard", float64(3*i), float64(3*i+1), float64(3*i+2))}
	}
	table, err := f.join(t, model.Inputs{}, model.Selection{})
	require.NoError(t, err)
	scan := table.Scan(append(table.Columns(), table.Sources()), model.ScanOptions{})
	defer scan.Close()
	require.NoError(t, scan.Each(t.Context(), 12, func(first, _ int64, values []value.Values) error {
		assert.Equal(t, []int64{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, values[2].Int64s(table.Values()[0].Type, nil))
		assert.Equal(t, fmt.Sprint(first/12), string(values[3].Bytes(11)))
		return nil
	}))
	for _, c := range counted {
		chunks, most := c.Decodes()
		require.Equal(t, [2]int{4, 1}, [2]int{chunks, most})
	}
	assert.LessOrEqual(t, f.opens.Load(), int64(2*inputs+2))
	assert.LessOrEqual(t, f.most.Load(), int64(35))
}

func TestAnInputThatChangesIsAnError(t *testing.T) {
	f := &files{vars: map[string][]*model.Variable{}}
	for i := range 50 {
		f.vars[fmt.Sprint(i)] = []*model.Variable{variable("v", "x=1", []int8{1})}
	}
	table, err := f.join(t, model.Inputs{}, model.Selection{})
	require.NoError(t, err)
	for name := range f.vars { // which of them are still open depends on the scheduler
		f.vars[name] = []*model.Variable{variable("v", "x=2", []int8{1, 2})}
	}
	_, err = formattest.Words(table.Values()[0].Array)
	assert.ErrorContains(t, err, ": the file has changed")
}

func TestInputsThatInterleaveAreReadInFewCalls(t *testing.T) {
	const inputs, times = 40, 50
	f := &files{vars: map[string][]*model.Variable{}}
	for input := range inputs {
		own := make([]float64, times)
		for i := range own {
			own[i] = float64(i*inputs + input)
		}
		f.vars[fmt.Sprint(input)] = []*model.Variable{variable("v", fmt.Sprint("time=", times), own), days("2000-01-01", "noleap", own...)}
	}
	table, err := f.join(t, model.Inputs{}, model.Selection{})
	require.NoError(t, err)
	words, err := formattest.Words(table.Values()[0].Array)
	require.NoError(t, err)
	require.Len(t, words, inputs*times)
	for i, word := range words {
		require.Equal(t, fmt.Sprint(i), word)
	}
	assert.LessOrEqual(t, f.opens.Load(), int64(2*inputs+2))
}

func TestWhatLacksTheSeriesDimensionComesFromTheFirstInput(t *testing.T) {
	month := func(day float64, mask ...int8) []*model.Variable {
		return []*model.Variable{variable("v", "x=2", mask), variable("rain", "time=2,x=2", []int8{1, 2, 3, 4}), days("2000-01-01", "standard", day, day+1)}
	}
	got, _ := joined(t, map[string][]*model.Variable{"a": month(0, 1, 0), "b": month(31, 1, 0)}, model.Inputs{}, model.Selection{})
	assert.Equal(t, "x: 0 1; v: 1 0", got)
	got, _ = joined(t, map[string][]*model.Variable{"a": month(0, 1, 0), "b": month(31, 1, 1)}, model.Inputs{}, model.Selection{})
	assert.Contains(t, got, "b does not match a: the chosen variables differ")
}

func TestSeveralJoinsShareTheirIdleInputs(t *testing.T) {
	const joins = 5
	f, shared := &files{vars: map[string][]*model.Variable{}}, new(atomic.Value)
	for input := range 40 {
		f.vars[fmt.Sprint(input)] = []*model.Variable{variable("v", "time=1", []int8{1}), days("2000-01-01", "noleap", float64(input))}
	}
	t.Cleanup(func() { assert.Zero(t, f.open.Load()) })
	for range joins {
		tables, err := join.Join(t.Context(), f.inputs(model.Inputs{Shared: shared}), join.Request{})
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, tables[0].Dataset().Close()) })
	}
	assert.LessOrEqual(t, f.open.Load(), int64(16+joins))
}
