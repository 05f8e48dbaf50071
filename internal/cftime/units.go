package cftime

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
)

// ErrNotTime reports units that do not claim to count time since an epoch.
var ErrNotTime = errors.New("not a unit of time since an epoch")

var unitsPattern = regexp.MustCompile(`(?is)^\s*(\S+)\s+since\s+(.*)$`)

// steps has UDUNITS's names for units of fixed length, without a plural's s.
var steps = map[string]time.Duration{
	"week": 7 * 24 * time.Hour, "day": 24 * time.Hour, "d": 24 * time.Hour,
	"hour": time.Hour, "hr": time.Hour, "h": time.Hour, "minute": time.Minute, "min": time.Minute,
	"second": time.Second, "sec": time.Second, "s": time.Second,
	"millisecond": time.Millisecond, "millisec": time.Millisecond, "msec": time.Millisecond, "ms": time.Millisecond,
	"microsecond": time.Microsecond, "microsec": time.Microsecond, "usec": time.Microsecond, "us": time.Microsecond,
	"nanosecond": time.Nanosecond, "nanosec": time.Nanosecond, "nsec": time.Nanosecond, "ns": time.Nanosecond,
}

// Units reads units such as "days since 1900-01-01" in a calendar, "" for the
// standard one (CF 1.11, section 4.4). An error other than [ErrNotTime] says
// why the numbers are not real instants.
func Units(units, calendar string) (epoch time.Time, step time.Duration, err error) {
	parts := unitsPattern.FindStringSubmatch(units)
	if parts == nil {
		return epoch, 0, ErrNotTime
	}
	name := strings.ToLower(parts[1])
	if step = max(steps[name], steps[strings.TrimSuffix(name, "s")]); step == 0 {
		return epoch, 0, fmt.Errorf("%q is not a fixed length of time", parts[1])
	}
	mixed := true
	switch strings.ToLower(strings.TrimSpace(calendar)) {
	case "", "standard", "gregorian":
	case "proleptic_gregorian":
		mixed = false
	default:
		return epoch, 0, fmt.Errorf("the calendar %q does not follow real dates", calendar)
	}
	stamp, ok := Parse(parts[2])
	if ok && stamp.year == 0 {
		return epoch, 0, errors.New("year 0 marks a climatology, not a real date")
	}
	if ok {
		epoch, ok = stamp.instant(mixed)
	}
	if !ok {
		return epoch, 0, fmt.Errorf("the epoch %q is not a date", parts[2])
	}
	return epoch, step, nil
}

// instant reads a stamp in the Gregorian calendar, or in the mixed one, in
// which 15 October 1582 follows the Julian 4 October.
func (s Stamp) instant(mixed bool) (time.Time, bool) {
	date := s.year*10000 + s.month*100 + s.day
	if !mixed || date >= 1582_10_15 {
		return s.Gregorian()
	}
	t, ok := s.julian()
	return t, ok && date <= 1582_10_04
}
