package fits

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/format/records"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/testkit/formattest"
	"github.com/dtio/dtio/internal/value"
)

func rewrite(t *testing.T, ds *formats.Dataset, opts ...formats.Option) *formats.Dataset {
	t.Helper()
	data, err := formattest.Convert(ds, Write, opts...)
	require.NoError(t, err)
	require.Zero(t, len(data)%blockSize)
	return mustOpen(t, data)
}

var nullCases = []struct {
	values *model.Variable
	want   string
}{
	{formattest.Numbers("byte", datatype.Uint8, []uint8{0, 5, 254}, 1), "0 null 254"},
	{formattest.Numbers("top byte", datatype.Uint8, []uint8{1, 5, 255}, 1), "1 null 255"},
	{formattest.Numbers("signed byte", datatype.Int8, []int8{-128, 5, 127}, 1), "-128 null 127"},
	{formattest.Numbers("least used", datatype.Int16, []int16{math.MinInt16, 5, 5}, 1), "-32768 null 5"},
	{formattest.Numbers("both used", datatype.Int16, []int16{math.MinInt16, 5, math.MaxInt16}, 1), "-32768 null 32767"},
	{formattest.Numbers("unsigned", datatype.Uint32, []uint32{0, 5, math.MaxUint32}, 1), "0 null 4294967295"},
	{formattest.Numbers("long", datatype.Int64, []int64{math.MaxInt64, 5, 0}, 1), "9223372036854775807 null 0"},
	{formattest.Numbers("mask", datatype.Bool, []bool{true, true, false}, 1), "1 null 0"},
	{formattest.Numbers("half", datatype.Float16, []uint16{0x3e00, 0, 0xfc00}, 1), "1.5 nan -inf"},
}

func TestWriteNulls(t *testing.T) {
	for _, c := range nullCases {
		assert.Equal(t, c.want, formattest.Values(t, rewrite(t, formattest.Dataset(c.values)), c.values.Name))
	}
	widest := formattest.Numbers("u", datatype.Uint64, []uint64{0, 5, math.MaxUint64 - 1}, 1)
	assert.Equal(t, "0 null 18446744073709551614", formattest.Values(t, rewrite(t, formattest.Dataset(widest)), "0"))

	full := formattest.Numbers("full", datatype.Int64, []int64{math.MinInt64, 5, math.MaxInt64}, 1)
	_, err := formattest.Convert(formattest.Dataset(full), Write)
	assert.ErrorIs(t, err, formats.ErrValue)
}

func TestWriteTableRoundTrip(t *testing.T) {
	ds := oneRow(t, "BINTABLE", 30, "PCOUNT=5;TFIELDS=7;EXTNAME='T';TFORM1='3L';TFORM2='3X';TFORM3='2I';TNULL3=4;TSCAL3=0.5;TUNIT3='m';"+
		"TFORM4='4A';TDIM4='(2,2)';TFORM5='PI';TZERO5=32768;TFORM6='PL';TFORM7='I';TDIM7='(1,1)';TCTYP7='RA';TCRVL3=5;TP7_3=1",
		"T\x00F\xa0", []int16{4, 5}, "a bc", []int32{2, 0, 1, 4}, int16(6), []int16{-32768, 32767}, "T")
	const row = "{true null false true false true %s 2.5 'a' 'bc' [0 65535] [true] 6}"
	assert.Equal(t, strings.Replace(row, "%s", "nan", 1), formattest.Values(t, rewrite(t, ds), "T"))
	assert.Equal(t, strings.Replace(row, "%s", "null", 1), formattest.Values(t, rewrite(t, ds, formats.WithRaw()), "T"))

	some := rewrite(t, ds, formats.WithColumns("col7", "col3"))
	table, err := formattest.Array(some, "T")
	require.NoError(t, err)
	_, stale := table.Attrs().Get("TP7_3")
	assert.False(t, stale)
	first, second := table.Fields()[0], table.Fields()[1]
	assert.Equal(t, []int64{1, 1, 1}, first.Shape())
	assert.Contains(t, first.Attrs(), value.Attr{Name: "TCTYP", Value: "RA"})
	assert.Equal(t, "m", second.Units())
}

func TestAstropysListOfColumnsNeedsThemAll(t *testing.T) {
	comments := []string{"before", astropyBegin, "- {name: y, description: height}", astropyEnd, "after"}
	ds := oneRow(t, "BINTABLE", 2, "TFIELDS=2;TFORM1='B';TFORM2='B';TTYPE1='x';TTYPE2='y';COMMENT "+strings.Join(comments, ";COMMENT "), "\x01\x02")
	for columns, want := range map[string][]string{"y,x": comments, "x": {"before", "after"}} {
		table, err := rewrite(t, ds, formats.WithColumns(strings.Split(columns, ",")...)).Array("1")
		require.NoError(t, err)
		assert.Contains(t, table.Attrs(), formats.Attr{Name: "COMMENT", Value: want}, columns)
	}
}

func TestWriteSeveralVariables(t *testing.T) {
	times := func(name, unit string, duration bool) *model.Variable {
		coding, err := value.NumpyTime(unit, duration)
		require.NoError(t, err)
		v := formattest.Numbers(name, datatype.Int64, []int64{-1, math.MinInt64})
		v.Coding = func(value.Attrs) value.Coding { return coding }
		return v
	}
	ds := formattest.Dataset(times("t", "ms", false), times("d", "D", false), times("Δ", "s", true))
	out := rewrite(t, ds, formats.WithVars("t", "d", "Δ"))
	assert.Equal(t, "{0 '1969-12-31T23:59:59.999' '1969-12-31' -1} {1 '' '' null}", formattest.Values(t, out, "1"))
	assert.Equal(t, "-1 null", formattest.Values(t, out, "1", `\u0394`))
}

func TestWriteRefusesOtherText(t *testing.T) {
	_, err := formattest.Convert(oneRow(t, "BINTABLE", 2, "TFIELDS=1;TFORM1='2A'", "é"), Write)
	assert.ErrorIs(t, err, formats.ErrValue)
	assert.ErrorContains(t, err, "ASCII")
}

func TestWriteLongLists(t *testing.T) {
	c := &column{Leaf: &records.Leaf{Type: &value.Type{Kind: value.List}}, element: element{unit: datatype.Float64}, heapStart: 1 << 31}
	field, err := c.field(1<<31 + 40)
	require.NoError(t, err)
	data, err := field.Encode(&value.Values{Len: 2, Offsets: []int32{0, 2, 5}}, 0)
	require.NoError(t, err)
	assert.Equal(t, []int64{2, 1 << 31, 3, 1<<31 + 16}, rawbytes.As[int64](data), "a heap past 2 GiB takes Q descriptors")
}

func TestAttributesThatTheStandardForbidsBecomeComments(t *testing.T) {
	v := formattest.Numbers("v", datatype.Uint8, []uint8{1})
	v.Attrs = value.Attrs{
		{Name: "date", Value: "Mon Jan  5 2004"}, {Name: "epoch", Value: "1970-01-01"}, {Name: "object", Value: []int32{31}},
		{Name: "date-obs", Value: "2004-01-05T10:00:00"}, {Name: "equinox", Value: []float32{2000}}, {Name: "summary", Value: strings.Repeat("long ", 30)},
	}
	attrs, _ := headerAfter(t, formattest.Dataset(v))
	assert.Contains(t, attrs, value.Attr{Name: "COMMENT", Value: []string{"date = Mon Jan  5 2004", "epoch = 1970-01-01", "object = 31"}})
	header := worldHeader(attrs)
	assert.NotContains(t, header, "DATE")
	assert.Equal(t, []string{"2004-01-05T10:00:00", "2000", "OGIP 1.0"}, []string{header["DATE-OBS"], header["EQUINOX"], header["LONGSTRN"]})
}
