package cell

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/value"
)

func valuesOf[T any](values ...T) *value.Values {
	return &value.Values{Len: len(values), Data: rawbytes.Of(values)}
}

func TestTimes(t *testing.T) {
	for _, c := range []struct {
		kind  value.Kind
		unit  time.Duration
		ticks int64
		want  string
	}{
		{value.Time, time.Microsecond, 378604800e6, "1981-12-31T00:00:00Z"},
		{value.Time, time.Nanosecond, -14182939876543211, "1969-07-20T20:17:40.123456789Z"},
		{value.Time, time.Millisecond, -62135596800000, "0001-01-01T00:00:00Z"},
		{value.Duration, time.Second, -1<<63 + 1, "-9223372036854775807"},
		{value.Duration, time.Nanosecond, -20, "-0.00000002"},
		{value.Duration, time.Millisecond, 100_500, "100.5"},
		{value.Duration, time.Millisecond, 100_000, "100"},
	} {
		typ := &value.Type{Kind: c.kind, Number: datatype.Int64, Unit: c.unit}
		require.Equal(t, c.want, string(Append(nil, typ, valuesOf(c.ticks), 0, 0)))
	}
	date := &value.Type{Kind: value.Date, Number: datatype.Int32, Shape: []int64{1}}
	require.Equal(t, `["1600-03-01"]`, string(Append(nil, date, valuesOf[int32](-135080), 0, 0)))
}

func TestNullsInACell(t *testing.T) {
	pair := &value.Type{Number: datatype.Complex64, Shape: []int64{2}}
	v := valuesOf[complex64](1-2i, 0, 0, 0)
	v.Nulls, v.Valid = 3, []byte{0b0001}
	require.Equal(t, "[[1,-2],null]", string(Append(nil, pair, v, 0, 0)))
	require.False(t, v.IsMissing(pair, 0))
	require.True(t, v.IsMissing(pair, 1))
	require.False(t, IsNull(pair, v, 1))

	single := &value.Type{Number: datatype.Complex64}
	require.True(t, IsNull(single, v, 1))
	require.Empty(t, Append(nil, single, v, 1, 0))

	record := &value.Type{Kind: value.Struct, Fields: []value.Field{{Name: "p", Type: pair}}}
	records := &value.Values{Len: 2, Children: []value.Values{*v}}
	require.Equal(t, `{"p":[null,null]}`, string(Append(nil, record, records, 1, 0)))
	require.False(t, records.IsMissing(record, 0))
	require.True(t, records.IsMissing(record, 1))
}
