package calendar

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPeriodIsAsLongAsItsLastField(t *testing.T) {
	for _, c := range []struct {
		Calendar
		text    string
		seconds int64
	}{
		{Proleptic, "2000", 366 * secondsPerDay}, {Proleptic, "2000-02", 29 * secondsPerDay},
		{Proleptic, "2000-02-03", secondsPerDay}, {Proleptic, "20000203", secondsPerDay},
		{Proleptic, "2000-02-03T04", 3600}, {Proleptic, "2000-02-03 04:05+01:00", 60},
		{Standard, "1582-10", 21 * secondsPerDay}, {Standard, "1582-10-04", secondsPerDay}, {Standard, "-0001-12", 31 * secondsPerDay},
		{Days360, "2001-02", 30 * secondsPerDay}, {NoLeap, "0000", 365 * secondsPerDay}, {NoLeap, "850-02", 28 * secondsPerDay},
		{UTC, "2016-12-31", secondsPerDay + 1}, {UTC, "2016-12-31T23:59", 61}, {TAI, "2016-12-31", secondsPerDay},
	} {
		p, err := c.Parse(c.text)
		require.NoError(t, err, c.text)
		assert.Equal(t, p.First.add(c.seconds, -1), p.Last, c.text)
	}
	p, err := Proleptic.Parse("2000-02-03T04:05:06")
	require.NoError(t, err)
	assert.Equal(t, p.Start(), p)
}

func TestDatesThatACalendarLacks(t *testing.T) {
	for text, c := range map[string]Calendar{"2001-12-31": Days360, "2000-02-29": NoLeap, "1582-10-10": Standard, "0000-01-01": Julian} {
		_, err := c.Parse(text)
		assert.EqualError(t, err, "the "+c.String()+" calendar has no "+text)
	}
	_, err := NoLeap.Parse("2000-13")
	assert.ErrorIs(t, err, ErrSyntax)
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"2001-02-30T12:00:00.5", "-4713-1-1 12:00 -6", "19700102T030405Z", "1999-03"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, c := range byName {
			if p, err := c.Parse(text); err == nil && max(p.First.Seconds, -p.First.Seconds) < 1<<50 {
				again, err := c.Parse(c.Date(p.First).String())
				require.NoError(t, err)
				require.Equal(t, p.First, again.First)
			}
			_, _ = ParseUnits(text, c)
		}
	})
}
