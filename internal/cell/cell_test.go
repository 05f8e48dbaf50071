package cell

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/rawbytes"
)

func valuesOf[T any](values ...T) *model.Values {
	return &model.Values{Len: len(values), Data: rawbytes.Of(values)}
}

func TestTimes(t *testing.T) {
	for _, c := range []struct {
		kind  model.Kind
		unit  time.Duration
		ticks int64
		want  string
	}{
		{model.Time, time.Microsecond, 378604800e6, "1981-12-31T00:00:00Z"},
		{model.Time, time.Nanosecond, -14182939876543211, "1969-07-20T20:17:40.123456789Z"},
		{model.Time, time.Millisecond, -62135596800000, "0001-01-01T00:00:00Z"},
		{model.Duration, time.Second, -1<<63 + 1, "-9223372036854775807"},
		{model.Duration, time.Nanosecond, -20, "-0.00000002"},
		{model.Duration, time.Millisecond, 100_500, "100.5"},
		{model.Duration, time.Millisecond, 100_000, "100"},
	} {
		typ := &model.Type{Kind: c.kind, Number: datatype.Int64, Unit: c.unit}
		require.Equal(t, c.want, string(Append(nil, typ, valuesOf(c.ticks), 0, 0)))
	}
	date := &model.Type{Kind: model.Date, Number: datatype.Int32, Shape: []int64{1}}
	require.Equal(t, `["1600-03-01"]`, string(Append(nil, date, valuesOf[int32](-135080), 0, 0)))
}

func TestNullsInACell(t *testing.T) {
	pair := &model.Type{Number: datatype.Complex64, Shape: []int64{2}}
	v := valuesOf[complex64](1-2i, 0, 0, 0)
	v.Nulls, v.Valid = 3, []byte{0b0001}
	require.Equal(t, "[[1,-2],null]", string(Append(nil, pair, v, 0, 0)))
	require.False(t, v.IsMissing(pair, 0))
	require.True(t, v.IsMissing(pair, 1))
	require.False(t, IsNull(pair, v, 1))

	single := &model.Type{Number: datatype.Complex64}
	require.True(t, IsNull(single, v, 1))
	require.Empty(t, Append(nil, single, v, 1, 0))

	record := &model.Type{Kind: model.Struct, Fields: []model.Field{{Name: "p", Type: pair}}}
	records := &model.Values{Len: 2, Children: []model.Values{*v}}
	require.Equal(t, `{"p":[null,null]}`, string(Append(nil, record, records, 1, 0)))
	require.False(t, records.IsMissing(record, 0))
	require.True(t, records.IsMissing(record, 1))
}
