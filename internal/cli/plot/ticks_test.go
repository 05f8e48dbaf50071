package plot

import (
	"math"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/cf/calendar"
)

func labels(ticks []tick) string {
	var texts []string
	for _, t := range ticks {
		texts = append(texts, t.label)
	}
	return strings.Join(texts, " | ")
}

func TestNumberTicks(t *testing.T) {
	for want, r := range map[string]Range{
		"-50 | 0 | 50":                {90, -90},
		"0.1 | 0.2 | 0.3 | 0.4":       {0.1, 0.4},
		"1000.00 | 1000.01 | 1000.02": {999.995, 1000.029},
		"0 | 2e-07 | 4e-07 | 6e-07":   {0, 7e-7},
		"-1e+308 | 0 | 1e+308":        {-math.MaxFloat64, math.MaxFloat64},
		"1.0e+09 | 1.1e+09 | 1.2e+09": {1e9, 1.29e9},
	} {
		assert.Equal(t, want, labels(numberTicks(r, 4, false)))
	}
	assert.Equal(t, "0 | 1", labels(numberTicks(Range{-0.5, 1.5}, 10, true)))
}

func TestTimeTicks(t *testing.T) {
	start := float64(time.Date(1999, 12, 31, 20, 0, 0, 0, time.UTC).Unix())
	for want, span := range map[string]float64{
		"1999-12-31\n21:00 | 2000-01-01\n00:00 | 2000-01-01\n03:00": 9 * 3600,
		"2000-01-01 | 2000-01-02 | 2000-01-03":                      3 * day,
		"2000-01 | 2000-04 | 2000-07 | 2000-10":                     300 * day,
		"2000 | 2020 | 2040":                                        50 * 365 * day,
	} {
		assert.Equal(t, want, labels(timeTicks(Range{start, start + span}, 4, calendar.Proleptic)))
	}
}

func TestTicksFollowTheirCalendar(t *testing.T) {
	for _, c := range []struct {
		calendar calendar.Calendar
		from     calendar.Date
		days     float64
		want     string
	}{
		{calendar.Days360, calendar.Date{Year: 2001, Month: 2, Day: 29}, 2.5, "2001-02-29 | 2001-02-30 | 2001-03-01"},
		{calendar.NoLeap, calendar.Date{Year: 2000, Month: 2, Day: 27}, 2.5, "2000-02-27 | 2000-02-28 | 2000-03-01"},
		{calendar.AllLeap, calendar.Date{Year: 2001, Month: 2, Day: 28}, 2.5, "2001-02-28 | 2001-02-29 | 2001-03-01"},
		{calendar.Julian, calendar.Date{Year: 1900, Month: 2, Day: 28}, 2.5, "1900-02-28 | 1900-02-29 | 1900-03-01"},
		{calendar.Standard, calendar.Date{Year: 1582, Month: 10, Day: 3}, 2.5, "1582-10-03 | 1582-10-04 | 1582-10-15"},
		{calendar.UTC, calendar.Date{Year: 2016, Month: 12, Day: 31}, 2.5, "2016-12-31 | 2017-01-01 | 2017-01-02"},
		{calendar.Days360, calendar.Date{Year: 1, Month: 1, Day: 1}, 3 * 360, "0001 | 0002 | 0003 | 0004"},
	} {
		start, _ := c.calendar.Instant(c.from)
		ticks := timeTicks(Range{float64(start.Seconds), float64(start.Seconds) + c.days*day}, 4, c.calendar)
		require.Equal(t, c.want, labels(ticks))
		for _, tick := range ticks {
			period, err := c.calendar.Parse(tick.label)
			require.NoError(t, err)
			assert.Equal(t, float64(period.First.Seconds), tick.value, tick.label)
		}
	}
}

func TestLogTicks(t *testing.T) {
	for want, r := range map[string]Range{
		"20 | 30 | 40 | 50":             {15, 52},
		"0.5 | 1 | 2 | 5 | 10":          {0.4, 12},
		"0.1 | 1 | 10 | 100":            {0.1, 100},
		"1e-12 | 1e-08 | 1e-04 | 1e+00": {1e-13, 20},
	} {
		ticks := logTicks(Range{math.Log10(r.Low), math.Log10(r.High)}, 4)
		assert.Equal(t, want, labels(ticks))
		for _, tick := range ticks {
			number, err := strconv.ParseFloat(tick.label, 64)
			require.NoError(t, err)
			assert.InDelta(t, math.Log10(number), tick.value, 1e-12)
		}
	}
}

func TestRightAscensionIsLabelledWithinATurn(t *testing.T) {
	assert.Equal(t, "359.5 | 0 | 0.5", labels(turnTicks(Range{0.7, -0.7}, 4)))
	assert.Equal(t, "180 | 270 | 0 | 90 | 180", labels(turnTicks(Range{180, -180}, 4)))
}

func TestLabelsOnALogAxisDoNotTouch(t *testing.T) {
	c, err := newCanvas()
	require.NoError(t, err)
	ticks := c.horizontalTicks(ruler{Range{3.05, 6.95}, Quantity{Scale: Logarithm}}, maxWidth)
	assert.Equal(t, "10000 | 100000 | 1000000", labels(ticks))
}
