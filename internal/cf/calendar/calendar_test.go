package calendar

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestProlepticDatesAreThoseOfPackageTime(t *testing.T) {
	for days := int64(-1_000_000); days < 300_000; days += 13 {
		seconds := days*secondsPerDay + days%977
		u := time.Unix(seconds, 0).UTC()
		want := Date{u.Year(), int(u.Month()), u.Day(), u.Hour(), u.Minute(), u.Second(), 0}
		if got := Proleptic.Date(Instant{Seconds: seconds}); got != want {
			require.Equal(t, want, got)
		}
	}
}

// TestEachDayFollowsTheLast walks through the days, as a slow twin of the arithmetic.
func TestEachDayFollowsTheLast(t *testing.T) {
	mars, err := Explicit([]int{34, 31, 32, 30, 29, 27, 28, 28, 28, 32, 32, 34}, 1, 12)
	require.NoError(t, err)
	for c, daysIn := range map[Calendar]func(year, month int) int{
		Days360: func(int, int) int { return 30 },
		NoLeap:  func(_, month int) int { return int(commonYear[month-1]) },
		AllLeap: func(_, month int) int { return int(leapYear[month-1]) },
		Julian: func(year, month int) int {
			if year > 0 && year%4 == 0 || year < 0 && (year+1)%4 == 0 {
				return int(leapYear[month-1])
			}
			return int(commonYear[month-1])
		},
		mars: func(year, month int) int {
			if month == 12 && (year-1)%4 == 0 {
				return 35
			}
			return int(mars.months[month-1])
		},
	} {
		want := Date{Year: -9, Month: 1, Day: 1}
		at, ok := c.Instant(want)
		require.True(t, ok)
		for want.Year < 10 {
			back, ok := c.Instant(want)
			if got := c.Date(at); got != want || back != at || !ok {
				require.Fail(t, "wrong date", "%v: %v is %v, and back %v", c, want, got, back)
			}
			at.Seconds += secondsPerDay
			want.Day++
			if want.Day > daysIn(want.Year, want.Month) {
				_, exists := c.Instant(want)
				require.False(t, exists, "%v %v", c, want)
				want.Year, want.Month, want.Day = want.Year+want.Month/12, want.Month%12+1, 1
			}
			if want.Year == 0 && c == Julian {
				want.Year = 1
			}
		}
	}
}

func TestExplicitCalendarsAreChecked(t *testing.T) {
	twelve := []int{30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30}
	_, err := Explicit(twelve[1:], 0, 0)
	assert.ErrorContains(t, err, "11 numbers")
	_, err = Explicit(twelve, 0, 13)
	assert.ErrorContains(t, err, "no month")
	_, err = Explicit(append(twelve[1:], 0), 0, 0)
	assert.ErrorContains(t, err, "0 days")
}
