package calendar

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func axisOf(t *testing.T, units string, c Calendar) *Axis {
	a, err := ParseUnits(units, c)
	require.NoError(t, err, units)
	return a
}

func TestDatesOfNumbers(t *testing.T) {
	for _, c := range []struct {
		Calendar
		units string
		x     float64
		want  string
	}{
		{Days360, "days since 2001-01-01", 59.5, "2001-02-30T12:00:00"},
		{Days360, "months since 1960-01-01", 13.5, "1961-02-16T00:00:00"},
		{NoLeap, "days since 0001-01-01", -0.25, "0000-12-31T18:00:00"},
		{NoLeap, "common_years since 0001-01-01", 11999, "12000-01-01T00:00:00"},
		{Julian, "days since 1900-02-28", 1, "1900-02-29T00:00:00"},
		{Standard, "days since 1582-10-04", 1, "1582-10-15T00:00:00"},
		{Standard, "days since -4713-01-01 12:00", 2451545, "2000-01-01T12:00:00"},
		{Standard, "days since 0001-01-01", -1, "-0001-12-31T00:00:00"},
		{Standard, "hours since 0000-01-01", 366, "0000-01-16T06:00:00"},
		{Proleptic, "3 hours after 2000-01-01", 1, "2000-01-01T03:00:00"},
		{Proleptic, "0.5 d@2000-01-01", 3, "2000-01-02T12:00:00"},
		{Proleptic, "s since 2000-01-01", 0.25, "2000-01-01T00:00:00.250000"},
		{Proleptic, "ns since 2000-01-01", -1, "1999-12-31T23:59:59.999999999"},
		{UTC, "seconds since 2016-12-31 23:59:58", 2, "2016-12-31T23:59:60"},
		{UTC, "seconds since 2016-12-31 23:59:58", 3, "2017-01-01T00:00:00"},
		{UTC, "seconds since 1980-01-06", 1167264018, "2017-01-01T00:00:00"}, // GPS time
		{TAI, "seconds since 2016-12-31 23:59:58", 2, "2017-01-01T00:00:00"},
	} {
		a := axisOf(t, c.units, c.Calendar)
		d, ok := a.Date(c.x)
		require.True(t, ok)
		assert.Equal(t, c.want, d.String(), c.units)
		p, err := a.Calendar.Parse(c.want)
		require.NoError(t, err)
		assert.Equal(t, c.x, a.Number(p.First), c.units)
	}
	for _, x := range []float64{math.NaN(), math.Inf(1), 1e36, -1e15} {
		_, ok := axisOf(t, "days since 2000-01-01", NoLeap).Date(x)
		assert.False(t, ok, x)
	}
}

func TestNumbersOfAPeriod(t *testing.T) {
	a := axisOf(t, "days since 0001-01-01", NoLeap)
	hour, err := NoLeap.Parse("2001-01-01T01")
	require.NoError(t, err)
	first, next := 730000+1./24, 730000+2./24
	lo, hi := a.Floats(hour)
	assert.True(t, lo <= first && first <= hi && hi < next)
	lo, hi = a.Floats(hour.Start())
	assert.True(t, lo <= first && first <= hi && hi < first+1e-9)
	least, most := a.Ints(hour)
	assert.Greater(t, least, most)

	february, err := NoLeap.Parse("0001-02")
	require.NoError(t, err)
	least, most = a.Ints(february)
	assert.Equal(t, []int64{31, 58}, []int64{least, most})
	lo32, hi32 := a.Floats32(february)
	assert.True(t, lo32 == 31 && hi32 > 58.99 && hi32 < 59)

	least, _ = axisOf(t, "ns since 1970-01-01", NoLeap).Ints(february)
	assert.Equal(t, int64(math.MinInt64), least)
}
