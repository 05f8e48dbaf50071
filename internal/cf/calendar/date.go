package calendar

import (
	"cmp"
	"strconv"
)

const (
	secondsPerDay  = 24 * 60 * 60
	nanosPerSecond = 1_000_000_000
	// maxSeconds is about 500 million years. Within it, a year is an int on
	// every host and no arithmetic on days overflows.
	maxSeconds = 1 << 54
	maxYear    = 500_000_000
)

// A Date is a day and a time of day, as a calendar labels them.
type Date struct {
	Year, Month, Day     int
	Hour, Minute, Second int
	Nanosecond           int
}

// An Instant is the time elapsed since 1970-01-01T00:00:00 of some calendar.
type Instant struct {
	Seconds int64
	Nanos   int64 // from 0 up to a second
}

// Compare returns -1, 0 or +1 as t is before, at or after u.
func (t Instant) Compare(u Instant) int {
	return cmp.Or(cmp.Compare(t.Seconds, u.Seconds), cmp.Compare(t.Nanos, u.Nanos))
}

func (t Instant) add(seconds, nanos int64) Instant {
	carry, nanos := floorDiv(t.Nanos+nanos, nanosPerSecond)
	return Instant{t.Seconds + seconds + carry, nanos}
}

// Instant returns when a date is, and whether the calendar has its day. The
// time of day may run past midnight.
func (c Calendar) Instant(d Date) (Instant, bool) {
	year := int64(d.Year)
	if c.noYearZero && year < 0 {
		year++
	}
	if d.Month < 1 || d.Month > 12 || d.Day < 1 || d.Day > maxMonth+1 || year < -maxYear || year > maxYear || c.noYearZero && d.Year == 0 {
		return Instant{}, false
	}
	days := c.day(year, d.Month, d.Day)
	_, month, day := c.civil(days)
	minute := days*secondsPerDay + int64(d.Hour)*3600 + int64(d.Minute)*60
	if c.rule == leapSeconds {
		minute += leapsBefore(minute)
	}
	return Instant{Seconds: minute}.add(int64(d.Second), int64(d.Nanosecond)), month == d.Month && day == d.Day
}

// Date returns the date of an instant.
func (c Calendar) Date(t Instant) Date {
	seconds, leaping := t.Seconds, 0
	if c.rule == leapSeconds {
		seconds, leaping = withoutLeaps(seconds)
	}
	days, inDay := floorDiv(seconds, secondsPerDay)
	year, month, day := c.civil(days)
	if c.noYearZero && year <= 0 {
		year--
	}
	return Date{int(year), month, day, int(inDay / 3600), int(inDay / 60 % 60), int(inDay%60) + leaping, int(t.Nanos)}
}

// A Field is a part of a date, and also the period for which that part and the
// greater ones stay the same.
type Field uint8

// The fields, from the greatest.
const (
	Year Field = iota + 1
	Month
	Day
	Hour
	Minute
	Second
)

// Truncate returns the first instant of the year, month, day and so on that d lies in.
func (d Date) Truncate(f Field) Date {
	first := Date{Year: d.Year, Month: 1, Day: 1}
	parts := [...]*int{Month: &first.Month, Day: &first.Day, Hour: &first.Hour, Minute: &first.Minute, Second: &first.Second}
	given := [...]int{Month: d.Month, Day: d.Day, Hour: d.Hour, Minute: d.Minute, Second: d.Second}
	for i := Month; i <= f; i++ {
		*parts[i] = given[i]
	}
	return first
}

// Next returns the start of the year, month, day and so on after the one that
// d, a date of the calendar, lies in.
func (c Calendar) Next(d Date, f Field) Instant {
	d = d.Truncate(f)
	switch f {
	case Year, Month:
		d.Month++
		if f == Year || d.Month > 12 {
			d.Year, d.Month = d.Year+1, 1
		}
		if c.noYearZero && d.Year == 0 {
			d.Year = 1
		}
	case Day:
		d.Hour = 24
	case Hour:
		d.Hour++
	case Minute:
		d.Minute++
	default:
		t, _ := c.Instant(d)
		return t.add(1, 0)
	}
	t, _ := c.Instant(d)
	return t
}

// Append writes the date in ISO 8601 without a zone, as 2001-02-30T12:00:00.
// A fraction of a second has six digits, or nine if it needs them.
func (d Date) Append(dst []byte) []byte {
	if d.Year < 0 {
		dst = append(dst, '-')
	}
	dst = appendPadded(dst, max(d.Year, -d.Year), 1000)
	for i, part := range [...]int{d.Month, d.Day, d.Hour, d.Minute, d.Second} {
		dst = append(dst, "--T::"[i], byte('0'+part/10), byte('0'+part%10))
	}
	switch {
	case d.Nanosecond == 0:
		return dst
	case d.Nanosecond%1000 == 0:
		return appendPadded(append(dst, '.'), d.Nanosecond/1000, 100_000)
	}
	return appendPadded(append(dst, '.'), d.Nanosecond, 100_000_000)
}

// appendPadded writes n with at least as many digits as the power of ten has.
func appendPadded(dst []byte, n, power int) []byte {
	for ; power > max(n, 1); power /= 10 {
		dst = append(dst, '0')
	}
	return strconv.AppendInt(dst, int64(n), 10)
}

// String returns what Append writes.
func (d Date) String() string { return string(d.Append(nil)) }
