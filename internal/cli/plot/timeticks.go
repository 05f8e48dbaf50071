package plot

import (
	"fmt"
	"math"
	"strings"

	"github.com/dtio/dtio/internal/cf/calendar"
)

// Lengths of time, in seconds.
const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
)

// clockSteps are the distances between time ticks below a month.
var clockSteps = []float64{
	0.001, 0.01, 0.05, 0.2, 1, 2, 5, 15, 30, minute, 2 * minute, 5 * minute, 15 * minute, 30 * minute,
	hour, 2 * hour, 3 * hour, 6 * hour, 12 * hour, day, 2 * day, 7 * day, 14 * day,
}

// timeTicks returns at most about n round moments within r, which counts
// seconds from 1970 of a calendar.
func timeTicks(r Range, n int, c calendar.Calendar) []tick {
	r = Range{min(r.Low, r.High), max(r.Low, r.High)}
	rough := (r.High - r.Low) / float64(n)
	for _, step := range clockSteps {
		if step >= rough {
			return clockTicks(r, n, step, c)
		}
	}
	return monthTicks(r, rough/(30.44*day), c)
}

// clockTicks returns the moments at a step within r, which spans at most n steps.
func clockTicks(r Range, n int, step float64, c calendar.Calendar) (ticks []tick) {
	for i := range n + 2 {
		v := (math.Floor(r.Low/step) + float64(i)) * step
		date := dateAt(v, c)
		if step >= minute {
			// Leap seconds, where they count, make each minute start a little later.
			date = dateAt(v+minute-1, c).Truncate(calendar.Minute)
			start, _ := c.Instant(date)
			v = float64(start.Seconds)
		}
		if r.holds(v) {
			ticks = append(ticks, tick{v, clockLabel(date, step)})
		}
	}
	return ticks
}

func clockLabel(d calendar.Date, step float64) string {
	switch {
	case step < 1:
		return fmt.Sprintf("%s\n%02d:%02d:%02d.%03d", dayOf(d), d.Hour, d.Minute, d.Second, d.Nanosecond/1e6)
	case step < minute:
		return fmt.Sprintf("%s\n%02d:%02d:%02d", dayOf(d), d.Hour, d.Minute, d.Second)
	case step < day:
		return fmt.Sprintf("%s\n%02d:%02d", dayOf(d), d.Hour, d.Minute)
	}
	return dayOf(d)
}

// monthTicks returns the starts of months or years at least roughMonths apart.
func monthTicks(r Range, roughMonths float64, c calendar.Calendar) (ticks []tick) {
	months, needless := 12*int(roundStep(max(roughMonths/12, 1))), "-01-01"
	for _, m := range []int{6, 3, 2, 1} {
		if float64(m) >= roughMonths {
			months, needless = m, "-01"
		}
	}
	years := max(months/12, 1)
	firstYear := dateAt(r.Low, c).Year / years * years
	for i := range 64 {
		date := calendar.Date{Year: firstYear + i*months/12, Month: i*months%12 + 1, Day: 1}
		start, exists := c.Instant(date) // some calendars have no year 0
		if exists && r.holds(float64(start.Seconds)) {
			ticks = append(ticks, tick{float64(start.Seconds), strings.TrimSuffix(dayOf(date), needless)})
		}
	}
	return ticks
}

// dateAt returns the date of a number of seconds, to the millisecond.
func dateAt(seconds float64, c calendar.Calendar) calendar.Date {
	millis := math.Round(seconds * 1000)
	whole := math.Floor(millis / 1000)
	return c.Date(calendar.Instant{Seconds: int64(whole), Nanos: int64(millis-1000*whole) * 1e6})
}

func dayOf(d calendar.Date) string {
	text, _, _ := strings.Cut(d.String(), "T")
	return text
}
