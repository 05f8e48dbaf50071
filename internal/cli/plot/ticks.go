package plot

import (
	"math"
	"strconv"
	"time"
)

type tick struct {
	value float64
	label string
}

// numberTicks returns at most about n round values within r. With whole, they
// are integers.
func numberTicks(r Range, n int, whole bool) []tick {
	low, high := min(r.Low, r.High), max(r.Low, r.High)
	step := roundStep(high/float64(n) - low/float64(n))
	if whole {
		step = max(step, 1)
	}
	largest := max(math.Abs(low), math.Abs(high))
	first := math.Ceil(low/step - 1e-9)
	var ticks []tick
	for i := range n + 2 {
		v := (first + float64(i)) * step
		if !isFinite(v) || v-high > step*1e-9 {
			break
		}
		if len(ticks) == 0 || v != ticks[len(ticks)-1].value {
			ticks = append(ticks, tick{v, numberLabel(v, step, largest)})
		}
	}
	return ticks
}

// roundStep returns the least of 1, 2 or 5 times a power of ten that is at least rough.
func roundStep(rough float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, m := range []float64{1, 2, 5} {
		if m*power >= rough {
			return m * power
		}
	}
	return 10 * power
}

// numberLabel prints v with the digits that tell it from its neighbours.
func numberLabel(v, step, largest float64) string {
	magnitude := func(x float64) int { return int(math.Floor(math.Log10(x) + 1e-9)) }
	switch {
	case v == 0:
		return "0"
	case largest >= 1e8 || largest < 1e-4:
		return strconv.FormatFloat(v, 'e', min(max(magnitude(largest)-magnitude(step), 0), 16), 64)
	}
	return strconv.FormatFloat(v, 'f', max(-magnitude(step), 0), 64)
}

const day = 24 * 60 * 60

// clockSteps are the distances between time ticks, in seconds, below a month.
var clockSteps = []float64{
	0.001, 0.01, 0.05, 0.2, 1, 2, 5, 15, 30, 60, 120, 300, 900, 1800,
	3600, 2 * 3600, 3 * 3600, 6 * 3600, 12 * 3600, day, 2 * day, 7 * day, 14 * day,
}

// timeTicks returns at most about n round moments within r, which counts
// seconds from 1970.
func timeTicks(r Range, n int) []tick {
	low, high := min(r.Low, r.High), max(r.Low, r.High)
	rough := (high - low) / float64(n)
	for _, step := range clockSteps {
		if step < rough {
			continue
		}
		var ticks []tick
		for i := range n + 2 {
			if v := (math.Ceil(low/step) + float64(i)) * step; v <= high {
				ticks = append(ticks, tick{v, moment(v).Format(clockLayout(step))})
			}
		}
		return ticks
	}
	return calendarTicks(low, high, rough/(30.44*day))
}

func clockLayout(step float64) string {
	switch {
	case step < 1:
		return "2006-01-02\n15:04:05.000"
	case step < 60:
		return "2006-01-02\n15:04:05"
	case step < day:
		return "2006-01-02\n15:04"
	}
	return time.DateOnly
}

// calendarTicks returns the starts of months or years at least roughMonths apart.
func calendarTicks(low, high, roughMonths float64) []tick {
	months, layout := 12*int(roundStep(max(roughMonths/12, 1))), "2006"
	for _, m := range []int{6, 3, 2, 1} {
		if float64(m) >= roughMonths {
			months, layout = m, "2006-01"
		}
	}
	years := max(months/12, 1)
	t := time.Date(moment(low).Year()/years*years, time.January, 1, 0, 0, 0, 0, time.UTC)
	var ticks []tick
	for range 64 {
		if v := float64(t.Unix()); v >= low && v <= high {
			ticks = append(ticks, tick{v, t.Format(layout)})
		}
		t = t.AddDate(0, months, 0)
	}
	return ticks
}

func moment(seconds float64) time.Time {
	return time.UnixMilli(int64(math.Round(seconds * 1000))).UTC()
}
