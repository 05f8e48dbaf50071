package calendar

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestEpochs(t *testing.T) {
	for text, want := range map[string]string{
		"1970-1-1":                     "1970-01-01T00:00:00Z",
		"1970":                         "1970-01-01T00:00:00Z",
		"1970-02":                      "1970-02-01T00:00:00Z",
		"19700102T030405Z":             "1970-01-02T03:04:05Z",
		"2000-01-01 1230":              "2000-01-01T12:30:00Z",
		"2000-01-01 630":               "2000-01-01T06:30:00Z",
		"2000-01-01T123015Z":           "2000-01-01T12:30:15Z",
		"2000-01-01 12":                "2000-01-01T12:00:00Z",
		"2000-01-01  6":                "2000-01-01T06:00:00Z",
		"2000-01-01 00:00:00 UTC ":     "2000-01-01T00:00:00Z",
		"2000-01-01 00:00:0.0 0:00":    "2000-01-01T00:00:00Z",
		"1992-10-8 15:15:42.5 -6:00":   "1992-10-08T21:15:42.5Z",
		"2000-01-01T00:00:00+0530":     "1999-12-31T18:30:00Z",
		"2000-01-01 00:00 UTC+1":       "1999-12-31T23:00:00Z",
		"2000-01-01 06:00:00 (UTC)":    "2000-01-01T06:00:00Z",
		"2000-01-01 06:00 UT":          "2000-01-01T06:00:00Z",
		"2000-01-01 UTC 06:00":         "2000-01-01T06:00:00Z",
		"2000-01-01 UTC 06:00:01":      "2000-01-01T06:00:01Z",
		"2000-01-01T06:00:00+00:00Z":   "2000-01-01T06:00:00Z",
		"2000-01-01 06:00 +0000 UTC":   "2000-01-01T06:00:00Z",
		"2000-01-01 24:00:00":          "2000-01-02T00:00:00Z",
		"1582-10-15":                   "1582-10-15T00:00:00Z",
		"1582-10-04":                   "1582-10-14T00:00:00Z",
		"1500-02-29":                   "1500-03-10T00:00:00Z",
		"1-1-1 00:00:0.0":              "0000-12-30T00:00:00Z",
		"2000-01-01 0:0:0.12345678912": "2000-01-01T00:00:00.123456789Z",
	} {
		a := axisOf(t, "Hours SINCE "+text, Standard)
		assert.Equal(t, want, time.Unix(a.Epoch.Seconds, a.Epoch.Nanos).UTC().Format(time.RFC3339Nano), text)
		assert.Equal(t, time.Hour, a.Step)
	}
	epoch := Instant{Seconds: time.Date(1582, 10, 10, 0, 0, 0, 0, time.UTC).Unix()}
	assert.Equal(t, &Axis{Proleptic, epoch, time.Millisecond}, axisOf(t, "ms since 1582-10-10", Proleptic))
}

func TestUnitsThatAreNoInstants(t *testing.T) {
	for units, want := range map[string]string{
		"months since 2000-01-01":      "not a fixed length",
		"0 days since 2000-01-01":      "nanoseconds",
		"1e9 days since 2000-01-01":    "nanoseconds",
		"days since 1582-10-10":        "not a date",
		"days since 1900-02-29":        "not a date",
		"days since 2000-13-01":        "not a date",
		"days since 2000-01-01 25:00":  "not a date",
		"days since 2000-01-01 12 EST": "not a date",
		"days since 2000-01-01 +1 UTC": "not a date",
		"days since launch":            "not a date",
	} {
		_, err := ParseUnits(units, Standard)
		assert.ErrorContains(t, err, want, units)
	}
	for _, units := range []string{"days", "K @ 273.15", "m from 2000", "days after sowing"} {
		_, err := ParseUnits(units, Standard)
		assert.ErrorIs(t, err, ErrNotTime, units)
	}
}
